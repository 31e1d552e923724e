<script>
  let { title, actions, children } = $props();
</script>

<section>
  <div class="mb-3 flex items-center justify-between">
    <h2 class="text-xl font-semibold">{title}</h2>
    {#if actions}
      {@render actions()}
    {/if}
  </div>
  {@render children()}
</section>
