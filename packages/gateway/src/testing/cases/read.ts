import { isMap, isPair, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, Node, Pair, Scalar, YAMLError } from 'yaml';
import { decodeText } from '../../shared/text.ts';
import { CliError } from '../../shared/command.ts';
import { caseFile, type CaseFile } from './schema.ts';

export type Path = PropertyKey[];

export interface Mistake {
  path: Path;
  message: string;
}

export interface ReadFile extends CaseFile {
  file: string;
  /** As a line for the terminal, which starts with the file, line and column. */
  locate(mistake: Mistake): string;
}

/** Under these, values keep their types. Anywhere else 007 and 1.50 are text, as it was typed. */
const dataFields = new Set(['input', 'output', 'edit', 'claims', 'context', 'reply']);
const flagFields = new Set(['live', 'visitor', 'reject']);

const hints: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put a text that has ": " in it in quotes, and check the indentation.',
  MULTILINE_IMPLICIT_KEY:
    'This is no "field: value". Check the colon, the space after it, and the indentation.',
  MULTIPLE_DOCS: 'Remove the "---", and put all cases in one list.',
};

/** By the line of an error, for which the parser's own words name no cause. */
const lineHints: [RegExp, string][] = [
  [/^```/, 'Remove the ``` lines around the cases.'],
  [/^\s*\/[/*]/, 'A comment starts with "#".'],
  [/^ *\t+[^\s"{}[\]]/, 'Indent with plain spaces, and no tabs.'],
  [/^ *\u00a0|:\u00a0/, 'This line has a no-break space, as text from a web page does. Type a plain one.'],
];

function hintFor({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  return lineHints.find(([sign]) => sign.test(line))?.[1] ?? hints[code] ?? message;
}

const keysOf = (path: readonly unknown[]): string[] =>
  path.flatMap((node) => (isPair(node) ? String(node.key) : []));

/** What YAML would read as other than it was meant. */
function trapIn({ type, source = '', range }: Scalar, text: string): string | undefined {
  if (type !== 'PLAIN' || !range) return undefined;
  if (/^[ \t]+#[^\s#]/.test(text.slice(range[1], range[1] + 80)))
    return 'What follows " #" would be a comment. Put the whole text in quotes, or a space after the "#".';
  if (/^[“‘„][^“”]*[”’“]$/.test(source)) return 'These are curly quotes. Use straight ones (").';
  return undefined;
}

/** The offset of a path's key, or of as much of the path as there is. A single value may stand for a list. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair =
      isMap(node) && (node.items.find(({ key }) => String(key) === step) as Pair<Node> | undefined);
    const item = isSeq(node) && typeof step === 'number' && (node.items[step] as Node | undefined);
    offset = (pair ? pair.key : item || undefined)?.range?.[0] ?? offset;
    node = pair ? pair.value : item || node;
  }
  return offset;
}

function subjectOf(path: Path): string {
  const field = path.findLast((key) => typeof key === 'string') ?? 'The file';
  const isItem = typeof path.at(-1) === 'number' && (field === 'cases' || field === 'turns');
  return isItem ? `This ${field.slice(0, -1)}` : field;
}

/** Reads YAML, and so JSON too. Throws one error that lists each mistake with its place. */
export function readCases(file: string, bytes: Uint8Array): ReadFile {
  const text = decodeText(bytes).text.replaceAll(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  function at(offset: number, message: string): string {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}: ${message}`;
  }
  const locate = ({ path, message }: Mistake): string =>
    at(offsetOf(document, path), `${subjectOf(path)} ${message}`);

  // One slip of syntax sets off many more errors after it.
  const [slip] = [...document.errors, ...document.warnings];
  if (slip) throw new CliError(at(slip.pos[0], hintFor(slip, text)), 2);
  const traps: string[] = [];
  visit(document, {
    Scalar(place, scalar, path) {
      const trap = trapIn(scalar, text);
      if (trap) traps.push(at(scalar.range?.[0] ?? 0, trap));
      const keys = keysOf(path);
      // A reply is data only as a form's fields.
      if (keys.at(-1) === 'reply') keys.pop();
      const isData = keys.some((key) => dataFields.has(key)) || flagFields.has(keys.at(-1) ?? '');
      if (place !== 'key' && !isData && scalar.value !== null) scalar.value = scalar.source;
    },
    Alias(_, alias) {
      if (!alias.resolve(document))
        traps.push(
          at(alias.range?.[0] ?? 0, 'No anchor has this name. Put a text that starts with "*" in quotes.'),
        );
    },
  });
  if (traps.length > 0) throw new CliError(traps.join('\n'), 2);

  let given: unknown;
  try {
    given = document.toJS({ maxAliasCount: 10_000 }) ?? {};
  } catch (error) {
    throw new CliError(`${file}: ${(error as Error).message}`, 2);
  }
  const { data, error } = caseFile.safeParse(Array.isArray(given) ? { cases: given } : given, {
    reportInput: true,
  });
  if (data) return { ...data, file, locate };
  const mistakes = error.issues.flatMap(({ path, message, ...issue }) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ path: [...path, key], message }))
      : { path, message: issue.input === null ? 'is empty. Give it a value, or remove it' : message },
  );
  throw new CliError(mistakes.map(locate).join('\n'), 2);
}
