import { expect } from '@open-wc/testing';
import { FakeGateway } from '../testing/fake-gateway.ts';
import { closePages, openPage } from '../testing/sessions.ts';

// A file of its own, since what could not be stored stays for the life of the page.
it('keeps a visitor and their thread when storage throws and the page is plain http', async () => {
  const gateway = new FakeGateway();
  for (const area of ['localStorage', 'sessionStorage']) {
    Object.defineProperty(window, area, {
      get() {
        throw new DOMException('Denied', 'SecurityError');
      },
    });
  }
  delete Crypto.prototype.randomUUID;
  delete Crypto.prototype.subtle;
  await openPage({ token: '' }).send('One');
  await openPage({ token: '' }).send('Two');
  closePages();
  expect(gateway.requests('/visitors')).to.have.length(1);
  expect(gateway.thread.events.map(({ type }) => type)).to.deep.equal(['run.started', 'message.queued']);
});
