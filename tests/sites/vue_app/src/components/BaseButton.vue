<script setup lang="ts">
const { variant = 'primary' } = defineProps<{ variant?: 'primary' | 'icon' }>()
</script>

<template>
  <button type="button" class="btn" :class="`btn--${variant}`">
    <slot />
  </button>
</template>

<style scoped>
.btn {
  min-width: 44px;
  min-height: 44px;
  font: inherit;
  border: 1px solid var(--color-brand);
  border-radius: var(--radius);
  cursor: pointer;
}

.btn--primary {
  padding: 0 16px;
  color: #fff;
  background: var(--color-brand);
}

.btn--icon {
  display: inline-grid;
  place-items: center;
  color: var(--color-brand);
  background: var(--color-surface);
}

.btn :deep(svg) {
  width: 20px;
  stroke: currentColor;
  stroke-width: 2;
}
</style>
