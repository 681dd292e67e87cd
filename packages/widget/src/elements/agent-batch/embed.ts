import type { Step } from '@agent-run/protocol';
import { css, html } from 'lit';
import './agent-batch.ts';
import { exportedParts } from '../../parts.ts';
import type { RunScope } from '../../templates/scope.ts';

/** The rows of a batch, in its step or in its approval. */
export const batch = (step: Step, { run }: RunScope): unknown =>
  html`<agent-batch exportparts=${exportedParts} .run=${run} .step=${step}></agent-batch>`;

export const styles = css`
  .step > agent-batch {
    margin: 0 8px 8px;
  }
`;
