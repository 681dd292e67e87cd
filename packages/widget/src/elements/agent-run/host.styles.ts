// Plain text, because the loader has no Lit.
const stand =
  ':host([hidden]){display:none}' +
  '.stand{box-sizing:border-box;font-size:14px}' +
  '.stand[role]{padding:16px;border:1px solid #8884;border-radius:var(--agent-radius,12px)}';

/** The height is the frame's and not the host's, so any height or limit that a page sets on the host wins. */
export const framedStyles =
  ':host{display:flex;flex-direction:column}slot{display:none}' +
  `.frame{flex:auto;height:min(600px,100vh);min-height:0}${stand}`;

export const arrangedStyles = `:host{display:block}slot{all:unset;display:contents}.stand:empty{display:none}${stand}`;
