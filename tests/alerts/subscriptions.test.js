// /v1/subscriptions, and the rule against private addresses.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { inParallel } from '../support/index.js';
import { alertSite, httpReceiver, notify, subscriber } from './support.js';

const site = await alertSite({ config: { public: true } });
after(() => site.stop());
const receiver = await httpReceiver();
const webhook = { channel: 'webhook', target: `${receiver.url}/hook` };
const email = { channel: 'email', target: 'ann@example.com' };

test('a subscription is made, listed, changed and removed by its owner alone', async () => {
  const key = await site.addKey('ann');
  const isMarked = () => site.sql("SELECT subscribed FROM owners WHERE name = 'ann'");
  const hook = await subscriber(site, { ...webhook, events: ['link.created'] }, { key });
  assert.match(hook.secret, /^whsec_[\w+/]{43}=$/);
  const mail = (
    await hook.api('POST', '/v1/subscriptions', { ...email, target: ' Ann@Bücher.example ' })
  ).json;
  assert.deepEqual(
    [mail.target, mail.quietHours, mail.timeZone, mail.secret],
    ['Ann@xn--bcher-kva.example', { from: '22:00', to: '08:00' }, 'UTC', undefined],
  );
  assert.ok(mail.events.includes('link.expired') && !mail.events.includes('clicks.lost'));

  const list = await hook.api('GET', '/v1/subscriptions');
  assert.deepEqual(
    list.json.subscriptions.map(({ id }) => id),
    [hook.id, mail.id],
  );
  assert.ok(!list.text.includes(hook.secret));

  const changes = {
    timeZone: 'Europe/Berlin',
    quietHours: { from: '23:30', to: '06:15' },
    events: ['digest.daily'],
  };
  const changed = await hook.api('PATCH', `/v1/subscriptions/${mail.id}`, changes);
  assert.deepEqual(changed.json, { ...mail, ...changes });
  assert.deepEqual((await hook.api('GET', `/v1/subscriptions/${mail.id}`)).json, changed.json);

  for (const [method, tail] of [
    ['GET', ''],
    ['DELETE', ''],
    ['POST', '/test'],
    ['POST', '/resend'],
    ['GET', '/dead-letters'],
  ]) {
    assert.equal((await site.api(method, hook.path + tail)).status, 404, method + tail);
  }
  assert.equal((await site.api('PATCH', hook.path, { active: false })).status, 404);

  assert.equal((await hook.api('DELETE', hook.path)).status, 204);
  assert.equal((await isMarked()).trim(), 't');
  assert.equal((await hook.api('DELETE', `/v1/subscriptions/${mail.id}`)).status, 204);
  assert.equal((await isMarked()).trim(), 'f');
});

test('bad input is refused with its cause', async () => {
  const key = await site.addKey('careless');
  const cases = [
    [{}, /channel must be/],
    [{ channel: 'webhook' }, /target is required/],
    [{ ...webhook, target: `ftp://127.0.0.1:${receiver.port}/` }, /http/],
    [{ ...webhook, target: 7 }, /target must be a string/],
    [{ ...webhook, events: [] }, /at least one/],
    [{ ...webhook, events: 'link.created' }, /list/],
    [{ ...webhook, events: ['link.made'] }, /link\.made.*link\.created/],
    [{ ...webhook, events: ['test'] }, /no event "test"/],
    [{ ...webhook, events: ['clicks.lost'] }, /Only admins/, 403],
    [{ ...webhook, quietHours: { from: '22:00', to: '08:00' } }, /no quiet hours/],
    [{ ...webhook, token: 'tk_1' }, /push/],
    [{ ...webhook, colour: 'red' }, /colour/],
    [{ ...email, target: 'ann@example.com\r\nBcc: bob@example.com' }, /one email address/],
    [{ ...email, target: 'ann@example.com,bob@example.com' }, /one email address/],
    [{ ...email, target: '-v@example.com' }, /one email address/],
    [{ ...email, target: 'ann' }, /one email address/],
    [{ ...email, timeZone: 'Mars/Olympus' }, /zone/],
    [{ ...email, quietHours: { from: '25:00', to: '08:00' } }, /22:00/],
    [{ ...email, quietHours: { from: '22:00' } }, /quietHours/],
    [{ ...email, quietHours: 'none' }, /quietHours/],
    [{ channel: 'push', target: receiver.url }, /topic/],
    [{ channel: 'push', target: `${receiver.url}/topic`, token: 'a\nb' }, /token/],
    [{ channel: 'sms', target: '+12025550123' }, /Only admins/, 403],
  ];
  for (const [json, cause, status = 400] of cases) {
    const reply = await site.api('POST', '/v1/subscriptions', json, { key });
    assert.equal(reply.status, status, JSON.stringify(json));
    assert.match(reply.json.detail, cause);
  }
  const sms = await site.api('POST', '/v1/subscriptions', {
    channel: 'sms',
    target: '+12025550123',
  });
  assert.match(sms.json.detail, /twilio_account/);
});

