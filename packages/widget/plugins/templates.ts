import { transform } from 'lightningcss';
import { Visitor, type Plugin } from 'vite';
import { edited, type Edit } from './edit.ts';

/** A call that stands for a style sheet until its chunk is known. */
const mark = '__sheet';

/** A JavaScript minifier leaves the insides of Lit's templates alone. */
export function minifyTemplates(): Plugin {
  return {
    name: 'minify-templates',
    transform: {
      filter: { id: /\.ts$/, code: /\b(?:css|html|svg)`/ },
      handler(code, filename) {
        const edits: Edit[] = [];
        const hasLit = /from ['"]lit['"]/.test(code);
        new Visitor({
          TaggedTemplateExpression({ tag, quasi, start, end }) {
            if (tag.type !== 'Identifier' || !['css', 'html', 'svg'].includes(tag.name)) return;
            if (tag.name === 'css' && quasi.expressions.length === 0) {
              const source = Buffer.from(quasi.quasis[0]?.value.cooked ?? '');
              const minified = transform({ filename, code: source, minify: true })
                .code.toString()
                .replaceAll(/(srgb|[%)\d]), /g, '$1,');
              const sheet = `${mark}(${JSON.stringify(minified)})`;
              // Without Lit, a style sheet is only text.
              edits.push({ start, end, text: hasLit ? `css([${sheet}])` : `/*#__PURE__*/${sheet}` });
              return;
            }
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
    // A chunk's style sheets compress far better side by side than spread among its code.
    renderChunk(code) {
      const isLarge = code.length > 100_000;
      const sheets: string[] = [];
      const edits: Edit[] = [];
      new Visitor({
        CallExpression({ callee, arguments: [sheet], start, end }) {
          if (!sheet || callee.type !== 'Identifier' || callee.name !== mark) return;
          const index = sheets.push(code.slice(sheet.start, sheet.end)) - 1;
          edits.push({
            start,
            end,
            text: isLarge ? `${mark}(${index})` : `${mark}[${index}]`,
          });
        },
      }).visit(this.parse(code));
      if (edits.length === 0) return null;
      const [rest, list] = [edited(code, edits), `[${sheets.join()}]`];
      // At the end of a large chunk they lie beside the templates that name their classes.
      return isLarge
        ? `${rest};function ${mark}(index){return${list}[index]}`
        : `const ${mark}=${list};${rest}`;
    },
  };
}
