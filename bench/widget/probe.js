// Runs in every page before its own scripts. Playwright's waits would poll on the thread that is being measured.
const now = () => performance.timeOrigin + performance.now();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function find(selector, root = document) {
  const found = root.querySelector(selector);
  if (found) return found;
  for (const { shadowRoot } of root.querySelectorAll('*')) {
    const inner = shadowRoot && find(selector, shadowRoot);
    if (inner) return inner;
  }
  return undefined;
}

/** A message that is posted in an animation frame arrives once that frame is painted. */
const channel = new MessageChannel();
const waiting = [];
channel.port1.onmessage = () => waiting.shift()(now());
function afterPaint(callback) {
  waiting.push(callback);
  channel.port2.postMessage(0);
}

function tailOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let tail = '';
  for (let node = walker.lastChild(); node && tail.length < 60; node = walker.previousNode())
    tail = node.substringData(Math.max(0, node.length - 60), 60) + tail;
  return tail;
}

window.probe = {
  shift: 0,
  /** When each frame that changed the answer was painted, and how the answer then ended. */
  frames: [],

  /** By selector: the time from the arrival of the page, with its script tag, to the first painted frame with a usable match. */
  times: {},

  time(selectors) {
    new PerformanceObserver((list) => {
      for (const { value } of list.getEntries()) this.shift += value;
    }).observe({ type: 'layout-shift' });
    for (const selector of selectors) {
      this.times[selector] ??= new Promise((resolve) => {
        const look = () => {
          const found = find(selector);
          if (!found?.checkVisibility() || found.disabled || found.readOnly) requestAnimationFrame(look);
          else
            afterPaint((at) =>
              resolve(
                at - performance.timeOrigin - performance.getEntriesByType('navigation')[0].responseEnd,
              ),
            );
        };
        look();
      });
    }
  },

  timeOf(selector) {
    return this.times[selector];
  },

  async watch(selector) {
    while (!find(selector)) await pause(10);
    let answer = find(selector);
    let due = false;
    const note = () => {
      if (due) return;
      due = true;
      requestAnimationFrame(() => {
        due = false;
        if (!answer?.isConnected) answer = find(selector);
        const tail = answer ? tailOf(answer) : '';
        afterPaint((at) => this.frames.push([at, tail]));
      });
    };
    new MutationObserver(note).observe(answer.getRootNode(), {
      subtree: true,
      childList: true,
      characterData: true,
    });
    note();
  },

  async until(selector) {
    for (const limit = now() + 120_000; !find(selector); await pause(100))
      if (now() > limit) throw new Error(`Nothing matches ${selector}.`);
    await new Promise((resolve) => requestAnimationFrame(() => afterPaint(resolve)));
  },

  click(selector) {
    find(selector).click();
  },

  read(selector, tags) {
    const answer = find(selector);
    return { text: answer.textContent, missing: tags.filter((tag) => !answer.querySelector(tag)) };
  },
};
