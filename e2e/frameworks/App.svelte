<script lang="ts">
  import '@agent-run/widget/svelte';

  const { token }: { token?: string } = $props();
  let agent: HTMLElementTagNameMap['agent-run'];
  let cart = $state(1);
  const seen: string[] = $state([]);
</script>

<button onclick={() => cart++}>Add to cart</button>
<button onclick={() => agent.send('Thanks')}>Thank</button>
<output>{seen.join(' ')}</output>
<agent-run
  bind:this={agent}
  id="desk"
  agent="main"
  layout="inline"
  privacy-url="/privacy"
  heading={`Cart of ${cart}`}
  starters={['Pay, please']}
  context={{ cart }}
  getToken={() => token}
  onagent-event={(event) => seen.push(event.detail.type)}
></agent-run>
<agent-timeline for="desk"></agent-timeline>
