import manifest from '../../package.json' with { type: 'json' };

/** The libraries that the build copies into `dist/gateway` and `dist/demo`, as far as they are used. */
export const bundled = [
  // Installed, each would bring many times what is used of it: other builds, source maps, further packages.
  '@a2a-js/sdk',
  '@ai-sdk/amazon-bedrock',
  '@ai-sdk/azure',
  '@cfworker/json-schema',
  '@openrouter/ai-sdk-provider',
  '@scalar/openapi-upgrader',
  'csv-parse',
  'fflate',
  'file-type',
  'jschardet',
  'minisearch',
  'numfmt',
  'porter2',
  'yaml',
  // Loading its 256 modules would take a fifth of a gateway's start. It is installed too, for its types.
  'kysely',
];

/** The libraries that an installed package imports. */
export const installed = Object.keys(manifest.dependencies).filter((name) => !bundled.includes(name));

/** Whether a specifier or path names one of `packages`, or something inside it. */
export const within = (id: string, packages: string[]): boolean =>
  packages.some((name) => `${id}/`.startsWith(`${name}/`));

/** Whether the bundler leaves an import as it is. */
export function staysImport(id: string, importer = ''): boolean {
  // A bundled library takes along the versions that it asks for, and shares only these.
  if (importer.includes('node_modules')) return within(id, ['zod', 'jose']);
  return id.startsWith('#') || within(id, ['agent-run', '@agent-run/protocol', ...installed]);
}
