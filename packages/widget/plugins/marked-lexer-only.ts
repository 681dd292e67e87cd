import type { Plugin } from 'vite';
import { edited, type Edit } from './edit.ts';

/** Methods of marked's Lexer and Tokenizer that only find blocks, that nothing calls, or that ours replace. */
const unusedMethod =
  /^(lex|blockTokens|space|code|fences|heading|hr|blockquote|list|html|table|lheading|paragraph|text|rules|lexInline|inline|tag)$/;

/** Rules that only the helpers of blocks and of the renderer read. */
const unusedRule =
  /^(pedantic|hr|escape(Test|Replace)\w*|percentDecode|\w+Pipe|indentCodeCompensation|beginningSpace|blankLine)$/;

/**
 * A build plugin that keeps only marked's inline lexer. marked ships as one module that sets up its parser and
 * renderer on import, so a bundler cannot drop them by itself.
 */
export function markedLexerOnly(): Plugin {
  return {
    name: 'marked-lexer-only',
    transform: {
      filter: { id: /[\\/]marked\.esm\.js$/ },
      handler(whole) {
        const [lexer, tokenizer] = ['Lexer', 'Tokenizer'].map(
          (name) => new RegExp(String.raw`([\w$]+) as ${name}\b`).exec(whole)?.[1],
        );
        const variables = (code: string) =>
          this.parse(code).body.flatMap((node) =>
            node.type === 'VariableDeclaration' ? node.declarations : [],
          );

        const last = variables(whole).find(({ id }) => id.type === 'Identifier' && id.name === lexer);
        if (!last) return this.error('marked has no Lexer class. Adapt markedLexerOnly to this version.');
        let code = `${whole.slice(0, last.end)};export{${lexer} as Lexer,${tokenizer} as Tokenizer}`;

        const methods = variables(code)
          .flatMap(({ init }) => (init?.type === 'ClassExpression' ? init.body.body : []))
          .filter(
            (member) =>
              member.type === 'MethodDefinition' &&
              unusedMethod.test(code.slice(member.key.start, member.key.end)),
          );
        code = edited(
          code,
          methods.map(({ start, end }) => ({ start, end, text: '' })),
        );
        code = code.replaceAll(/this\.options\.(pedantic|extensions(?=\?))/g, '(void 0)');

        // Rules that nothing reads any more leave their tables, and the calls that build them are marked as pure.
        const isRead = (key: string): boolean => !unusedRule.test(key) && code.includes(`.${key}`);
        const rules = variables(code).flatMap(({ init }): Edit[] => {
          if (init?.type === 'CallExpression')
            return [{ ...init, text: `/*#__PURE__*/(()=>${code.slice(init.start, init.end)})()` }];
          if (init?.type !== 'ObjectExpression') return [];
          const kept = init.properties.filter(
            (rule) => rule.type !== 'Property' || rule.key.type !== 'Identifier' || isRead(rule.key.name),
          );
          return [{ ...init, text: `{${kept.map(({ start, end }) => code.slice(start, end)).join()}}` }];
        });
        return { code: edited(code, rules), map: { mappings: '' } };
      },
    },
  };
}
