/** The English strings of what a trust level rests on. Those that lower it are in run.ts. */
export const reasonsMessages = {
  'trust.limit': 'These checks compare the answer with the tools’ results. It can still be wrong.',
  'trust.awaiting_sign_off': 'Not accepted yet',
  'trust.signed_off': 'Accepted by a person',
  'trust.steps.one': '{count} step succeeded',
  'trust.steps.other': 'All {count} steps succeeded',
  'trust.citations.none': 'No citations to check',
  'trust.citations.passed.one': '{count} citation points to a step that succeeded',
  'trust.citations.passed.other': '{count} citations point to steps that succeeded',
  'trust.figures.none': 'No figures to check',
  'trust.figures.passed.one': '{count} figure traced to the results or your words',
  'trust.figures.passed.other': '{count} figures traced to the results or your words',
  'trust.component_figures.none': 'No figures in tables or charts to check',
  'trust.component_figures.passed.one': '{count} figure in a table, chart or card traced',
  'trust.component_figures.passed.other': '{count} figures in tables, charts or cards traced',
  'trust.links.passed': 'Links found in the results, the instructions or your words: {count}',
  'trust.check.passed': 'Check passed: {name}',
};
