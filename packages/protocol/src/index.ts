export * from './api.ts';
export * from './apply.ts';
export * from './commands.ts';
export * from './events.ts';
export * from './state.ts';
export * from './status.ts';
export * from './trust.ts';
