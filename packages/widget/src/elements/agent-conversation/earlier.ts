import { css, nothing, type ReactiveElement } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { AgentView } from '../../context.ts';
import { earlierMessages } from '../../messages/english/earlier.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { button } from '../../templates/scope.ts';

/** The button that loads earlier runs, and `turns`, which show those that it has loaded. */
export function earlier(host: ReactiveElement, view: AgentView, turns: unknown[]): unknown {
  exportParts(host, 'earlier');
  const { t, thread } = view;
  const look = {
    part: 'earlier',
    label: translator(t, earlierMessages)('conversation.earlier'),
    look: 'small quiet earlier',
    icon: 'history',
  } as const;
  return [
    view.earlier ? button(look, () => view.loadEarlier()) : nothing,
    repeat(
      turns,
      (_, index) => thread.runs[index]!.id,
      (turn) => turn,
    ),
  ];
}

export const styles = css`
  .earlier {
    display: flex;
    margin: 12px auto 0;
  }
`;
