<script setup lang="ts">
import { ref } from 'vue'

const query = defineModel<string>('query', { default: '' })
const showHelp = ref(false)
const printOrder = () => window.print()
</script>

<template>
  <header class="bar">
    <img src="/box.svg" alt="" width="36" height="36" />
    <strong class="brand">Pantry Box</strong>
    <input v-model="query" type="search" class="search" />
    <button type="button" class="tool" aria-label="Print order" @click="printOrder">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M7 9V3h10v6M4 9h16v8H4zM7 14v7h10v-7" /></svg>
    </button>
    <button type="button" class="tool" :aria-expanded="showHelp" @click="showHelp = !showHelp">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M8 8a4 4 0 1 1 4 4v3M12 18v2" /></svg>
    </button>
    <p v-if="showHelp" class="help">You can change your box until midnight on Tuesday.</p>
  </header>
</template>

<style scoped>
.bar {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 10px;
  padding: 12px 16px;
  background: var(--color-surface);
}

.brand {
  margin-right: auto;
  color: var(--color-brand);
}

.search {
  width: 180px;
}

.tool {
  width: 44px;
  height: 44px;
  padding: 10px;
  background: none;
  border: 0;
  cursor: pointer;
}

.tool svg {
  fill: none;
  stroke: var(--color-text);
  stroke-width: 2;
}

.help {
  flex-basis: 100%;
}
</style>
