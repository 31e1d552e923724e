<script setup lang="ts">
import { computed, ref } from 'vue'
import AppHeader from './components/AppHeader.vue'
import BasePanel from './components/BasePanel.vue'
import DeliveryForm from './components/DeliveryForm.vue'
import OrderSummary from './components/OrderSummary.vue'
import ProductCard from './components/ProductCard.vue'
import { products } from './products'

const views = ['Shop', 'Delivery'] as const
const view = ref<(typeof views)[number]>('Shop')
const query = ref('')
const quantities = ref<Record<number, number>>({ 1: 1, 2: 2, 3: 1 })

const visible = computed(() =>
  products.filter((p) => p.name.toLowerCase().includes(query.value.toLowerCase())),
)
const total = computed(() =>
  products.reduce((sum, p) => sum + p.price * (quantities.value[p.id] ?? 0), 0),
)
</script>

<template>
  <AppHeader v-model:query="query" />
  <main class="page">
    <h1>This week's box</h1>
    <nav class="views" aria-label="Order steps">
      <button
        v-for="name in views"
        :key="name"
        type="button"
        :class="['view', { 'view--active': view === name }]"
        :aria-current="view === name ? 'step' : undefined"
        @click="view = name"
      >
        {{ name }}
      </button>
    </nav>

    <template v-if="view === 'Shop'">
      <BasePanel title="In season">
        <ul class="grid">
          <ProductCard
            v-for="product in visible"
            :key="product.id"
            v-model="quantities[product.id]"
            :product="product"
          />
        </ul>
        <template #footer>Prices include packing and VAT.</template>
      </BasePanel>
      <OrderSummary :total="total" @clear="quantities = {}" />
      <BasePanel title="Meet the growers">
        <img src="/farm.svg" width="240" height="120" />
        <h4>Hollow Farm</h4>
        <p>The Okafor family has grown root vegetables here since 1984.</p>
      </BasePanel>
    </template>
    <DeliveryForm v-else />
  </main>
</template>

<style scoped>
.page {
  max-width: 900px;
  margin: 0 auto;
  padding: 16px;
}

.views {
  display: flex;
  gap: 8px;
}

.view {
  padding: 10px 16px;
  font: inherit;
  color: var(--color-text-soft);
  background: none;
  border: 0;
  border-bottom: 3px solid transparent;
  cursor: pointer;
}

.view:focus {
  outline: none;
}

.view--active {
  color: var(--color-brand);
  border-bottom-color: currentColor;
}

.grid {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
  gap: 12px;
  padding: 0;
  list-style: none;
}
</style>
