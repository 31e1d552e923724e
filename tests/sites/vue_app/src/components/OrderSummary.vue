<script setup lang="ts">
import BasePanel from './BasePanel.vue'

defineProps<{ total: number }>()
defineEmits<{ clear: [] }>()
const freeFrom = 25
</script>

<template>
  <BasePanel title="Your order">
    <div :class="$style.totals">
      <span>Total</span>
      <strong aria-live="polite">£{{ total.toFixed(2) }}</strong>
    </div>
    <p :class="$style.note">
      {{ total < freeFrom ? `Delivery is free from £${freeFrom}.` : 'Delivery is free.' }}
    </p>
    <div :class="$style.clear" @click="$emit('clear')">Empty the box</div>
  </BasePanel>
</template>

<style module>
.totals {
  display: flex;
  justify-content: space-between;
  width: 520px;
  padding: 12px;
  background: var(--color-page);
}

.note {
  color: var(--color-text-soft);
}

.clear {
  display: inline-block;
  padding: 8px 0;
  color: var(--color-brand);
  text-decoration: underline;
  cursor: pointer;
}
</style>
