import { setTimeout as sleep } from 'node:timers/promises';
import { description, input, rowsOf } from './tables.ts';

const readMs = 300;
const model = { baseURL: process.env.MODEL_URL ?? '', model: 'scripted' };
const read = { description: 'Reads.', risk: 'read', run: () => sleep(readMs, { rows: 3 }) };

export default {
  limits: { runsPerMinute: 1e6, tokensPerDay: 1e12 },
  agents: {
    chat: { model },
    planner: { model, tools: { a: read, b: read, c: read } },
    analyst: { model, tools: { read: { description, input, risk: 'read', run: rowsOf } } },
  },
};
