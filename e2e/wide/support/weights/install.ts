// Ollama, llama.cpp and open weights, fetched once into a cache outside the checkout.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { asInstaller } from '../../../../scripts/lib/network/index.ts';
import { ensureProgram, python } from '../../../../scripts/lib/programs.ts';

export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'agent-run-tests');

/** Without an `env` it is an installer, which may reach its registry. */
export async function run(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv = { ...process.env, ...asInstaller() },
): Promise<void> {
  await promisify(execFile)(command, args, { env, maxBuffer: Infinity });
}

/** A folder of the cache, which is made again unless an earlier `make` came to its end. */
export async function cached(name: string, make: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cache, name);
  const whole = join(folder, '.whole');
  if (existsSync(whole)) return folder;
  console.error(`Making ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(cache, { recursive: true });
  await make(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(whole, '');
  return folder;
}

/** Each gets an environment of its own: in a shared one, Ollama loads llama.cpp's GGML and crashes. */
const server = (command: string, name: string, version: string, setting: string) => (): string =>
  ensureProgram({
    commands: [command],
    setting,
    conda: [`${name}=${version}=cpu*`],
    prefix: join(cache, `${name}-${version}`),
  });

export const ollama = server('ollama', 'ollama', '0.24.0', 'OLLAMA_PATH');
export const llamaServer = server('llama-server', 'llama.cpp', '9222', 'LLAMA_SERVER_PATH');

/** The hub did not give the model. */
export class NoWeights extends Error {}

/** The GGUF file, at 8 bits, of a model on Hugging Face. */
export async function weightsOf(model: string): Promise<string> {
  const file = join(cache, `${basename(model)}.q8_0.gguf`);
  if (existsSync(file)) return file;
  const tools = await cached('gguf-0.19.0', async (folder) => {
    await run(ensureProgram({ ...python, apt: 'python3-venv', check: ['-c', 'import ensurepip'] }), [
      '-m',
      'venv',
      folder,
    ]);
    await run(join(folder, 'bin/pip'), ['install', 'gguf==0.19.0', 'huggingface_hub==2.9.0']);
  });

  console.error(`Fetching ${model}.`);
  const scratch = mkdtempSync(join(cache, 'download-'));
  try {
    const parts = ['*.safetensors', 'config.json', 'tokenizer*.json'].flatMap((part) => ['--include', part]);
    await run(join(tools, 'bin/hf'), ['download', model, ...parts, '--local-dir', scratch]).catch(
      ({ stderr }: { stderr: string }) => {
        throw new NoWeights(`${model} could not be fetched. ${/^Error: (.*)/m.exec(stderr)?.[1] ?? stderr}`);
      },
    );
    // Where the hub cannot be reached, its client settles for what the folder holds.
    if (!existsSync(join(scratch, 'config.json'))) throw new NoWeights(`${model} could not be fetched.`);
    const [full, small] = [join(scratch, 'full.gguf'), join(scratch, 'small.gguf')];
    await run(join(tools, 'bin/python'), [join(import.meta.dirname, 'to-gguf.py'), scratch, full]);
    await run(join(dirname(llamaServer()), 'llama-quantize'), [full, small, 'Q8_0']);
    renameSync(small, file);
    return file;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