test('a self-made owner cannot subscribe', async () => {
  const made = await site.request('/v1/urls', {
    method: 'POST',
    json: { longUrl: 'https://example.com/' },
  });
  const reply = await site.api('POST', '/v1/subscriptions', webhook, { key: made.json.ownerKey });
  assert.equal(reply.status, 403);
});

test('an owner has at most 20, however they race', async () => {
  const key = await site.addKey('greedy');
  const statuses = [];
  await inParallel(24, 3, async () =>
    statuses.push((await site.api('POST', '/v1/subscriptions', webhook, { key })).status),
  );
  assert.deepEqual(statuses.sort(), [...Array(20).fill(201), ...Array(4).fill(409)]);
});

test('a subscription that is off gets nothing', async () => {
  const own = await httpReceiver();
  const owner = await subscriber(site, { ...webhook, target: own.url, active: false });
  await owner.create();
  assert.equal((await owner.api('POST', `${owner.path}/test`)).status, 409);
  await owner.api('PATCH', owner.path, { active: true });
  await owner.test();
  await notify(site);
  assert.deepEqual(
    own.events().map(({ type }) => type),
    ['test'],
  );
});

test('a private address is reached only if notify_allow lists it', async (t) => {
  const closed = await alertSite({ config: { notify_allow: [] } });
  t.after(() => closed.stop());
  const own = await httpReceiver();

  for (const channel of ['webhook', 'push']) {
    for (const host of ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '[::ffff:127.0.0.1]']) {
      const reply = await closed.api('POST', '/v1/subscriptions', {
        channel,
        target: `http://${host}:${own.port}/topic`,
      });
      assert.equal(reply.status, 400, host);
      assert.match(reply.json.detail, /notify_allow/);
    }
  }

  const target = `http://localhost:${own.port}/topic`;
  const owners = [
    await subscriber(closed, { channel: 'webhook', target }),
    await subscriber(closed, { channel: 'push', target }),
  ];
  for (const owner of owners) await owner.test();
  // A proxy would connect on our behalf, unchecked.
  await closed.terse(['notify'], { env: { http_proxy: own.url, no_proxy: '' } });
  for (const owner of owners) assert.match((await owner.deadLetters())[0].error, /notify_allow/);
  assert.equal(own.connections, 0);

  await closed.restart({ notify_allow: ['127.0.0.1'] });
  for (const owner of owners) await owner.api('POST', `${owner.path}/resend`);
  await notify(closed);
  assert.equal(own.received.length, 2);
});

test('a redirect is not followed', async () => {
  const elsewhere = await httpReceiver();
  const moved = await httpReceiver(() => ({ status: 307, headers: { location: elsewhere.url } }));
  const owner = await subscriber(site, { ...webhook, target: moved.url });
  await owner.test();
  await notify(site);
  assert.match((await owner.state()).lastError, /307.*not followed/);
  assert.equal(elsewhere.connections, 0);
});
