import type { Extension } from '../core/extension.ts';
import { a2a } from './a2a/extension.ts';
import { agUi } from './ag-ui/extension.ts';
import { backend } from './backend/extension.ts';
import { batch } from './batch/extension.ts';
import { bridge } from './bridge/extension.ts';
import { components } from './components/extension.ts';
import { conversations } from './conversations/extension.ts';
import { editors } from './editors/extension.ts';
import { handover } from './handover/extension.ts';
import { http } from './http/extension.ts';
import { knowledge } from './knowledge/extension.ts';
import { mcp } from './mcp/extension.ts';
import { navigation } from './navigation/extension.ts';
import { openapi } from './openapi/extension.ts';
import { operators } from './operators/extension.ts';
import { page } from './page/extension.ts';
import { postgres } from './postgres/extension.ts';
import { telemetry } from './telemetry/extension.ts';
import { uploads } from './uploads/extension.ts';

/** In the order in which they add tools: a batch wraps those before it, and those that can find a name taken come last. */
export const extensions: Extension[] = [
  conversations,
  http,
  openapi,
  a2a,
  page,
  navigation,
  knowledge,
  handover,
  components,
  batch,
  mcp,
  bridge,
  backend,
  uploads,
  agUi,
  telemetry,
  operators,
  editors,
  postgres,
];
