<script>
  import Button from './Button.svelte';

  let { trail } = $props();
  let saved = $state(false);
  let expanded = $state(false);
</script>

{#snippet icon(d, filled = false)}
  <svg class="size-5 stroke-current stroke-2" fill={filled ? 'currentColor' : 'none'} viewBox="0 0 24 24" aria-hidden="true">
    <path {d} />
  </svg>
{/snippet}

<li class="overflow-hidden rounded-lg bg-white shadow" class:ring-2={saved}>
  <img
    src={trail.photo}
    class="h-28 w-full object-cover"
  />
  <div class="p-3">
    <h3 class="font-semibold">{trail.name}</h3>
    <p class="text-sm text-stone-600">{trail.grade} · {trail.km < 10 ? 'Half day' : 'Full day'}</p>
    <div class="flex gap-3 text-sm text-stone-400">
      <span>{trail.km} km</span>
      <span>{trail.climb} m ascent</span>
    </div>
    <div class="mt-2 flex gap-1">
      <Button
        variant="ghost"
        aria-pressed={saved}
        onclick={() => (saved = !saved)}
      >
        {@render icon('M6 3h12v18l-6-5-6 5z', saved)}
      </Button>
      <Button
        variant="ghost"
        aria-label="Meeting point for {trail.name}"
        aria-expanded={expanded}
        onclick={() => (expanded = !expanded)}
      >
        {@render icon('m6 9 6 6 6-6')}
      </Button>
    </div>
    {#if expanded}
      <p class="text-sm text-stone-700">Meet at the main car park at 9:00.</p>
    {/if}
  </div>
</li>
