// What becomes of subscriptions when their owner's key changes.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { alertSite, httpReceiver, notify, subscriber } from './support.js';

const site = await alertSite();
after(() => site.stop());

async function listener(name) {
  const receiver = await httpReceiver();
  const fields = { channel: 'webhook', target: receiver.url };
  return { receiver, ...(await subscriber(site, fields, { key: await site.addKey(name) })) };
}

test('revoking stops alerts, queued ones too, and a new key does not revive them', async () => {
  for (const [name, ...options] of [['leaver'], ['spammer', '--disable-links']]) {
    const owner = await listener(name);
    await owner.create();
    await site.terse(['key', 'revoke', name, ...options]);
    await notify(site);
    const key = await site.addKey(name);
    await site.create('https://example.com/', { key });
    await notify(site);

    assert.deepEqual(owner.receiver.received, []);
    const { json } = await site.api('GET', owner.path, undefined, { key });
    assert.match(json.stoppedBecause, /revoked/);
  }
});

test('rotating keeps subscriptions, and tells the operator of them', async () => {
  const owner = await listener('careful');
  const { stdout, stderr } = await site.terse(['key', 'rotate', 'careful']);
  assert.match(stderr, /careful has subscriptions/);
  await site.create('https://example.com/', { key: stdout.trim() });
  await notify(site);
  assert.equal(owner.receiver.received.length, 1);

  await site.addKey('quiet');
  assert.equal((await site.terse(['key', 'rotate', 'quiet'])).stderr, '');
});
