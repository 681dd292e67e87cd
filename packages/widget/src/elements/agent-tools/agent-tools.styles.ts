import { css } from 'lit';

export const styles = css`
  ol {
    margin: 0;
    padding: 4px;
    list-style: none;
  }
  .framed {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .step {
    position: relative;
    --_state: var(--_outline);
  }
  .done {
    --_state: var(--_ok);
  }
  .running,
  .waiting {
    --_state: var(--_link);
  }
  .failed {
    --_state: var(--_danger);
  }
  .unknown {
    --_state: var(--_warn);
  }
  .row {
    display: flex;
    align-items: start;
    gap: 8px;
    inline-size: 100%;
    padding: 6px 8px;
    border: 0;
    background: none;
    font-weight: 400;
    line-height: calc(var(--_size) * 1.45);
    text-align: start;
    overflow-wrap: anywhere;
  }
  .row > svg {
    block-size: 1lh;
    color: var(--_state);
  }
  .row > .i-chevron {
    color: var(--_outline);
  }
  .line {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 2px 8px;
  }
  .line .tag {
    padding-block: 0;
  }

  :is(.skipped, .undone) .label {
    color: var(--_muted);
  }
  :is(.waiting, .unknown) .state {
    color: var(--_state);
  }
  .time {
    white-space: nowrap;
  }
  .under,
  .step > .note {
    margin-block-end: 6px;
    margin-inline: 32px 8px;
    font-size: var(--_small);
  }
  .fault {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 12px;
    margin-block-start: -2px;
    color: var(--_state);
  }
  .fault > [part] {
    flex: 1 1 19em;
  }
`;
