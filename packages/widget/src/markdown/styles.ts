import { css } from 'lit';

export const markdownParts: string[] = ['code', 'copy-code', 'table', 'link', 'untraced'];

export const markdownStyles = css`
  .md {
    overflow-wrap: anywhere;
  }
`;
