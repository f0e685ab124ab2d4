// Retries, dead letters, and senders that overlap, die or lose the database.
import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';

import { Webhook } from 'standardwebhooks';

import { sleep, startPostgres, waitUntil } from '../support/index.js';
import { alertSite, follow, httpReceiver, never, notify, passTime, subscriber } from './support.js';

const site = await alertSite();
after(() => site.stop());
afterEach(() => site.sql('DELETE FROM subscriptions'));

async function webhook(answer, fields, on = site) {
  const receiver = await httpReceiver(answer);
  const owner = await subscriber(on, {
    channel: 'webhook',
    target: `${receiver.url}/private-path`,
    ...fields,
  });
  async function createMany(count) {
    const links = Array.from({ length: count }, () => ({ longUrl: 'https://example.com/' }));
    return (await owner.api('POST', '/v1/urls/batch', { links })).json.results.map(
      ({ code }) => code,
    );
  }
  return { ...owner, receiver, received: receiver.received, createMany };
}

function following(t, on = site) {
  const sender = follow(on);
  t.after(() => sender.stop());
  return sender;
}

const idsOf = (requests) => new Set(requests.map(({ headers }) => headers['webhook-id']));

test('retries back off under one id, and end in a dead letter that can be resent', async () => {
  const owner = await webhook(() => 500);
  const { code } = await owner.create();
  const delays = [];
  for (const attempts of [0, 4, 28, 29]) {
    await site.sql(`UPDATE deliveries SET attempts = ${attempts}, due_at = now()`);
    await notify(site);
    delays.push(
      Number(await site.sql('SELECT extract(epoch FROM due_at - failed_at) FROM deliveries')),
    );
  }
  assert.ok(delays[0] < 10 && delays[1] > 2 * delays[0] && delays[2] >= 6 * 3600, `${delays}`);

  const [letter] = await owner.deadLetters();
  assert.deepEqual(
    [letter.attempts, letter.error, letter.event.data.code],
    [30, 'The receiver answered 500', code],
  );
  owner.receiver.answer = () => 200;
  assert.equal((await owner.api('POST', `${owner.path}/resend`, { id: 'msg_0' })).status, 404);
  assert.deepEqual((await owner.api('POST', `${owner.path}/resend`, { id: letter.id })).json, {
    queued: 1,
  });
  await notify(site);
  assert.equal(owner.received.at(-1).status, 200);
  assert.deepEqual([idsOf(owner.received), await owner.deadLetters()], [new Set([letter.id]), []]);
});

test('Retry-After is kept, and a 429 rests the whole subscription', async () => {
  const date = new Date(Date.now() + 300_000).toUTCString();
  const limited = await webhook(() => ({ status: 429, headers: { 'retry-after': '300' } }));
  const away = await webhook(() => ({ status: 503, headers: { 'retry-after': date } }));
  for (const owner of [limited, away]) await owner.create();
  await notify(site);
  await limited.create();
  for (const owner of [limited, away]) owner.receiver.answer = () => 200;

  for (const [time, counts] of [
    ['4 minutes', [1, 1]],
    ['1 minute', [3, 2]],
  ]) {
    await passTime(site, time);
    await notify(site);
    assert.deepEqual([limited.received.length, away.received.length], counts);
  }
});

test('410 turns a webhook off, and a long reply is no failure', async () => {
  const gone = await webhook(() => 410);
  const chatty = await webhook(() => ({ status: 200, json: 'x'.repeat(1e6) }));
  for (const owner of [gone, chatty]) await owner.test();
  await notify(site);
  const states = [await gone.state(), await chatty.state()];
  assert.deepEqual(
    states.map(({ active, waiting, dead }) => [active, waiting, dead]),
    [
      [false, 0, 1],
      [true, 0, 0],
    ],
  );
});

test('dead letters come in pages, and old rows are pruned', async () => {
  const [owner, removed] = [await webhook(), await webhook()];
  await owner.createMany(60);
  await removed.create();
  await removed.api('DELETE', removed.path);
  await site.sql(`
    UPDATE deliveries SET due_at = NULL, failed_at = now() WHERE subscription_id = ${owner.id};
    INSERT INTO event_keys VALUES ('old', now() - interval '36 days'), ('new', now() - interval '31 days')`);
  const first = (await owner.api('GET', `${owner.path}/dead-letters`)).json;
  const second = (await owner.api('GET', `${owner.path}/dead-letters?cursor=${first.next}`)).json;
  assert.equal(new Set([...first.deadLetters, ...second.deadLetters].map(({ id }) => id)).size, 60);
  assert.equal(second.next, null);

  for (const [time, left] of [
    ['29 days', 60],
    ['1 day', 0],
  ]) {
    await passTime(site, time);
    await notify(site);
    assert.equal(Number(await site.sql('SELECT count(*) FROM deliveries')), left);
  }
  assert.deepEqual(await site.rows('SELECT key FROM event_keys'), [{ key: 'new' }]);
  assert.deepEqual(removed.received, []);
});

