import type { Plugin } from 'vite';

/** By file: what to find in Lit's published code, and what to put in its place. */
const cuts: Record<string, [RegExp, string][]> = {
  'reactive-element/css-tag.js': [
    // The loader already needs constructed style sheets, so their fallback cannot run.
    [/\w\.ShadowRoot&&.*?in CSSStyleSheet\.prototype/, 'true'],
    [/Error\("CSSResult is not.*?"\)/, 'Error()'],
    [/Error\("Value passed to.*?security\."\)/, 'Error()'],
  ],
  // This and the next two serve standard decorators. Ours are compiled as experimental ones.
  'reactive-element/decorators/property.js': [[/"object"==typeof \w\?\w\(\w,\w,\w\):/, '']],
  'reactive-element/reactive-element.js': [
    [/Symbol\.metadata\?\?=.*?new WeakMap;/, ''],
    [/const \w=this\[Symbol\.metadata\];.*?\}/, ''],
    [/\w\.reactiveElementPolyfillSupport/, 'void 0'],
    [/,\(\w\.reactiveElementVersions.*?\)\.push\(.*?\)/, ''],
  ],
  // A page's own copy of Lit sets these hooks and counts these versions. Ours is no business of theirs.
  'lit-html/lit-html.js': [
    [/\w\.litHtmlPolyfillSupport/, 'void 0'],
    [/,\(\w\.litHtmlVersions.*?\)\.push\(.*?\)/, ''],
  ],
  'lit-element/lit-element.js': [
    [/\w\.litElementHydrateSupport/, '(void 0)'],
    [/\w\.litElementPolyfillSupport/, 'void 0'],
    [/\(\w\.litElementVersions.*?\)\.push\(.*?\);/, ''],
  ],
};

/** Drops the code of Lit's that cannot run here, and that a bundler cannot tell from the rest. */
export function trimLit(): Plugin {
  return {
    name: 'trim-lit',
    transform: {
      filter: { id: new RegExp(`/(${Object.keys(cuts).join('|')})$`) },
      handler(whole, id) {
        let code = whole;
        for (const [pattern, text] of Object.entries(cuts).find(([file]) => id.endsWith(file))?.[1] ?? []) {
          if (!pattern.test(code))
            this.error(`${id} lacks ${pattern}. Adapt trimLit to this version of Lit.`);
          code = code.replace(pattern, text);
        }
        return { code, map: { mappings: '' } };
      },
    },
  };
}
