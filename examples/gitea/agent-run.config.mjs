const gitea = process.env.GITEA_URL ?? 'http://localhost:3000';
const headers = ({ credential }) => ({ authorization: `Bearer ${credential}` });
const instructions = (user) => `You help ${user.claims.login} with their work in Gitea.`;
const pick = ['number', 'title', 'state', 'body', 'html_url', 'repository.full_name'];
const preview = { operation: 'issueGetIssue', pick: ['title', 'state'] };
const tools = {
  issueSearchIssues: { pick },
  issueListIssues: { pick },
  issueEditIssue: { label: 'Change issue #{index} in {repo}', pick, preview, undo: { kind: 'restore' } },
  issueCreateComment: {
    pick: ['body', 'html_url'],
    undo: { kind: 'compensate', label: 'Delete the comment', operation: 'issueDeleteComment' },
  },
};
const openapi = { gitea: { document: `${gitea}/swagger.v1.json`, headers, tools } };

export default {
  origins: [gitea],
  async authenticate(credential) {
    const reply = await fetch(`${gitea}/api/v1/user`, { headers: headers({ credential }) });
    const user = reply.ok && (await reply.json());
    return user ? { id: String(user.id), claims: { login: user.login }, credential } : undefined;
  },
  agents: { copilot: { model: process.env.AGENT_RUN_MODEL, instructions, openapi } },
};
