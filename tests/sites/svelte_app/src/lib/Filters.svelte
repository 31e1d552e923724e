<script>
  let { grade = $bindable(), maxKm = $bindable() } = $props();

  function reset() {
    grade = 'Any';
    maxKm = 20;
  }
</script>

<div class="flex flex-wrap items-center gap-3">
  <label for="distance" class="text-sm text-stone-700">Distance</label>
  <select id="distance" class="rounded border border-stone-500 bg-white p-2" bind:value={maxKm}>
    {#each [8, 12, 20] as km}
      <option value={km}>Up to {km} km</option>
    {/each}
  </select>
  <span class="text-sm text-stone-700">Grade</span>
  <select id="grade" class="rounded border border-stone-500 bg-white p-2" bind:value={grade}>
    {#each ['Any', 'Easy', 'Hard'] as name}
      <option>{name}</option>
    {/each}
  </select>
  <div class="cursor-pointer p-2 text-sm text-pine underline" onclick={reset}>Reset filters</div>
</div>
