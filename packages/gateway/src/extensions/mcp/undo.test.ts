import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { obedient, order } from './testing/agent.ts';
import { official, scratchFolder } from './testing/partners.ts';

it("undoes a server's tool with another, and searches its tools once they are too many", async () => {
  const folder = scratchFolder();
  const [source, destination] = [join(folder, 'a.txt'), join(folder, 'b.txt')];
  writeFileSync(source, '');
  const back = ({ input }) => ({ source: input.destination, destination: input.source });
  const tools = { move_file: { undo: { kind: 'restore', tool: 'move_file', input: back } } };
  const mcp = { files: { ...official('filesystem', folder), tools } };
  const { user, offered, model } = await obedient({ mcp }, { limits: { listedTools: 5 } });
  expect(await offered()).toEqual(['find_tools']);
  await user.send(order('find_tools', { query: 'rename a file' }));
  expect(model.requests.at(-1).tools.map(({ name }) => name)).toContain('files__move_file');

  await user.send(order('files__move_file', { source, destination }));
  const [step] = (await user.approve()).steps;
  expect([step.reversibility, existsSync(destination)]).toEqual(['restore', true]);
  expect((await user.do({ type: 'undo', step: step.id })).steps[0].state).toBe('undone');
  expect([existsSync(source), existsSync(destination)]).toEqual([true, false]);
});
