// The cards that are being edited, are asked again, or are about an undo.
import type { Approval } from '@agent-run/protocol';
import { css } from 'lit';
import { styles as formStyles } from '../../templates/form.ts';
import type { RunScope } from '../../templates/scope.ts';
import { askedAgain, askedAgainStyles } from './asked-again.ts';
import type { CardChanges, Draft } from './card-state.ts';
import { editing } from './editing.ts';

export const revision = (approval: Approval, draft: Draft, scope: RunScope): CardChanges => ({
  ...askedAgain(approval, scope),
  ...editing(approval, draft, scope),
});

export const styles = css`
  ${formStyles}
  ${askedAgainStyles}
`;
