<script setup lang="ts">
import BaseButton from './BaseButton.vue'
import type { Product } from '../products'

defineProps<{ product: Product }>()
const quantity = defineModel<number>({ default: 0 })
const lowStock = 5
</script>

<template>
  <li class="card">
    <h3>{{ product.name }}</h3>
    <p class="origin">{{ product.origin }}</p>
    <p :class="{ low: product.stock < lowStock }">
      £{{ product.price.toFixed(2) }} · {{ product.stock < lowStock ? 'Nearly gone' : 'In stock' }}
    </p>
    <div class="stepper">
      <BaseButton
        variant="icon"
        :aria-label="`Remove one: ${product.name}`"
        @click="quantity = Math.max(0, quantity - 1)"
      >
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M5 12h14" /></svg>
      </BaseButton>
      <output>{{ quantity }}</output>
      <BaseButton
        variant="icon"
        @click="quantity = Math.min(product.stock, quantity + 1)"
      >
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M5 12h14M12 5v14" /></svg>
      </BaseButton>
    </div>
  </li>
</template>

<style scoped>
.card {
  padding: 0 12px 12px;
  border: 1px solid #dde2dc;
  border-radius: var(--radius);
}

.origin {
  font-size: 14px;
  color: var(--color-text-hint);
}

.low {
  color: #a3300b;
}

.stepper {
  display: flex;
  align-items: center;
  gap: 12px;
}
</style>
