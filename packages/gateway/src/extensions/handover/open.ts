import type { OpenTools } from '../../core/extension.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { handoverOf } from './config.ts';
import { enqueue } from './outbox.ts';
import { addHandoverTool } from './tool.ts';
import { receiversOf } from './webhook.ts';

export const open: OpenTools = (agent, { settings }) => {
  // For its errors, which must stop the start.
  receiversOf(agent, settings);
  const { consoleUrl } = settings.config;
  const inbox = consoleUrl && new URL('#view=inbox', consoleUrl).href;

  const handover = handoverOf(agent.definition);
  if (handover) addHandoverTool(agent, handover, inbox);

  if (!agent.definition.approvalWebhook) return;
  if (!inbox) {
    throw new ConfigError(
      `consoleUrl: is missing, and agents.${agent.id}.approvalWebhook links to the inbox. Set it, such as "https://agent.example/console"`,
    );
  }
  // Neither the input, the label nor the user: whoever may see those finds them in the inbox.
  agent.onStaffRequest = ({ thread, tool, approval: { id, approver, undo, expiresAt, replaces } }, site) =>
    enqueue({ id, thread, agent: agent.id, topic: 'approvalWebhook' }, 'approval.requested', {
      site,
      tool,
      role: approver,
      undo,
      replaces,
      expiresAt: expiresAt && new Date(expiresAt).toISOString(),
      inbox,
    });
};
