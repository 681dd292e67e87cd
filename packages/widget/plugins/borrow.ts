import { Visitor, type Plugin } from 'vite';
import { shared } from '../src/shared/index.ts';
import { edited, type Edit } from './edit.ts';

const id = 'agent-run:shared';

/**
 * Has the chunks take what is in `src/shared/` from the loader, which has always run before them. They cannot
 * import it, since the loader may be a classic script.
 */
export function borrow(): Plugin {
  return {
    name: 'borrow',
    enforce: 'pre',
    resolveId: {
      filter: { id: /^\..*\/shared\/[\w-]+\.ts$/ },
      handler: () => ({ id, external: true, moduleSideEffects: false }),
    },
    renderChunk(code) {
      const edits: Edit[] = [];
      new Visitor({
        ImportDeclaration: ({ source, specifiers, start, end }) => {
          if (source.value !== id) return;
          const names = specifiers.map((specifier) => {
            const name =
              'imported' in specifier && 'name' in specifier.imported ? specifier.imported.name : '*';
            if (!(name in shared))
              this.error(`The loader does not lend “${name}”. Add it to src/shared/index.ts.`);
            return `${name}:${specifier.local.name}`;
          });
          edits.push({ start, end, text: `const{${names.join()}}=customElements.get("agent-run").shared;` });
        },
      }).visit(this.parse(code));
      return edited(code, edits);
    },
  };
}
