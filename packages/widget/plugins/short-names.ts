import { minifySync, type Plugin } from 'vite';

/**
 * Properties that only the app's own chunks read, and only by name. A name must stay out of this list if it is
 * in the protocol, the DOM or the public API, is stored, is shared with the loader or with another copy of the
 * widget (as `AgentView` is), is exported by a module loaded on demand, or is ever written as a string.
 */
const internal = [
  // Lit's
  'createProperty getPropertyDescriptor getPropertyOptions elementStyles finalizeStyles finalize enableUpdating',
  'createRenderRoot shadowRootOptions scheduleUpdate performUpdate shouldUpdate willUpdate firstUpdated',
  'getUpdateComplete renderOptions renderBefore setConnected creationScope startNode endNode noAccessor',
  'hasChanged ctor setValue updateObservers subscriptions disposer addCallback consumerHost clearCallbacks',
  'onContextRequest onProviderRequest attachListeners',
  // The client's
  'timeoutMs silence patience healthy recording isComplete onChange onGiveUp onFailure onTrouble onUserChange',
  'keepSent keepIn putBack unheard settle exists resending feed fromPage isKnown signedIn recheck doubt',
  'identify identified admit',
  // The elements'
  'viewChanged renderView shownRun watched renderNoRun renderRun seenAt explaining toEnd dimmed disturb inCell',
].flatMap((line) => line.split(' '));

/** Lit's own short names are single letters or begin with `_$`. */
const short = Object.fromEntries(internal.map((name, index) => [name, `$${index.toString(36)}`]));

/** Shortens internal property names, alike in every chunk. */
export function shortNames(): Plugin {
  const name = `(${internal.join('|')})`;
  const mangleProps = { include: new RegExp(`^${name}$`), cache: short };
  const stillLong = new RegExp(`["'\`]${name}["'\`]| \\.${name}=|export\\{[^}]*\\b${name}[,}]`);
  return {
    name: 'short-names',
    renderChunk(code, { fileName }) {
      const result = minifySync(fileName, code, {
        module: true,
        compress: false,
        mangle: false,
        mangleProps,
      });
      if (result.errors[0]) this.error(result.errors[0].message);
      // As a string, a template's binding or an export, a name stays long, and would no longer meet the property.
      const left = stillLong.exec(result.code)?.slice(1).join('');
      if (left) this.error(`${fileName} needs “${left}” spelt out. Take that name out of shortNames.`);
      return result.code;
    },
  };
}
