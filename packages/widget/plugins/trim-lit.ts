import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

/** By file: what to find in Lit's published code, and what to put in its place. */
const cuts: Record<string, [RegExp, string][]> = {
  'reactive-element/css-tag.js': [
    // Each of ours is made once, so it needs no cache.
    [
      /get styleSheet\(\)\{.*?return \w\}toString.*?\}/,
      'get styleSheet(){return this.o||(this.o=new CSSStyleSheet).replaceSync(this.cssText),this.o}',
    ],
    // The loader already needs constructed style sheets, so their fallback cannot run.
    [/\w\.ShadowRoot&&.*?in CSSStyleSheet\.prototype/, 'true'],
    [/Error\("CSSResult is not.*?"\)/, 'Error()'],
    [/Error\("Value passed to.*?security\."\)/, 'Error()'],
  ],
  // Our decorators are all Lit's, on fields, and those define the property themselves.
  'helpers/esm/decorate.js': [
    [
      /function __decorate[^]*\}(?=\s*export)/,
      'function __decorate(all,target,key){for(const one of all)one(target,key)}',
    ],
  ],
  // This and the next two serve standard decorators. Ours are compiled as experimental ones.
  'reactive-element/decorators/property.js': [
    [/"object"==typeof \w\?\w\(\w,\w,\w\):/, ''],
    [/const \w=\w\.hasOwnProperty\(\w\);return(.*?\)),\w\?Object.*?:void 0/, '$1'],
  ],
  'reactive-element/reactive-element.js': [
    [/Symbol\.metadata\?\?=.*?new WeakMap;/, ''],
    [/const \w=this\[Symbol\.metadata\];.*?\}/, ''],
    [/\w\.reactiveElementPolyfillSupport/, 'void 0'],
    [/,\(\w\.reactiveElementVersions.*?\)\.push\(.*?\)/, ''],
    // The rest serves what `unsupported` refuses. First, reflection and defaults:
    [/toAttribute\(\w,\w\)\{switch.*?return \w\},/, ''],
    [/,\w=\w\.trustedTypes,\w=\w\?\w\.emptyScript:""/, ''],
    [/_\$ET\(\w,\w\)\{.*?_\$Em=null\}\}/, ''],
    [/this\._\$Eq&&=.*?\)\),/, ''],
    [/,this\._\$Em=null(?=,this\._\$Ev)/, ''],
    [/\|\|\w\.useDefault&&.*?_\$Eu\(\w,\w\)\)/, ''],
    [
      /C\(\w,\w,\{useDefault.*?\.add\(\w\)\)\}/,
      'C(name,old){this._$AL.has(name)||this._$AL.set(name,this.hasUpdated?old:void 0)}',
    ],
    // Converters:
    [/\{attribute:!0,type:String,.*?\}/, '{}'],
    [
      /_\$AK\(\w,\w\)\{const.*?_\$Em=null\}\}/,
      '_$AK(attribute,text){const name=this.constructor._$Eh.get(attribute);' +
        'if(name)this[name]=this.constructor.getPropertyOptions(name).type===Boolean?text!==null:text}',
    ],
    // Properties with accessors of their own:
    [/,this\.prototype\.hasOwnProperty\(\w\)&&.*?wrapped=!0\)/, ''],
    [/const \w=this\.constructor\.elementProperties;if\(\w\.size>0\).*?void 0,\w,\w\)\}/, ''],
    [
      /\(\w,\w,\w\)\{const\{get:\w,set:\w\}=.*?(?=,configurable)/,
      '(name,key,options){return{get(){return this[key]},' +
        'set(value){const old=this[key];this[key]=value;this.requestUpdate(name,old,options)}',
    ],
    [/getOwnPropertyDescriptor:\w,getOwnPropertyNames:\w,getOwnPropertySymbols:\w,/, ''],
    // Names that Closure Compiler would change:
    [/\w\(("(?:elementProperties|finalized)")\)/g, '$1'],
    // Initialisers and `static properties`:
    [/static addInitializer.*?\}/, ''],
    [/void 0!==\w\.l&&.*?\),/, ''],
    [/,this\.constructor\.l\?\.forEach\(.*?\)\)/, ''],
    [/if\((this\.finalized=!0,this\._\$Ei\(\)),this\.hasOwnProperty\(\w\("properties.*?\}/, '$1;'],
  ],
  // A page's own copy of Lit sets these hooks and counts these versions. Ours is no business of theirs.
  'lit-html/lit-html.js': [
    [/\w\.litHtmlPolyfillSupport/, 'void 0'],
    [/,\(\w\.litHtmlVersions.*?\)\.push\(.*?\)/, ''],
    // Of the internals that it shares with Lit's server renderer, directives need one.
    [/\{M:\w,P:\w,.*?(I:\w),.*?\}/, '{$1}'],
    // Bindings in a text area's content, in comments and on elements, and MathML.
    [
      /else \w\.startsWith\(\w\)&&\(\w\.push\(\{type:6.*?\)\);if\(\w\.test\(\w\.tagName\)\).*?\}\}(?=\}else if\(8)/,
      '',
    ],
    [/else\{let \w=-1;for.*?length-1\}/, ''],
    [/:6===\w\.type&&\(\w=new \w\(\w,this,\w\)\)/, ':0'],
    [/3===\w\?"<\/?math>":|\|\|3===\w(?=\)\{const)/g, ''],
    // Directives that follow whether they are connected.
    [
      /get _\$AU\(\)\{.*?\}|setConnected\(\w\)\{.*?\}|this\._\$AN=void 0,|,this\._\$AN=void 0|,this\._\$Cv=\w\?\.isConnected\?\?!0/g,
      '',
    ],
    [/\w\?\._\$AO\?\.\(!1\),/, ''],
    [/this\._\$AP\?\.\(!1,!0,\w\)/, ''],
    // Templates from Lit's compiler.
    [/"number"==typeof \w\?(this\._\$AC\(\w\)):.*?this\.options\)\),\w\)/, '$1'],
  ],
  'lit-html/directive.js': [[/get _\$AU\(\)\{.*?\}/, '']],
  'lit-html/directive-helpers.js': [
    [/if\((\w)\)\{let \w;\w\._\$AQ\?\.\(\w\),(\w\._\$AM=\w),.*?\}/, '$1&&($2);'],
  ],
  'lit-html/directives/repeat.js': [[/constructor\(\w\)\{if\(super.*?\}/, '']],
  'lit-element/lit-element.js': [
    [
      /(?:dis)?connectedCallback\(\)\{.*?\}|this\.hasUpdated\|\|\(this\.renderOptions\.isConnected=this\.isConnected\),/g,
      '',
    ],
    [/\w\.litElementHydrateSupport/, '(void 0)'],
    [/\w\.litElementPolyfillSupport/, 'void 0'],
    [/\(\w\.litElementVersions.*?\)\.push\(.*?\);/, ''],
  ],
};

/** What our own code must not use, since it is cut. Element tests run on the whole of Lit, and would not notice. */
const unsupported =
  /@(?:property|state)\((?:\{[^}]*(?:reflect|useDefault|converter|type: (?!Boolean|String))|[^)]*\)\s+(?:\w+ )*(?:get|set|accessor) )|@(?:customElement|query\w*|eventOptions|consume|provide)\(|static (?:override )?(?:get )?properties\b|addInitializer|lit\/(?:async-directive|directives\/(?!(?:guard|keyed|live|repeat)\.js))|mathml|>\s*\$\{[^<]*<\/(?:textarea|title)|html`[^`]*<!--/;

/** Drops the code of Lit's that does not run here, and that a bundler cannot tell from the rest. */
export function trimLit(): Plugin {
  return {
    name: 'trim-lit',
    load: {
      filter: { id: /\/widget\/src\/.*\.ts$/ },
      handler(id) {
        const use = unsupported.exec(readFileSync(id, 'utf8'))?.[0];
        if (use)
          this.error(`${id} has “${use}”, which needs code that trimLit cuts. Do without, or drop the cut.`);
      },
    },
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
