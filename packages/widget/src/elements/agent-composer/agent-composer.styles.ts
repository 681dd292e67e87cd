import { css, unsafeCSS } from 'lit';
import { fieldStyles } from '../../first-paint/index.ts';

export const styles = [
  unsafeCSS(fieldStyles),
  css`
    .composer > [aria-disabled='true'] {
      box-shadow: none;
      opacity: 1;
    }
    .composer > .icon {
      margin-inline: 0;
    }
    a {
      display: inline-block;
      color: inherit;
    }
  `,
];
