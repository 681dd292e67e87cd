export default {
  origins: [process.env.SITE_URL],
  limits: {
    runsPerMinutePerAddress: 1e6,
    visitorsPerHour: 1e6,
    publicTokensPerDay: 1e12,
    visitorTokensPerDay: 1e12,
    outputTokens: 100_000,
    contextTokens: 1e6,
  },
  agents: { chat: { access: 'public', model: { baseURL: process.env.MODEL_URL, model: 'scripted' } } },
};
