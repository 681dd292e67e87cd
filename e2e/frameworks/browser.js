import { createElement, StrictMode } from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { hydrate, mount } from 'svelte';
import { createApp, createSSRApp } from 'vue';
import SvelteApp from './App.svelte';
import ReactApp from './App.tsx';
import VueApp from './App.vue';

const target = document.querySelector('#app');
const query = new URLSearchParams(location.search);
const props = { token: query.get('token') };
const rendered = target.hasChildNodes();

const start = {
  react() {
    const app = createElement(StrictMode, null, createElement(ReactApp, props));
    if (rendered) hydrateRoot(target, app);
    else createRoot(target).render(app);
  },
  vue: () => (rendered ? createSSRApp : createApp)(VueApp, props).mount(target),
  svelte: () => (rendered ? hydrate : mount)(SvelteApp, { target, props }),
};
start[query.get('framework')]();
