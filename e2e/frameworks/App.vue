<script setup lang="ts">
import '@agent-run/widget/vue';
import { ref, useTemplateRef } from 'vue';

const { token } = defineProps<{ token?: string }>();
const agent = useTemplateRef('agent');
const cart = ref(1);
const seen = ref<string[]>([]);
</script>

<template>
  <button @click="cart++">Add to cart</button>
  <button @click="agent?.send('Thanks')">Thank</button>
  <output>{{ seen.join(' ') }}</output>
  <agent-run
    ref="agent"
    id="desk"
    agent="main"
    layout="inline"
    privacy-url="/privacy"
    :heading="`Cart of ${cart}`"
    :starters="['Pay, please']"
    :context="{ cart }"
    :getToken="() => token"
    @agent-event="(event) => seen.push(event.detail.type)"
  />
  <agent-timeline for="desk" />
</template>
