<script>
  import Button from './lib/Button.svelte';
  import Filters from './lib/Filters.svelte';
  import Forecast from './lib/Forecast.svelte';
  import JoinDialog from './lib/JoinDialog.svelte';
  import Section from './lib/Section.svelte';
  import TrailCard from './lib/TrailCard.svelte';
  import { trails } from './lib/trails.js';

  let grade = $state('Any');
  let maxKm = $state(20);
  let dialog = $state();

  const shown = $derived(
    trails.filter((t) => (grade === 'Any' || t.grade === grade) && t.km <= maxKm)
  );
</script>

<header class="flex items-center justify-between bg-pine px-4 py-3 text-white">
  <span class="text-lg font-semibold">Trailhead</span>
  <button type="button" class="rounded p-2.5" onclick={() => window.print()}>
    <svg class="size-6 fill-none stroke-current stroke-2" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M7 9V3h10v6M4 9h16v8H4zM7 14v7h10v-7" />
    </svg>
  </button>
</header>

<main class="mx-auto max-w-4xl space-y-8 p-4">
  <div>
    <h1 class="text-3xl font-bold">Weekend walks</h1>
    <p class="mt-1 text-mist">Guided routes within an hour of the city.</p>
  </div>

  <Section title="Routes">
    {#snippet actions()}
      <Button tabindex="2" onclick={() => dialog.open()}>Join the club</Button>
    {/snippet}
    <Filters bind:grade bind:maxKm />
    <ul class="mt-4 grid gap-4 sm:grid-cols-3">
      {#each shown as trail (trail.id)}
        <TrailCard {trail} />
      {:else}
        <li class="text-stone-600">No routes match those filters.</li>
      {/each}
    </ul>
  </Section>

  <Section title="Before you go">
    <Forecast />
  </Section>
</main>

<JoinDialog bind:this={dialog} />
