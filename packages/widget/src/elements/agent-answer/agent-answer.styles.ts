import { css } from 'lit';

export const styles = css`
  .root {
    position: relative;
  }
  .block + .block,
  .after .note {
    margin-block-start: 10px;
  }
  .note button {
    margin-block: -3px;
  }
`;
