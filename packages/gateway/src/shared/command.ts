import { parseArgs } from 'node:util';

/** A mistake of the person at the terminal. The message names the fix, and is printed without a stack. */
export class CliError extends Error {
  override name = 'CliError';
  /** 2 when the command line itself is wrong. */
  readonly exitCode: 1 | 2;

  constructor(message: string, exitCode: 1 | 2 = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

interface Flag {
  /** Stands for the value in the help. */
  value: string;
  help: string;
  default?: string;
  multiple?: true;
}

export type Values<Flags> = {
  [Name in keyof Flags]: Flags[Name] extends { multiple: true }
    ? string[] | undefined
    : Flags[Name] extends { default: string }
      ? string
      : string | undefined;
};

export interface Command {
  /** The flags, as the help shows them. */
  flags: string;
  /** What it takes beside flags, such as `FILE…`. */
  operands?: string;
  run: (args: string[]) => Promise<void>;
}

export function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

export function command<const Flags extends Record<string, Flag>>(
  flags: Flags,
  run: (values: Values<Flags>, operands: string[]) => Promise<void> | void,
  operands?: string,
): Command {
  const entries = Object.entries(flags);
  const help = table(
    entries.map(([name, flag]) => [
      `--${name} ${flag.value}`,
      flag.default ? `${flag.help} (default: ${flag.default})` : flag.help,
    ]),
  );
  const options = Object.fromEntries(
    entries.map(([name, flag]) => [name, { ...flag, type: 'string' as const }]),
  );

  function parse(args: string[]): [Values<Flags>, string[]] {
    try {
      const { values, positionals } = parseArgs({ args, options, allowPositionals: !!operands });
      // An unset shell variable gives one, and an empty --host would listen on every address.
      const empty = Object.keys(values).find((name) => [values[name]].flat().includes(''));
      if (empty) throw new Error(`--${empty} is empty`);
      return [values as Values<Flags>, positionals];
    } catch (error) {
      throw new CliError(`${(error as Error).message}\n\nThis command's flags:\n${help}`, 2);
    }
  }

  return { flags: help, operands, run: async (args) => run(...parse(args)) };
}

/** A command whose first word picks one of these. */
export function group(name: string, actions: Record<string, Command>): Command {
  const entries = Object.entries(actions);
  return {
    flags: entries.map(([action, { flags }]) => `agent-run ${name} ${action}\n${flags}`).join('\n\n'),
    async run([given, ...args]) {
      for (const [action, { run }] of entries) if (action === given) return run(args);
      throw new CliError(
        `Say ${entries.map(([action]) => `"agent-run ${name} ${action}"`).join(' or ')}.`,
        2,
      );
    },
  };
}

export function wholeNumber(flag: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new CliError(`--${flag} takes a whole number from ${min} to ${max}, not "${text}".`, 2);
}
