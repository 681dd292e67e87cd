import { call, scriptedModel, type ScriptedModel } from './model.ts';

export const order = (tool: string, input: unknown = {}): string => `Call ${tool} ${JSON.stringify(input)}`;

/** Makes the call that the user spells out with `order`, and then answers. */
export const obedientModel = (): ScriptedModel =>
  scriptedModel(({ prompt }) => {
    const last = prompt.at(-1);
    const text =
      last?.role === 'user' ? last.content.map((part) => ('text' in part ? part.text : '')).join('\n') : '';
    const [, tool, input] = /^Call (\S+) (.*)$/m.exec(text) ?? [];
    return tool ? call(tool, input) : 'Done.';
  });
