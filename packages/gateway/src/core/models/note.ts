/** Marks what the gateway itself, and not the user, tells the model. */
export const note = (text: string): string => `[Gateway note] ${text}`;
