// `agent-run/testing`. The files of this folder that it does not import serve the project's own tests.
export { RefusedError, type Chat, type HttpReply } from './chat.ts';
export { call, plan, scriptedModel, type Piece, type Reply, type ScriptedModel } from './model.ts';
export { testGateway, type TestGateway, type TestOptions, type TestUser } from './test-gateway.ts';
