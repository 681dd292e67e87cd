// A manifest holds only the text of each type, such as `Line[]`. The compiler says what that text means in its module.
import { existsSync, readFileSync } from 'node:fs';
// The analyzer exports its compiler with no types, so tsconfig.json names them.
import type ts from 'analyzer-typescript';

export type TypeScript = typeof ts;

export interface Wanted {
  /** An absolute path. If there is no such file, only types that name nothing of the module's resolve. */
  file: string;
  text: string;
}

export interface Compiled {
  ts: TypeScript;
  checker: ts.TypeChecker;
  /** Absent if the text is not a type. */
  typeOf(wanted: Wanted): ts.Type | undefined;
}

export function compile(compiler: TypeScript, folder: string, all: Wanted[]): Compiled {
  const { sys } = compiler;
  const config = compiler.findConfigFile(folder, existsSync);
  const own =
    config &&
    compiler.getParsedCommandLineOfConfigFile(
      config,
      {},
      { ...sys, onUnRecoverableConfigFileDiagnostic() {} },
    );
  const options: ts.CompilerOptions = {
    ...(own && {
      paths: own.options.paths,
      baseUrl: own.options.baseUrl,
      pathsBasePath: own.options.pathsBasePath,
    }),
    strict: true,
    allowJs: true,
    types: [],
    target: compiler.ScriptTarget.ESNext,
    module: compiler.ModuleKind.ESNext,
    moduleResolution: compiler.ModuleResolutionKind.Bundler,
  };

  // Each type is declared at the end of its module, in memory, where the module's names are in scope.
  const nameOf = (wanted: Wanted): string => `__wanted${all.indexOf(wanted)}`;
  const texts = new Map<string, string>();
  for (const wanted of all) {
    const { file, text } = wanted;
    const before = texts.get(file) ?? (existsSync(file) ? readFileSync(file, 'utf8') : 'export {};');
    const declaration = /\.[cm]?jsx?$/.test(file)
      ? `/** @type {${text}} */ let ${nameOf(wanted)};`
      : `declare const ${nameOf(wanted)}: ${text};`;
    texts.set(file, `${before}\n;\n${declaration}`);
  }
  const host = compiler.createCompilerHost(options);
  host.readFile = (file) => texts.get(file) ?? sys.readFile(file);
  const program = compiler.createProgram([...texts.keys()], options, host);
  const checker = program.getTypeChecker();

  return {
    ts: compiler,
    checker,
    typeOf(wanted) {
      const source = program.getSourceFile(wanted.file);
      const symbol =
        source && checker.resolveName(nameOf(wanted), source, compiler.SymbolFlags.Variable, true);
      return symbol && checker.getTypeOfSymbol(symbol);
    },
  };
}
