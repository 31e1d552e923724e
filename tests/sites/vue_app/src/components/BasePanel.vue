<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <section class="panel">
    <h2>{{ title }}</h2>
    <slot />
    <div v-if="$slots.footer" class="panel-footer">
      <small><slot name="footer" /></small>
    </div>
  </section>
</template>

<style scoped>
.panel {
  margin-top: 16px;
  padding: 4px 16px 16px;
  background: var(--color-surface);
  border-radius: var(--radius);
}

.panel-footer {
  padding-top: 8px;
  color: #b0b0b0;
}
</style>
