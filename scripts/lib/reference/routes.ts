import { routesOf } from '../../../packages/gateway/src/core/host.ts';
import { callers } from '../../../packages/gateway/src/core/http/catalogue.ts';
import { allRoutes } from '../../../packages/gateway/src/core/http/openapi.ts';
import { extensions } from '../../../packages/gateway/src/extensions/index.ts';
import { code, sentence, table } from './table.ts';

function sectionOf(route: string): string {
  if (route.includes(' /v1/admin/')) return 'For staff';
  return route.includes(' /v1/') ? 'For users' : 'Pages, scripts and health';
}

export async function routeTables(): Promise<string> {
  const routes = Map.groupBy(await allRoutes(routesOf(extensions)), ([route]) => sectionOf(route));
  const sections = ['For users', 'For staff', 'Pages, scripts and health'].flatMap((heading) => [
    `## ${heading}`,
    table(
      ['Route', 'Who', 'Query', 'What it does'],
      routes.get(heading)!.map(([route, { who, query, summary }]) => [
        code(route),
        [who].flat().join(', '),
        Object.keys(query?.shape ?? {})
          .map(code)
          .join(', '),
        sentence(route, summary),
      ]),
    ),
  ]);
  return [table(['Who', 'Means'], Object.entries(callers)), ...sections].join('\n\n');
}
