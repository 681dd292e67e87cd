// Plain text, because the loader has no Lit.
export const hostStyles =
  ':host([hidden]){display:none}.box{display:contents}' +
  'slot:not([name],[hidden]){all:unset;display:contents}' +
  '.stand[role]{box-sizing:border-box;padding:16px;border:1px solid #8884;border-radius:12px;font-size:14px}';

/** The height is the frame's and not the host's, so any height or limit that a page sets on the host wins. */
export const framedStyles =
  ':host{display:flex;flex-direction:column}.frame{flex:auto;height:min(600px,100vh);min-height:0}';

export const arrangedStyles = ':host{display:block}';

/** Nothing shows until the overlay has taken it in, but an editor learns that it never came. */
export const floatingStyles =
  ':host{display:contents}:host>slot,:host>.box{display:none!important}:host([preview])>.box:has(.stand){display:block!important}';
