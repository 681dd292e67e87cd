// Which interrupts are approvals and which are questions, and the reply that each expects.
import type { JsonSchema } from '@agent-run/protocol';
import { z } from 'zod';
import type { Ask, BackendCall, Decision } from '../types.ts';
import { canonical, head, isRecord } from '../../../core/util/json.ts';

export const interruptSchema = z.object({
  id: z.string(),
  reason: z.string().nullish(),
  message: z.string().nullish(),
  toolCallId: z.string().nullish(),
  responseSchema: z.record(z.string(), z.unknown()).nullish(),
  metadata: z.looseObject({ langgraph: z.object({ raw: z.unknown() }).optional() }).nullish(),
});
export type Interrupt = z.infer<typeof interruptSchema> & {
  /** It came as LangGraph's `on_interrupt` event, and is answered through `forwardedProps`. */
  legacy?: boolean;
};

interface Data {
  id: string;
  /** `field`: a reply that is no object, asked for as a form's only field. */
  shape: 'approved' | 'boolean' | 'decisions' | 'value' | 'field';
  langGraph: boolean;
  legacy?: boolean;
}

/** What LangChain's `HumanInTheLoopMiddleware` asks. Its JavaScript edition spells the keys in camel case. */
const actions = z.array(z.object({ name: z.string(), args: z.unknown() })).min(1);
const reviews = z.array(z.record(z.string(), z.unknown())).catch([]);

/** The fields of a value given to `interrupt()` that say how to ask, and not what would be done. */
const wordFields = ['message', 'question', 'prompt'];
const ownFields = /^(message|question|prompt|reason|tool_?call_?id|response_?schema|expires_?at)$/i;

export function fromLangGraph(id: string, raw: unknown): Interrupt {
  const value = isRecord(raw) ? raw : {};
  const { data } = interruptSchema.safeParse({
    id,
    reason: value.reason,
    toolCallId: value.toolCallId ?? value.tool_call_id,
    responseSchema: value.responseSchema ?? value.response_schema,
  });
  return { ...data, id, metadata: { langgraph: { raw } }, legacy: true };
}

function reviewsIn(value: Record<string, unknown>, open: BackendCall[], data: Data): Ask<Data>[] | undefined {
  const left = new Set(open);
  const configs = reviews.parse(value.review_configs ?? value.reviewConfigs);
  return actions
    .safeParse(value.action_requests ?? value.actionRequests)
    .data?.map(({ name, args }, index) => {
      const call = left.values().find((one) => one.name === name && canonical(one.input) === canonical(args));
      if (call) left.delete(call);
      const config = configs.find((one) => (one.action_name ?? one.actionName) === name);
      return {
        call: call ?? { id: `${data.id}-${index}`, name, input: args },
        bare: !call,
        editable: [config?.allowed_decisions ?? config?.allowedDecisions].flat().includes('edit'),
        data,
      };
    });
}

/** `open` are the calls that have no result. */
export function asksOf(interrupt: Interrupt, open: BackendCall[]): Ask<Data>[] {
  const { id, reason, toolCallId, responseSchema: schema, metadata, legacy } = interrupt;
  const raw = metadata?.langgraph?.raw;
  const value = isRecord(raw) ? raw : {};
  const dataFor = (shape: Data['shape']): Data => ({ id, shape, langGraph: !!metadata?.langgraph, legacy });
  const reviewed = reviewsIn(value, open, dataFor('decisions'));
  if (reviewed) return reviewed;

  const words = [interrupt.message, raw, ...wordFields.map((field) => value[field])].find(
    (text) => typeof text === 'string' && text,
  ) as string | undefined;
  const details = Object.fromEntries(Object.entries(value).filter(([field]) => !ownFields.test(field)));
  const hasDetails = Object.keys(details).length > 0;
  const choices = z
    .array(z.string())
    .min(1)
    .safeParse(schema?.enum ?? value.options ?? value.choices).data;
  const fields = isRecord(schema?.properties) ? schema.properties : {};
  const isApproval = schema
    ? schema.type === 'boolean' || 'approved' in fields
    : !choices && (reason === 'tool_call' || reason === 'confirmation' || hasDetails);

  if (isApproval) {
    // `if interrupt(…):` takes any object for a yes, so a graph that names no schema gets a plain true or false.
    const isBoolean = schema ? schema.type === 'boolean' : !!metadata?.langgraph;
    const call = open.findLast((one) => one.id === toolCallId);
    const data = dataFor(isBoolean ? 'boolean' : 'approved');
    if (call) return [{ call, editable: 'editedArgs' in fields, data }];
    // The interrupt's own details are what it asks about, even inside a tool.
    const [inside] = metadata?.langgraph && open.length === 1 ? open : [];
    const input = hasDetails ? details : (inside?.input ?? {});
    return [{ call: { id, name: 'confirm', ...inside, input }, bare: !inside, label: words, data }];
  }
  const prompt = head(words ?? 'The assistant needs to know more.', 2000);
  if (choices || !schema || schema.type === 'string')
    return [{ question: { prompt, choices }, data: dataFor('value') }];
  if (schema.type === 'object' || schema.properties)
    return [{ question: { prompt, schema: schema as JsonSchema }, data: dataFor('value') }];
  const form = { type: 'object', properties: { value: schema }, required: ['value'] };
  return [{ question: { prompt, schema: form }, data: dataFor('field') }];
}

function reviewOf({ ask, granted, value, reason }: Decision<Data>): object {
  if (!granted) return { type: 'reject', message: reason };
  if (value === undefined || !('call' in ask)) return { type: 'approve' };
  const action = { name: ask.call.name, args: value };
  return { type: 'edit', edited_action: action, editedAction: action };
}

/** Nothing, for a question that was not answered. */
function payloadOf(decisions: Decision<Data>[]): unknown {
  const [{ ask, granted, value, reason }] = decisions as [Decision<Data>];
  const { shape } = ask.data;
  if (shape === 'decisions') return { decisions: decisions.map(reviewOf) };
  if (shape === 'approved') return { approved: granted, editedArgs: value, reason };
  if (shape === 'boolean') return granted;
  return shape === 'field' && isRecord(value) ? value.value : value;
}

export function resumeOf(decisions: Decision<Data>[]): { resume?: object[]; command?: object } {
  const { id, langGraph, legacy } = decisions[0]?.ask.data ?? {};
  if (id === undefined) return {};
  const replies = Array.from(
    Map.groupBy(decisions, ({ ask }) => ask.data.id),
    ([interruptId, group]) => [interruptId, payloadOf(group)] as const,
  );
  if (!langGraph) {
    const statusOf = (payload: unknown): string => (payload === undefined ? 'cancelled' : 'resolved');
    return {
      resume: replies.map(([interruptId, payload]) => ({ interruptId, status: statusOf(payload), payload })),
    };
  }
  // Its adapter turns "cancelled", and a list of several replies, into objects that a graph would take for a yes.
  // So it gets one reply, which for several interrupts is LangGraph's own map by id.
  const values = replies.map(([key, payload]) => [key, payload ?? false] as const);
  const payload = values.length > 1 ? Object.fromEntries(values) : values[0]?.[1];
  // There a text is read as JSON.
  if (legacy) return { command: { resume: typeof payload === 'object' ? payload : JSON.stringify(payload) } };
  return { resume: [{ interruptId: id, status: 'resolved', payload }] };
}
