import type { Agent } from '../core/config/types.ts';

/** These give an agent nothing that instructions could turn against a user. Any other field, and any new one, might. */
const harmless = new Set([
  'title',
  'instructions',
  'model',
  'access',
  'knowledge',
  'embeddingModel',
  'handover',
  'navigate',
  'ask',
  'attachments',
  'maxRounds',
  'verify',
]);

/** Unless its config says, an agent may be edited if all that it does is answer the public from a site's pages. */
export function isEditable(agent: Agent & { editable?: boolean }): boolean {
  const set = Object.entries(agent).flatMap(([name, value]) => (value === undefined ? [] : name));
  const onlyAnswers = set.includes('knowledge') && set.every((name) => harmless.has(name));
  return !!agent.model && (agent.editable ?? (agent.access === 'public' && onlyAnswers));
}

/** Editors get its hand-overs and can have its pages read again, even where they may change nothing. */
export const isEditorsConcern = (agent: Agent): boolean => agent.access === 'public' || isEditable(agent);