test('what waits for a subscription that is off, or a revoked owner, lasts 30 days', async () => {
  const key = await site.addKey('leaver');
  const target = `${(await httpReceiver()).url}/never-sent`;
  const off = await subscriber(site, { channel: 'push', target });
  const revoked = await subscriber(site, { channel: 'webhook', target }, { key });
  for (const owner of [off, revoked]) await owner.create();
  await off.api('PATCH', off.path, { active: false });
  await site.terse(['key', 'revoke', 'leaver']);

  for (const [time, left] of [
    ['29 days', '1|1'],
    ['1 day', '0|0'],
  ]) {
    await passTime(site, time);
    await notify(site);
    const counts = 'SELECT (SELECT count(*) FROM held_events), (SELECT count(*) FROM deliveries)';
    assert.equal(await site.sql(counts), left);
  }
});

test('overlapping senders send each message once', async () => {
  const owners = [await webhook(), await webhook()];
  for (const owner of owners) await owner.createMany(500);
  await Promise.all([notify(site), notify(site, 'cron'), notify(site)]);
  for (const { received } of owners)
    assert.deepEqual([received.length, idsOf(received).size], [500, 500]);
});

test('a silent receiver delays no other, and an urgent message passes a backlog', async (t) => {
  const [silent, slow, quick] = [
    await webhook(never),
    await webhook(() => sleep(200).then(() => 200)),
    await webhook(),
  ];
  await silent.createMany(100);
  await slow.createMany(1000);
  const sender = following(t);
  await waitUntil(() => silent.received.length > 0 && slow.received.length > 0);

  await quick.create();
  await slow.test();
  await waitUntil(
    () => quick.received.length > 0 && slow.receiver.events().some(({ type }) => type === 'test'),
  );
  assert.ok(slow.received.length < 800, `${slow.received.length} went first`);
  assert.equal((await silent.state()).lastError, null, 'its first requests are still open');

  await sender.stop();
  assert.deepEqual([sender.child.exitCode, sender.output()], [0, '']);
  assert.equal((await silent.state()).waiting, 100);
});

test('--follow retries, tells of clicks and outlives the database, and logs no secret', async (t) => {
  const postgres = await startPostgres();
  const fragile = await alertSite({ postgres, initArgs: [] });
  t.after(() => fragile.stop());
  const owner = await webhook(() => (owner.received.length === 1 ? 500 : 200), {}, fragile);
  const sender = following(t, fragile);
  const { code } = await owner.create();
  await fragile.visit(code);
  const arrived = (type) =>
    owner.received.some(({ status, body }) => status === 200 && JSON.parse(body).type === type);
  await waitUntil(() => arrived('link.created') && arrived('link.milestone'));

  await postgres.crash();
  await waitUntil(() => /sending alerts failed/.test(sender.output()));
  await postgres.start();
  await waitUntil(async () => (await owner.api('DELETE', `/v1/urls/${code}`)).status !== 503);
  await waitUntil(
    () => arrived('link.deleted') && /sending alerts works again/.test(sender.output()),
  );
  assert.doesNotMatch(sender.output() + fragile.log(), /whsec_|private-path/);
});

test('10,000 events all arrive, though a third of the tries fail and a sender is killed', async (t) => {
  let seed = 1;
  const fails = () => (seed = (seed * 48271) % 2147483647) % 3 === 0;
  const owner = await webhook(() => (fails() ? 503 : 200));
  const codes = [];
  while (codes.length < 10_000) codes.push(...(await owner.createMany(200)));

  const doomed = following(t);
  await waitUntil(() => owner.received.length > 4000, { timeout: 60_000 });
  await doomed.stop('SIGKILL');
  assert.ok((await owner.state()).waiting > 1000);

  await waitUntil(
    async () => {
      await passTime(site, '1 hour');
      await notify(site);
      return (await owner.state()).waiting === 0;
    },
    { timeout: 120_000 },
  );
  const verifier = new Webhook(owner.secret);
  const taken = owner.received.filter(({ status }) => status === 200);
  const told = new Set(taken.map(({ body, headers }) => verifier.verify(body, headers).data.code));
  assert.deepEqual([told.size, codes.filter((code) => !told.has(code))], [10_000, []]);
  assert.equal(idsOf(owner.received).size, 10_000);
  assert.ok(owner.received.length - taken.length > 4000);
});
