import type { View } from '@agent-run/protocol';
import { addTool, type ReadyAgent } from '../../core/settings/settings.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { toJson } from '../../core/util/json.ts';
import { InputError, Rich, Suspension } from '../../core/tools/results.ts';
import { toSchema } from '../../core/tools/schema.ts';
import type { OpenTools } from '../../core/extension.ts';
import type { Component } from './component.ts';
import { componentSpec } from './config.ts';
import { barChart, cards, keyFigures, lineChart, table } from './displays.ts';
import { hosted } from './hosted.ts';
import { lookupIn } from './pointers.ts';
import { choice, form } from './questions.ts';
import type { ToolContext } from '../../core/config/types.ts';
import { extended } from '../../core/tools/context.ts';

const builtIn = new Map(
  Object.entries({
    table,
    bar_chart: barChart,
    line_chart: lineChart,
    key_figures: keyFigures,
    cards,
    choice,
    form,
  }),
);

/** The components that the agent has, and the names of those that its model may pick. */
function register({ id, definition: { components = [] } }: ReadyAgent) {
  const known = new Map(builtIn);
  const offered = new Set<string>();
  for (const [index, entry] of (components === true ? ['built-in'] : components || []).entries()) {
    const field = `agents.${id}.components.${index}`;
    if (typeof entry === 'string') {
      if (entry !== 'built-in' && !builtIn.has(entry))
        throw new ConfigError(
          `${field}: "${entry}" is not built in. Use a spec, "built-in" for all, or one of: ${[...builtIn.keys()].join(', ')}`,
        );
      for (const name of entry === 'built-in' ? builtIn.keys() : [entry]) offered.add(name);
      continue;
    }
    const { data: spec, error } = componentSpec.safeParse(entry);
    if (!spec) {
      const lines = error.issues.map(
        (issue) =>
          `${[field, ...issue.path, ...('keys' in issue ? issue.keys : [])].join('.')}: ${issue.message}`,
      );
      throw new ConfigError(lines.join('\n'));
    }
    if (known.has(spec.name)) throw new ConfigError(`${field}: "${spec.name}" is listed twice. Remove one`);
    known.set(spec.name, hosted(spec, field));
    if (!spec.toolsOnly) offered.add(spec.name);
  }
  return { known, offered };
}

function offer(agent: ReadyAgent, name: string, component: Component): void {
  const { description, input, element } = component;
  const label = ({ title, prompt }: Record<string, unknown>): string =>
    [title, prompt].find((text): text is string => typeof text === 'string' && !!text) ?? component.label;

  async function run(given: unknown, context: ToolContext): Promise<unknown> {
    const { reply } = extended(context);
    if (reply) return { reply: reply.value ?? null };
    const { props, claims, question } = await component.fill(given, lookupIn(extended(context)));
    const view = JSON.parse(toJson({ component: name, props, element })) as View;
    if (question) return new Suspension({ ...(JSON.parse(toJson(question)) as typeof question), view });
    return new Rich('The user sees it above your answer, so do not repeat its content.', {
      views: [view],
      claims,
    });
  }

  const tool = {
    description,
    input,
    label,
    run,
    risk: 'read',
    component: name,
    show: () => undefined,
  } as const;
  // What a component repeats of the model's own words proves nothing.
  const traits = { source: 'component', onlyShows: true, provesNothing: true } as const;
  addTool(agent, `show_${name.replaceAll('-', '_')}`, tool, traits, 'components');
}

function checkNamed({ id, definition, tools }: ReadyAgent, known: Map<string, Component>): void {
  const usable = [...known].filter(([, { asks }]) => !asks).map(([name]) => name);
  for (const { name, component } of tools.values()) {
    if (!component || usable.includes(component)) continue;
    const group = Object.hasOwn(definition.tools ?? {}, name) ? 'tools' : 'pageTools';
    throw new ConfigError(
      `agents.${id}.${group}.${name}.component: "${component}" cannot show a result. Add its spec to "components", or use one of: ${usable.join(', ')}`,
    );
  }
}

const noLookup = (): never => {
  throw new InputError('Only the model can point at a result.');
};

export const open: OpenTools = (agent, { settings: { log } }) => {
  const { known, offered } = register(agent);
  checkNamed(agent, known);
  for (const [name, component] of known) if (offered.has(name)) offer(agent, name, component);

  const schemas = new Map([...known].map(([name, { input }]) => [name, toSchema(input)]));
  agent.view = async (name, given) => {
    const component = known.get(name);
    try {
      // A tool that gives a bare list means it as the rows.
      const parsed = await schemas.get(name)?.parse(Array.isArray(given) ? { rows: given } : given);
      if (!component || !parsed || component.asks) throw new InputError('No such component shows results.');
      if ('problem' in parsed) throw new InputError(parsed.problem);
      const { props } = await component.fill(parsed.value, noLookup);
      return JSON.parse(toJson({ component: name, props, element: component.element })) as View;
    } catch (error) {
      log('warn', 'A result does not fit its component, so it is shown as plain data.', {
        component: name,
        error,
      });
      return { component: 'data', props: given };
    }
  };
};
