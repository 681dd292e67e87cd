/** A model is named `provider:id`. One of the AI SDK's adds its API to the provider, as in `groq.chat:llama`. */
export const providerOf = (model: string): string => model.split(/[.:]/, 1)[0] ?? '';

export const idOf = (model: string): string => model.slice(model.indexOf(':') + 1);
