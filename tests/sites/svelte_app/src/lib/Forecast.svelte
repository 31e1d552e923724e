<script>
  const days = [
    { name: 'Friday', high: 14, rain: 20 },
    { name: 'Saturday', high: 11, rain: 70 },
    { name: 'Sunday', high: 16, rain: 10 }
  ];
</script>

<h4 class="mb-2 font-semibold">Summit forecast</h4>
<ul class="flex w-[560px] gap-3">
  {#each days as day (day.name)}
    <li class="day" class:wet={day.rain > 50}>
      <strong>{day.name}</strong>
      <p>{day.high}°C, {day.rain}% rain</p>
    </li>
  {/each}
</ul>
<p class="updated">Updated at 06:00 by the ranger station.</p>

<style>
  .day {
    flex: 1;
    padding: 0.75rem;
    color: #292524;
    background: #fff;
    border-radius: 0.5rem;
  }

  .wet {
    background: #e0f2fe;
  }

  .updated {
    margin-top: 0.5rem;
    font-size: 0.875rem;
    color: #b3aea9;
  }
</style>
