// What open models write around their answer, and a server that lacks their template passes on as text.

/** The tags around reasoning, each opener with its closer. */
export const reasoningTags = new Map([
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<seed:think>', '</seed:think>'],
  ['<mm:think>', '</mm:think>'], // MiniMax
  ['[THINK]', '[/THINK]'], // Mistral
  ['◁think▷', '◁/think▷'], // Kimi
  ['<|START_THINKING|>', '<|END_THINKING|>'], // Cohere
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|channel>', '<channel|>'], // Gemma
  ['<|channel|>analysis', '<|end|>'], // gpt-oss
  ['[Gateway note', ']'], // Small models copy the gateway's own notes.
]);

/** These mean nothing to a reader. */
export const framingTags = [
  '<|start|>assistant',
  '<|channel|>final<|message|>',
  '<|channel|>commentary<|message|>',
  '<|end|>',
  '<|return|>',
  '<|im_end|>',
  '<|eot_id|>',
  '<|endoftext|>',
  '<end_of_turn>',
  '<｜end▁of▁sentence｜>',
  '<|START_RESPONSE|>',
  '<|END_RESPONSE|>',
  '<|begin_of_solution|>',
  '<|end_of_solution|>',
  '<|begin_of_box|>',
  '<|end_of_box|>',
];

/** How a call, or a result that the model makes up, begins. */
export const callTags = [
  '<tool_call', // Qwen, Hermes, GLM
  '<tool_response>',
  '<function=', // Qwen Coder, Llama
  '<function name=',
  '<function_call', // OLMo, Granite
  '<invoke name=',
  '<tool_use>',
  '<tool_code>',
  '<minimax:tool_call>',
  '<seed:tool_call>',
  '<TOOLCALL>', // Nemotron
  '<start_function_call>', // FunctionGemma
  '<|tool_call', // Gemma, Kimi, Granite, LFM, Phi
  '<|python_tag|>', // Llama
  '<|python_start|>',
  '<|START_ACTION|>', // Cohere
  '<|channel|>commentary to=', // gpt-oss
  '<｜tool▁call', // DeepSeek
  '<｜DSML｜',
  '[TOOL_CALLS]', // Mistral
  '[TOOL_REQUEST]', // LM Studio
];

/** Whether `text`, from a call's tag in mid-sentence to the reply's end, only speaks of that tag. */
export const onlyMentions = (text: string): boolean => /^[^>\]]*[>\]](?:[,.;)"'”]| +\p{L}+[ ,.])/u.test(text);

/** Finds a call that has no tag: JSON or a function call that names one of `tools`, and begins a line. */
export function untaggedCall(text: string, tools: string[]): 'bare' | 'fenced' | undefined {
  if (!tools.some((tool) => text.includes(tool))) return undefined;
  const name = `(?:functions\\.|default_api\\.)?(?:${tools.map((tool) => tool.replace(/\W/g, '\\$&')).join('|')})`;
  const named = `"(?:name|tool|tool_name|function|action)":\\s*"${name}"`;
  const input = '"(?:arguments|parameters|args|input|action_input)":';
  const json = `(?:functools)?[[{][^]{0,120}?(?:${named},\\s*${input}|${input}[^]{0,400}?${named})`;
  const code = `(?:\\[|print\\()?${name}(?:\\((?:\\w+ ?=|\\{|\\)[\\])]?$)|\\[ARGS\\]| ?\\{")`;
  const at = text.search(new RegExp(`^ {0,8}(?:${json}|${code}|[[{<]${name}:? \\w+=)`, 'm'));
  if (at < 0) return undefined;
  return text.slice(0, at).split('```').length % 2 === 0 ? 'fenced' : 'bare';
}

const aroundCalls = /^ {0,8}(?:<\/?tool_call>|```(?:json)?|\[\d+\]|\d+\.)|<\/tool_call>$/gm;
const jsonCall = /^\{\s*"name":\s*"([^"]+)",\s*"(?:arguments|parameters)":\s*(\{[^]*\})\s*\}$/;

/** The calls in a text that is nothing but calls to `tools`, each as JSON on lines of its own. */
export function jsonCalls(text: string, tools: string[]): { name: string; json: string }[] {
  const pieces = text
    .replace(aroundCalls, '')
    .trim()
    .split(/\n(?= ?\{\s*"name":)/);
  const calls = pieces.flatMap((piece) => {
    const [, name = '', json = ''] = jsonCall.exec(piece.trim()) ?? [];
    return tools.includes(name) ? { name, json } : [];
  });
  return calls.length === pieces.length ? calls : [];
}
