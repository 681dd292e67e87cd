import { createElement } from 'react';
import { renderToString as renderReact } from 'react-dom/server';
import { render as renderSvelte } from 'svelte/server';
import { createSSRApp } from 'vue';
import { renderToString as renderVue } from 'vue/server-renderer';
import SvelteApp from './App.svelte';
import ReactApp from './App.tsx';
import VueApp from './App.vue';

console.log(
  JSON.stringify({
    react: renderReact(createElement(ReactApp)),
    vue: await renderVue(createSSRApp(VueApp)),
    svelte: renderSvelte(SvelteApp).body,
  }),
);
