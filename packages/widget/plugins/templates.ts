import { transform } from 'lightningcss';
import { Visitor, type Plugin } from 'vite';

/** Tells a style sheet from other templates once the bundler has renamed their tags. */
const mark = '/*sheet*/';

interface Edit {
  start: number;
  end: number;
  text: string;
}

const edited = (code: string, edits: Edit[]): string =>
  edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((source, { start, end, text }) => source.slice(0, start) + text + source.slice(end), code);

/** A JavaScript minifier leaves the insides of Lit's templates alone. */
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
            for (const { start, value } of quasi.quasis) {
              let text = value.raw.replaceAll(/\s*\n\s*(>?)/g, (_, end: string) => end || ' ');
              if (tag.name === 'css' && quasi.expressions.length === 0) {
                const sheet = transform({ filename, code: Buffer.from(value.cooked ?? ''), minify: true });
                text = mark + sheet.code.toString().replaceAll(/[\\`]|\$(?=\{)/g, '\\$&');
              }
              const from = code.indexOf(value.raw, start);
              edits.push({ start: from, end: from + value.raw.length, text });
            }
          },
        }).visit(this.parse(code));
        return edited(code, edits);
      },
    },
    // A chunk's style sheets compress far better side by side than spread among its code.
    renderChunk(code) {
      const sheets: string[] = [];
      const edits: Edit[] = [];
      new Visitor({
        TaggedTemplateExpression({ quasi: { start, end, quasis } }) {
          const text = quasis[0]?.value.cooked;
          if (!text?.startsWith(mark)) return;
          edits.push({ start, end, text: `([__sheets[${sheets.push(text.slice(mark.length)) - 1}]])` });
        },
      }).visit(this.parse(code));
      return edits.length > 0 ? `const __sheets=${JSON.stringify(sheets)};${edited(code, edits)}` : null;
    },
  };
}
