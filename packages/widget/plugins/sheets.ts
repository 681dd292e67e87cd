import { transform } from 'lightningcss';
import { Visitor, type Plugin } from 'vite';
import { edited, type Edit } from './edit.ts';

/** A call that stands for a style sheet until its chunk is known. */
const mark = '__sheet';

/** Minifies each `css` template, and gathers a chunk's sheets: side by side they compress far better. */
export function minifySheets(): Plugin {
  return {
    name: 'minify-sheets',
    transform: {
      filter: { id: /\.ts$/, code: /\bcss`/ },
      handler(code, filename) {
        const edits: Edit[] = [];
        const hasLit = /from ['"]lit['"]/.test(code);
        new Visitor({
          TaggedTemplateExpression({ tag, quasi, start, end }) {
            if (tag.type !== 'Identifier' || tag.name !== 'css' || quasi.expressions.length > 0) return;
            const source = Buffer.from(quasi.quasis[0]?.value.cooked ?? '');
            const minified = transform({ filename, code: source, minify: true }).code.toString();
            // Lightning CSS leaves the spaces in a value that has a `var()`.
            const sheet = `${mark}(${JSON.stringify(minified.replaceAll(/(srgb|[%)\d]), /g, '$1,'))})`;
            // Without Lit, a style sheet is only text.
            edits.push({ start, end, text: hasLit ? `css([${sheet}])` : `/*#__PURE__*/${sheet}` });
          },
        }).visit(this.parse(code));
        return edited(code, edits);
      },
    },
    renderChunk(code) {
      // Where gzip cannot see the whole chunk, they go at its end, near the templates that name their classes.
      const atEnd = code.length > 100_000;
      const sheets: string[] = [];
      const edits: Edit[] = [];
      new Visitor({
        CallExpression({ callee, arguments: [sheet], start, end }) {
          if (!sheet || callee.type !== 'Identifier' || callee.name !== mark) return;
          const index = sheets.push(code.slice(sheet.start, sheet.end)) - 1;
          edits.push({ start, end, text: atEnd ? `${mark}(${index})` : `${mark}[${index}]` });
        },
      }).visit(this.parse(code));
      if (edits.length === 0) return null;
      const [rest, list] = [edited(code, edits), `[${sheets.join()}]`];
      return atEnd
        ? `${rest};function ${mark}(index){return${list}[index]}`
        : `const ${mark}=${list};${rest}`;
    },
  };
}
