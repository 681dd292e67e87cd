import { fixtureCleanup, fixtureSync, nextFrame } from '@open-wc/testing';
import type { AgentRun } from '../index.ts';
import '../index.ts';
import { FakeGateway, gatewayUrl, tokenFor, until } from './fake-gateway.ts';
import { descendants } from './mount.ts';

declare function beforeEach(hook: () => void): void;
declare function afterEach(hook: () => Promise<void>): void;

/** The visible elements with this part name, through shadow roots. What the loader shows first is left out. */
export function parts(root: Element, name: string): HTMLElement[] {
  return descendants(root).filter(
    (element): element is HTMLElement =>
      element.part.contains(name) &&
      !element.closest('.frame.early') &&
      element.checkVisibility({ visibilityProperty: true }),
  );
}

/** Waits for the part to show. */
export async function part(root: Element, name: string): Promise<HTMLElement> {
  await until(() => parts(root, name).length);
  return parts(root, name)[0] as HTMLElement;
}

export async function click(root: Element, name: string): Promise<void> {
  (await part(root, name)).click();
}

/** A page whose `<agent-run>` talks to the fake gateway as Ann, unless the markup says otherwise. */
export function mountWidget(markup = '<agent-run></agent-run>'): { page: HTMLElement; widget: AgentRun } {
  const page = fixtureSync<HTMLElement>(`<main>${markup}</main>`);
  const widget = page.querySelector('agent-run') as AgentRun;
  widget.gateway ??= gatewayUrl;
  widget.agent ??= 'helper';
  widget.token ??= tokenFor('ann');
  return { page, widget };
}

/** Gives each test of the file a fake gateway, which outlasts the test's widgets. */
export function withGateway(take: (gateway: FakeGateway) => void): void {
  let gateway: FakeGateway;
  beforeEach(() => take((gateway = new FakeGateway())));
  afterEach(async () => {
    fixtureCleanup();
    await nextFrame();
    gateway.restore();
  });
}
