<script>
  import Button from './Button.svelte';

  let element;
  let name = $state('');
  let email = $state('');
  let sent = $state(false);

  export function open() {
    sent = false;
    element.showModal();
  }

  function submit(event) {
    event.preventDefault();
    sent = true;
  }
</script>

<dialog bind:this={element} class="m-auto w-80 rounded-lg p-5" aria-labelledby="join-title">
  <div class="flex items-center justify-between">
    <h2 id="join-title" class="text-xl font-semibold">Join the club</h2>
    <Button variant="ghost" aria-label="Close" onclick={() => element.close()}>✕</Button>
  </div>
  <form class="grid gap-2" onsubmit={submit}>
    <label for="join-name">Name</label>
    <input
      id="join-name"
      class="rounded border border-stone-500 p-2"
      autocomplete="name"
      bind:value={name}
    />
    <label for="join-email">Email</label>
    <input
      id="join-email"
      class="rounded border border-stone-500 p-2"
      type="email"
      bind:value={email}
    />
    <Button type="submit" class="mt-2 focus:outline-none">Send request</Button>
    {#if sent}
      <p class="text-pine">Thanks, your request has been sent.</p>
    {/if}
  </form>
</dialog>

<style>
  dialog::backdrop {
    background: rgb(0 0 0 / 0.5);
  }
</style>
