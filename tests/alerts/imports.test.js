import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { alertSite, httpReceiver, notify, subscriber } from './support.js';

const site = await alertSite();
after(() => site.stop());

test("an import of several owners' links tells each of their own", async () => {
  const receiver = await httpReceiver();
  for (const name of ['ann', 'bob', 'idle']) {
    const fields = { channel: 'webhook', target: `${receiver.url}/${name}` };
    await subscriber(site, fields, { key: await site.addKey(name) });
  }
  const longUrl = 'https://example.com/';
  const lines = ['ann', 'bob', 'bob', 'cy'].map((owner, i) =>
    JSON.stringify({ type: 'link', kind: 'imported', code: `link${i}`, owner, longUrl }),
  );
  await site.terse(['import', '-'], { input: lines.join('\n') });
  await notify(site);

  const told = receiver.received.map(({ url, body }) => `${url} ${JSON.parse(body).data.count}`);
  assert.deepEqual(told.sort(), ['/ann 1', '/bob 2']);
});
