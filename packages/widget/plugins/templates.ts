import { Visitor, type Plugin } from 'vite';
import { edited, type Edit } from './edit.ts';

/** A JavaScript minifier leaves the insides of Lit's templates alone. */
export function minifyTemplates(): Plugin {
  return {
    name: 'minify-templates',
    transform: {
      filter: { id: /\.ts$/, code: /\b(?:css|html|svg)`/ },
      handler(code) {
        const edits: Edit[] = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            if (tag.type !== 'Identifier' || !['css', 'html', 'svg'].includes(tag.name)) return;
            for (const { start: near, value } of quasi.quasis) {
              const text = value.raw.replaceAll(/\s*\n\s*(>?)/g, (_, close: string) => close || ' ');
              const from = code.indexOf(value.raw, near);
              edits.push({ start: from, end: from + value.raw.length, text });
            }
          },
        }).visit(this.parse(code));
        return edited(code, edits);
      },
    },
  };
}
