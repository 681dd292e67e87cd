// The AI SDK's UI message stream: the gateway is to the route what `useChat` would be.
import type { Protocol } from '../protocol.ts';
import { read } from './read.ts';
import { bodyOf } from './request.ts';

export const protocol: Protocol = { takesBoth: true, bodyOf, read };
