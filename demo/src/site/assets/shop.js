/** @type {(selector: string, root?: ParentNode) => any} */
const find = (selector, root = document) => root.querySelector(selector);

/** @type {HTMLElement & { send(text: string): unknown }} */
const agent = find('agent-run');
/** @type {HTMLElement} */
const data = find('#data');
/** @type {HTMLElement} */
const problem = find('#problem');
/** @type {HTMLInputElement} */
const rate = find('[name=failureRate]');
/** @type {HTMLSelectElement} */
const failNext = find('[name=failNext]');
/** @type {HTMLInputElement} */
const slow = find('[name=slow]');

const unreachable = 'The shop did not answer. Check that the demo is running, then try again.';

/** @type {(path: string, body: object) => Promise<boolean>} */
async function save(path, body) {
  const headers = { 'Content-Type': 'application/json' };
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body) }).catch(() => {});
  const refusal = response?.status === 400 ? (await response.json()).error.message : unreachable;
  problem.textContent = response?.ok ? '' : refusal;
  return !!response?.ok;
}

/** @param {Document} page */
function show(page) {
  failNext.value = find('[name=failNext]', page).value;
  const fresh = find('#data', page);
  if (fresh.isEqualNode(data)) return;
  const typing = find('input:focus', data);
  // A price that is being typed must outlive the refresh, so the refresh waits for it.
  if (typing && typing.value !== typing.defaultValue)
    typing.addEventListener('blur', refresh, { once: true });
  else data.replaceChildren(...fresh.childNodes);
}

let pending = 0;
function refresh() {
  clearTimeout(pending);
  pending = window.setTimeout(() => {
    // Unlike DOMParser, this way of parsing a page needs no Trusted Types policy.
    const request = new XMLHttpRequest();
    request.responseType = 'document';
    request.addEventListener('load', () => request.status === 200 && show(request.response));
    request.open('GET', location.pathname);
    request.send();
  }, 100);
}

agent.addEventListener('agent-change', refresh);
// A failure that was ordered with "Fail next" is used up now, which that switch must show.
agent.addEventListener('agent-event', (event) => {
  if (/** @type {CustomEvent} */ (event).detail.type === 'step.failed') refresh();
});

for (const button of document.querySelectorAll('.suggestions button')) {
  button.addEventListener('click', async (event) => {
    if (/** @type {MouseEvent} */ (event).detail > 1) return;
    await customElements.whenDefined('agent-run');
    agent.scrollIntoView({ block: 'nearest' });
    agent.send(button.textContent.trim());
  });
}

rate.addEventListener('input', () => (find('output').value = `${rate.value}%`));
rate.addEventListener('change', () => save('/demo/conditions', { failureRate: rate.valueAsNumber / 100 }));
failNext.addEventListener('change', () => save('/demo/conditions', { failNext: failNext.value || null }));
slow.addEventListener('change', () => save('/demo/conditions', { slow: slow.checked }));

data.addEventListener('change', async (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const price = input.valueAsNumber;
  if (input.reportValidity() && (await save('/demo/prices', { product: input.dataset.product, price }))) {
    input.value = input.defaultValue = price.toFixed(2);
  }
});
