// AG-UI: the gateway is to the server what `HttpAgent` would be.
import type { Protocol } from '../protocol.ts';
import { read } from './read.ts';
import { bodyOf } from './request.ts';

/** A LangGraph graph that is resumed does not read the request's messages. */
export const protocol: Protocol = { takesBoth: false, bodyOf, read };
