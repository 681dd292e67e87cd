import { minifySync, type Plugin } from 'vite';

/**
 * Properties that only the loader and its chunks read, and only by name. A name must stay out of this list if it
 * is in the protocol, the DOM or the public API, is stored, is shared with another copy of the widget (as
 * `AgentView` is), is exported by a module loaded on demand, or is ever written as a string.
 */
const internal = [
  // What the loader and the chunks know of each other
  'belongsToIme createField quietKeys fieldStyles firstStyles directionOf firstWords noticeOf make',
  'floating arranged overlay scene settings composing onInput onSend say fire shell',
  'runtime arrange fail busyKey wasBusy heard',
  // Lit's
  'createProperty getPropertyDescriptor getPropertyOptions elementStyles finalizeStyles finalize enableUpdating',
  'createRenderRoot shadowRootOptions scheduleUpdate performUpdate shouldUpdate willUpdate firstUpdated',
  'getUpdateComplete renderOptions renderBefore creationScope startNode endNode noAccessor',
  'hasChanged ctor setValue updateObservers subscriptions disposer addCallback consumerHost clearCallbacks',
  'onContextRequest onProviderRequest attachListeners',
  'isUpdatePending hasUpdated addController hostUpdate hostUpdated hostDisconnected',
  '_$litType$ _$litDirective$ _$litPart$ _$cssResult$ _$AA _$AB _$AC _$AD _$AE _$AH _$AI _$AK _$AL _$AM _$AR _$AS _$AT _$AV',
  '_$Cl _$Co _$Eh _$Ei _$EM _$EO _$Ep _$EP _$ES _$Eu _$Ev _$E_',
  // The client's
  'timeoutMs silence patience healthy recording isComplete onChange onGiveUp onFailure onTrouble onUserChange',
  'keepSent keepIn putBack unheard settle exists resending feed fromPage isKnown signedIn recheck doubt',
  'identify identified admit passing poll surroundings failure',
  // The elements'
  'viewChanged renderView shownRun watched renderNoRun renderRun seenAt explaining toEnd dimmed disturb inCell',
  'indent refers keepUp told',
].flatMap((line) => line.split(' '));

const letters = 'etnroiaslcdhupgmfvbywxkjqzETNROIASLCDHUPGMFVBYWXKJQZ'.split('');

/** Two characters, of which one is a sign, so that no name of the DOM's or of Lit's own is among them. */
const signed = ['$#', '_#', '#$', '#_'].flatMap((form) =>
  letters.map((letter) => form.split('#').join(letter)),
);
const short = Object.fromEntries(internal.map((name, index) => [name, signed[index] as string]));

/** The commonest private custom properties. */
const shortTokens = Object.fromEntries(
  'accent surface text muted hover border outline on-accent link radius size small raised radius-small accent-soft warn warn-soft danger ink gap'
    .split(' ')
    .map((name, index) => [`--_${name}`, `--_${letters[index]}`]),
);

/** Shortens internal property names, alike in every chunk. */
export function shortNames(): Plugin {
  const name = `(${internal.join('|').replaceAll('$', '\\$')})`;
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
      return result.code.replaceAll(/--_[a-z-]+/g, (token) => shortTokens[token] ?? token);
    },
  };
}
