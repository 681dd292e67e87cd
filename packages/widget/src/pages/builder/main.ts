import { define } from '../../define.ts';
import { AgentBuilder } from './agent-builder.ts';
import { BuilderChecks } from './builder-checks.ts';
import { BuilderSnippet } from './builder-snippet.ts';

define('builder-checks', BuilderChecks);
define('builder-snippet', BuilderSnippet);
define('agent-builder', AgentBuilder);
