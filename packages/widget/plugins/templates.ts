import { transform } from 'lightningcss';
import { Visitor, type Plugin } from 'vite';

interface Edit {
  start: number;
  end: number;
  text: string;
}

const edited = (code: string, edits: Edit[]): string =>
  edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((source, { start, end, text }) => source.slice(0, start) + text + source.slice(end), code);

/** Minifies our own `css`, `html` and `svg` templates, whose insides a JavaScript minifier leaves alone. */
export function minifyTemplates(): Plugin {
  return {
    name: 'minify-templates',
    transform: {
      filter: { id: /\.ts$/, code: /\b(?:css|html|svg)`/ },
      handler(code, filename) {
        const edits: Edit[] = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            if (tag.type !== 'Identifier' || !['css', 'html', 'svg'].includes(tag.name)) return;
            // The parts of a sheet around a `${}` are not CSS by themselves.
            const isSheet = tag.name === 'css' && quasi.expressions.length === 0;
            for (const { start: near, value } of quasi.quasis) {
              const text = isSheet ? minifyCss(value.cooked ?? '', filename) : unindent(value.raw);
              const start = code.indexOf(value.raw, near);
              edits.push({ start, end: start + value.raw.length, text });
            }
          },
        }).visit(this.parse(code));
        return edited(code, edits);
      },
    },
  };
}

const unindent = (text: string): string =>
  text.replaceAll(/\s*\n\s*(>?)/g, (_, close: string) => close || ' ');

/** Gives it as the source of a template. */
function minifyCss(sheet: string, filename: string): string {
  const { code } = transform({ filename, code: Buffer.from(sheet), minify: true });
  return code.toString().replaceAll(/[\\`$]/g, '\\$&');
}
