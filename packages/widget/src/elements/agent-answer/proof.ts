// Shows where a figure came from, while it is pointed at or has the focus.
import { citedStep, type Origin, type Proof } from '@agent-run/protocol';
import { css, html, nothing, render } from 'lit';
import { adoptStyles } from '../../adopt-styles.ts';
import { icon } from '../../icons.ts';
import { proofMessages } from '../../messages/english/proof.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import type { RunScope } from '../../templates/scope.ts';

const GAP = 6;
const EDGE = 8;
const MOVES: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

let shown: { figure: HTMLElement; hide(): void } | undefined;

function proofView({ from, working }: Proof, { view, run, t }: RunScope): unknown {
  const say = translator(t, proofMessages);
  const named = (label: string): string => {
    const date = /^\d{4}-\d\d(-\d\d)?$/.exec(label);
    if (!date || Number.isNaN(Date.parse(label))) return label;
    return new Date(label).toLocaleDateString(view.lang, {
      year: 'numeric',
      month: 'long',
      day: date[1] ? 'numeric' : undefined,
      timeZone: 'UTC',
    });
  };
  const placeOf = ({ cite = 0, given }: Origin): string =>
    given
      ? say(`proof.${given}`)
      : say('proof.from', {
          step: citedStep(view.thread.runs, run, cite)?.description ?? say('proof.step', { n: cite }),
        });
  const line = ({ value, labels = [], rows }: Origin): unknown =>
    rows === undefined && value === undefined
      ? nothing
      : html`<li>
          <span
            >${rows === undefined ? labels.map((label, at) => html`${at ? ' · ' : ''}<bdi>${named(label)}</bdi>`) : say('proof.rows', { count: rows })}</span
          >
          <b dir="ltr">${value}</b>
        </li>`;
  const places = [...new Set(from.map(placeOf))];
  return html`<p class="kind">
      ${icon('check')}${say(working === undefined ? 'proof.copied' : 'proof.computed')}
    </p>
    ${working ? html`<p class="working" part="proof-working" dir="ltr">${working}</p>` : nothing}
    ${places.map(
      (place) =>
        html`<ul>
            ${from.filter((origin) => placeOf(origin) === place).map(line)}
          </ul>
          <p class="muted">${place}</p>`,
    )}`;
}

/** Below the figure, or above it where there is no room. */
function position(tip: HTMLElement, figure: HTMLElement): void {
  const { left, right, top, bottom } = figure.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const { clientWidth } = document.documentElement;
  const fitsBelow = bottom + GAP + height + EDGE <= innerHeight;
  tip.style.left = `${Math.max(EDGE, Math.min((left + right - width) / 2, clientWidth - width - EDGE))}px`;
  tip.style.top = `${fitsBelow ? bottom + GAP : Math.max(EDGE, top - GAP - height)}px`;
}

export function showProof(figure: HTMLElement, scope: RunScope): void {
  const proof = scope.run.checked?.proofs?.[Number(figure.dataset.proof)];
  // The pointer may have moved on while this file was loading.
  if (!proof || shown?.figure === figure || !figure.matches(':hover, :focus')) return;
  shown?.hide();
  const root = figure.getRootNode() as ShadowRoot;
  adoptStyles(root, styles);
  exportParts(root.host, 'proof proof-working');
  // In the top layer, so that neither a scrolling table nor the popup's edge cuts it off.
  const tip = Object.assign(document.createElement('div'), {
    id: 'proof',
    part: 'proof',
    role: 'tooltip',
    popover: 'manual',
  });
  render(proofView(proof, scope), tip);
  root.append(tip);
  tip.showPopover();
  position(tip, figure);
  figure.setAttribute('aria-describedby', tip.id);

  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  function hide(): void {
    listening.abort();
    tip.remove();
    figure.removeAttribute('aria-describedby');
    shown = undefined;
  }
  shown = { figure, hide };
  const isInside = (event: Event): boolean =>
    event.composedPath().some((node) => node === figure || node === tip);
  // The pointer may cross over to the tip. Only a move counts, since scrolling also brings things under the pointer.
  addEventListener(
    'pointermove',
    (event) => event.pointerType !== 'touch' && !isInside(event) && root.activeElement !== figure && hide(),
    options,
  );
  addEventListener('pointerdown', (event) => isInside(event) || hide(), options);
  figure.addEventListener('blur', () => tip.matches(':hover') || hide(), options);
  addEventListener(
    'keydown',
    (event) => {
      const move = root.activeElement === figure && MOVES[event.key];
      if (event.key !== 'Escape' && !move) return;
      // Escape closes the tip, and not the popup around it.
      event.stopPropagation();
      event.preventDefault();
      if (!move) return hide();
      const figures = [...root.querySelectorAll<HTMLElement>('[data-proof]')];
      figures[figures.indexOf(figure) + move * (figure.matches(':dir(rtl)') ? -1 : 1)]?.focus();
    },
    options,
  );
  // Scroll events do not leave a shadow root, so the figure is followed frame by frame.
  requestAnimationFrame(function follow() {
    if (listening.signal.aborted) return;
    if (!figure.isConnected || !figure.dataset.proof) return hide();
    position(tip, figure);
    requestAnimationFrame(follow);
  });
}

const styles = css`
  .md [aria-describedby] {
    background: var(--_ok-soft);
  }
  #proof {
    position: fixed;
    inset: auto;
    box-sizing: border-box;
    inline-size: max-content;
    min-inline-size: 140px;
    max-inline-size: min(360px, 100vw - 16px);
    margin: 0;
    padding: 10px 12px;
    overflow: visible;
    overflow-wrap: anywhere;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
    box-shadow: var(--_shadow);
    color: var(--_text);
    font-size: var(--_small);
  }
  /* Bridges the gap to the figure. */
  #proof::before {
    content: '';
    position: absolute;
    inset: -7px 0;
    z-index: -1;
  }
  #proof :is(p, ul) {
    margin: 0;
    padding: 0;
  }
  #proof .kind {
    display: flex;
    align-items: center;
    gap: 4px;
    margin-block-end: 4px;
    color: var(--_ok);
    font-weight: 600;
  }
  #proof .working {
    margin-block: 6px;
    padding: 4px 8px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    text-align: center;
  }
  #proof li {
    display: flex;
    justify-content: space-between;
    gap: 16px;
    padding-block: 1px;
  }
  #proof b {
    flex: none;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
`;
