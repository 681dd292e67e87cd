// Holds a file's cases to the config before any runs: a misspelt name must not make a case that cannot fail.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ReadyAgent } from '../../core/settings/settings.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { isRecord, shortened } from '../../core/util/json.ts';
import { isEditable } from '../../shared/editable.ts';
import type { Mistake, Path, ReadFile } from './read.ts';
import type { Sandbox } from './sandbox.ts';
import { caseOf, type Case, type Turn } from './schema.ts';

/** A place where a file names a tool, and fields of its input. */
interface Mention {
  path: Path;
  tool: string;
  input?: object;
}

function mentionsIn(part: Turn & Pick<Case, 'live'>, at: Path): Mention[] {
  const { calls = [], approvals = [], forbid = [], results = {}, review, during, live } = part;
  const step = review?.add ?? review?.remove ?? review?.reword;
  const listed = (field: string, list: Omit<Mention, 'path'>[]): Mention[] =>
    list.map((one, index) => ({ ...one, path: [...at, field, index] }));
  const named = (tools: string[]) => tools.map((tool) => ({ tool }));
  return [
    ...listed('calls', calls),
    ...listed(
      'approvals',
      approvals.map(({ tool, input, edit }) => ({ tool, input: { ...input, ...edit } })),
    ),
    ...listed('forbid', named(forbid)),
    ...listed('live', named(Array.isArray(live) ? live : [])),
    ...listed('review', named(step ? [step] : [])),
    ...listed('during', during ? [during] : []),
    ...Object.entries(results).flatMap(([tool, list]) =>
      list.map(({ input }, index) => ({ tool, input, path: [...at, 'results', tool, index] })),
    ),
  ];
}

const oneOf = (names: Iterable<string>): string => `Use one of: ${shortened([...names].join(', '), 1000)}`;

function toolMistakes(
  { path, tool, input = {} }: Mention,
  agent: ReadyAgent,
  tools: Map<string, ReadyTool>,
): Mistake[] {
  const { agui, uiStream } = agent.definition as Record<string, { tools?: object } | undefined>;
  const backend = agui ?? uiStream;
  if (backend) {
    if (path.includes('results'))
      return [{ path, message: 'cannot be given a result: the backend runs its own tools' }];
    // Any other expectation fails by itself if its name is wrong.
    if (!path.includes('forbid') || Object.hasOwn(backend.tools ?? {}, tool)) return [];
    return [
      {
        path,
        message: `names "${tool}". List it among the backend's tools in the config, so that a slip is noticed`,
      },
    ];
  }
  const ready = tools.get(tool);
  if (!ready && tool === 'ask' && ['calls', 'forbid'].includes(String(path.at(-2)))) return [];
  if (!ready)
    return [{ path, message: `names "${tool}", which is no tool of ${agent.id}. ${oneOf(tools.keys())}` }];
  if (ready.source === 'batch' && ['live', 'results', 'during'].some((field) => path.includes(field)))
    return [{ path, message: 'must name the tool that the batch runs for each row' }];
  const { properties, additionalProperties } = ready.schema.json;
  if (!isRecord(properties) || additionalProperties) return [];
  return Object.keys(input)
    .filter((field) => !Object.hasOwn(properties, field))
    .map((field) => ({
      path: [...path, 'input', field],
      message: `is no field of ${tool}. ${oneOf(Object.keys(properties))}`,
    }));
}

async function mistakesOf(sandbox: Sandbox, file: ReadFile, index: number, given: Case): Promise<Mistake[]> {
  const written = file.cases[index] as ReadFile['cases'][number];
  const at = ['cases', index];
  const setting = (field: 'agent' | 'user' | 'live', message: string, ...below: Path): Mistake[] => [
    { path: [...(field in file && !(field in written) ? [] : at), field, ...below], message },
  ];
  const agent = sandbox.agentOf(given);
  if (!agent)
    return setting(
      'agent',
      `${given.agent ? 'is not in the config' : 'is missing'}. ${oneOf(sandbox.agents.keys())}`,
    );
  if (!agent.definition.model && given.live !== true)
    return setting(
      'live',
      `must be true: ${agent.id} runs on another server, where its writes cannot be stubbed`,
    );
  if (file.published && !isEditable(agent.definition))
    return [{ path: ['published'], message: `has no effect on ${agent.id}, which is not editable` }];
  const { site, credentialEnv } = given.user ?? {};
  if (site && !sandbox.sites.includes(site))
    return setting('user', `is not in the config. ${oneOf(sandbox.sites)}`, 'site');
  if (credentialEnv && !process.env[credentialEnv])
    return setting('user', 'names an environment variable that is not set', 'credentialEnv');

  const tools = await sandbox.toolsOf(given);
  const parts: [Turn, Path][] = [
    [file, []],
    [written, at],
    ...(written.turns ?? []).map((turn, n): [Turn, Path] => [turn, [...at, 'turns', n]]),
  ];
  return parts.flatMap(([part, path]) => [
    ...mentionsIn(part, path).flatMap((mention) => toolMistakes(mention, agent, tools)),
    ...(part.attach ?? [])
      .filter((name) => !statSync(resolve(dirname(file.file), name), { throwIfNoEntry: false })?.isFile())
      .map((name) => ({
        path: [...path, 'attach'],
        message: `names "${name}", which is not beside this file`,
      })),
  ]);
}

/** The cases that `wanted` picks, and each mistake in them with its place. */
export async function checkCases(
  sandbox: Sandbox,
  file: ReadFile,
  wanted: (name: string) => boolean,
): Promise<{ cases: Case[]; mistakes: string[] }> {
  const cases: Case[] = [];
  const mistakes = new Set<string>();
  for (const [index, written] of file.cases.entries()) {
    const given = caseOf(file, written);
    if (!wanted(given.name)) continue;
    for (const mistake of await mistakesOf(sandbox, file, index, given)) mistakes.add(file.locate(mistake));
    for (const turn of given.turns)
      turn.attach &&= turn.attach.map((name) => resolve(dirname(file.file), name));
    cases.push(given);
  }
  return { cases, mistakes: [...mistakes] };
}
