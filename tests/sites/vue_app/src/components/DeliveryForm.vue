<script setup lang="ts">
import { reactive, ref } from 'vue'
import BaseButton from './BaseButton.vue'
import BasePanel from './BasePanel.vue'

const form = reactive({ name: '', email: '', postcode: '' })
const saved = ref(false)
</script>

<template>
  <BasePanel title="Delivery details">
    <form class="form" @submit.prevent="saved = true">
      <label for="name">Full name</label>
      <input id="name" v-model="form.name" type="text" autocomplete="name" />
      <label for="email">Email</label>
      <input
        id="email"
        v-model.trim="form.email"
        type="email"
        name="email"
      />
      <label for="postcode">Postcode</label>
      <input
        id="postcode"
        v-model="form.postcode"
        type="text"
        autocomplete="postal-code"
        tabindex="1"
      />
      <BaseButton type="submit">Save details</BaseButton>
      <p v-if="saved" class="saved">Your delivery details have been saved.</p>
    </form>
  </BasePanel>
</template>

<style scoped>
.form {
  display: grid;
  gap: 8px;
  max-width: 380px;
}

.saved {
  color: var(--color-brand);
}
</style>
