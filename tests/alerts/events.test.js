// What raises an event, seen through a webhook.
import assert from 'node:assert/strict';
import { hostname } from 'node:os';
import { after, test } from 'node:test';

import { Webhook } from 'standardwebhooks';

import { inParallel, sleep } from '../support/index.js';
import { alertSite, httpReceiver, notify, subscriber } from './support.js';

const site = await alertSite({ config: { keep_expired_days: 0 } });
after(() => site.stop());

const inDays = (days) => new Date(Date.now() + days * 864e5).toISOString();

/** Waits out the start of a period, if one is so near that it could fall within a test. */
async function clearOfBoundary(minutes, offsetMinutes = 0) {
  const period = minutes * 60_000;
  const left = period - ((Date.now() - offsetMinutes * 60_000) % period);
  if (left < 30_000) await sleep(left + 100);
}

/** `news()` gives the events that have come since it was last called, each verified. */
async function listener(fields, options) {
  const receiver = await httpReceiver();
  const owner = await subscriber(
    site,
    { channel: 'webhook', target: receiver.url, ...fields },
    options,
  );
  async function news(command) {
    await notify(site, command);
    const requests = receiver.received.splice(0);
    return requests.map(({ body, headers }) => new Webhook(owner.secret).verify(body, headers));
  }
  return { ...owner, receiver, news };
}

const summary = (events) => events.map(({ type, data }) => `${type} ${data.code}`).sort();

test("a link's life is told to its owner alone, and never its password", async () => {
  const [owner, other] = [await listener(), await listener()];
  const title = 'Zoë\'s "sale" \\ {a,b} 🎉';
  const link = await owner.create({ longUrl: 'https://example.com/a', title, password: 'hunter2' });
  const { clicks, ...fields } = link;
  const [created, ...more] = await owner.news();
  assert.deepEqual([created.type, created.data, more, clicks], ['link.created', fields, [], 0]);
  assert.ok(Math.abs(Date.parse(created.timestamp) - Date.now()) < 60_000);

  await owner.api('PATCH', `/v1/urls/${link.code}`, { longUrl: 'https://example.com/b' });
  const [changed] = await owner.news();
  assert.deepEqual(
    [changed.type, changed.data],
    ['link.changed', { ...fields, longUrl: 'https://example.com/b' }],
  );

  await owner.api('DELETE', `/v1/urls/${link.code}`);
  assert.deepEqual(summary(await owner.news()), [`link.deleted ${link.code}`]);
  assert.deepEqual(await other.news(), []);
});

test('only chosen events come, and none for a change that failed', async () => {
  const owner = await listener({ events: ['link.created'] });
  await owner.create({ longUrl: 'https://example.com/', customAlias: 'taken' });
  const again = await owner.api('POST', '/v1/urls', {
    longUrl: 'https://example.com/',
    customAlias: 'taken',
  });
  assert.equal(again.status, 409);
  await owner.api('DELETE', '/v1/urls/taken');
  assert.deepEqual(summary(await owner.news()), ['link.created taken']);
});

test('a link is not made if its event cannot be written', async (t) => {
  const owner = await listener();
  await site.sql(
    `ALTER TABLE deliveries ADD CONSTRAINT broken CHECK (subscription_id <> ${owner.id})`,
  );
  t.after(() => site.sql('ALTER TABLE deliveries DROP CONSTRAINT broken'));
  const reply = await owner.api('POST', '/v1/urls', {
    longUrl: 'https://example.com/',
    customAlias: 'atomic',
  });
  assert.equal(reply.status, 500);
  assert.equal((await site.visit('atomic')).status, 404);
});

test('an expiry is foretold once and told once, even if cron removes the link at once', async () => {
  const owner = await listener({ events: ['link.expiring', 'link.expired'] });
  const soon = await owner.create({ longUrl: 'https://example.com/', expiresAt: inDays(2.9) });
  await owner.create({ longUrl: 'https://example.com/', expiresAt: inDays(3.1) });
  await Promise.all([notify(site), notify(site), notify(site)]);
  assert.deepEqual(summary(await owner.news()), [`link.expiring ${soon.code}`]);

  await owner.api('PATCH', `/v1/urls/${soon.code}`, { expiresAt: inDays(1) });
  assert.deepEqual(summary(await owner.news()), [`link.expiring ${soon.code}`]);

  await site.sql(`UPDATE links SET expires_at = now() WHERE code = '${soon.code}'`);
  const expired = await owner.news('cron');
  assert.deepEqual(summary(expired), [`link.expired ${soon.code}`]);
  assert.equal(expired[0].data.longUrl, 'https://example.com/');
  assert.deepEqual(await owner.news('cron'), []);
});

test('the first click and each power of ten are told once', async () => {
  const owner = await listener({ events: ['link.milestone'] });
  const { code } = await owner.create();
  async function milestonesAfter(clicks) {
    await inParallel(clicks, 4, () => site.visit(code));
    return (await owner.news('cron')).map(({ data }) => data.milestone).sort();
  }
  await site.visit(code, { headers: { 'user-agent': 'curl/8.0' } });
  assert.deepEqual(await milestonesAfter(0), []);
  assert.deepEqual(await milestonesAfter(1), [1]);
  assert.deepEqual(await milestonesAfter(8), []);
  assert.deepEqual(await milestonesAfter(91), [10, 100]);
  assert.deepEqual(await milestonesAfter(1), []);
});

test('imported clicks count towards a milestone', async () => {
  const owner = await listener({ events: ['link.milestone'] });
  const { code } = await owner.create();
  await site.sql(`UPDATE links SET imported_clicks = 999 WHERE code = '${code}'`);
  await site.visit(code);
  assert.deepEqual(
    (await owner.news('cron')).map(({ data }) => data.milestone),
    [1000],
  );
});

test('a click limit and a block are told', async () => {
  const owner = await listener({ events: ['link.used_up', 'link.blocked'] });
  const limited = await owner.create({ longUrl: 'https://example.com/', maxClicks: 1 });
  const blocked = await owner.create('https://www.bad.example/');
  for (const method of ['GET', 'POST', 'GET']) await site.visit(limited.code, { method });
  await site.terse(['block', 'add', 'bad.example']);
  assert.deepEqual(summary(await owner.news('cron')), [
    `link.blocked ${blocked.code}`,
    `link.used_up ${limited.code}`,
  ]);
});

test('a report is told to the owner and the admins', async () => {
  const events = ['link.reported'];
  const [owner, admin, other] = [
    await listener({ events }),
    await listener({ events }, { admin: true }),
    await listener({ events }),
  ];
  const { code } = await owner.create();
  const reply = await site.request('/-/report', {
    method: 'POST',
    form: { code, reason: 'Phishing' },
  });
  assert.ok(reply.status < 400, reply.text);
  for (const told of [owner, admin]) {
    assert.deepEqual(
      (await told.news()).map(({ data }) => [data.code, data.reason]),
      [[code, 'Phishing']],
    );
  }
  assert.deepEqual(await other.news(), []);
});

test('an import is one event', async () => {
  const owner = await listener({}, { key: await site.addKey('importer') });
  const rows = [1, 2, 3].map((n) => `moved${n},https://example.com/${n}\n`).join('');
  const file = await site.writeFile('links.csv', `keyword,url\n${rows}`);
  await site.terse(['import', file, '--owner', 'importer', '--yes']);
  assert.deepEqual(
    (await owner.news()).map(({ type, data }) => [type, data]),
    [['links.imported', { count: 3 }]],
  );
});

test('a revoked owner is told nothing more', async () => {
  const owner = await listener({}, { key: await site.addKey('leaver') });
  await owner.create();
  await site.terse(['key', 'revoke', 'leaver']);
  assert.deepEqual(await owner.news(), []);
});

test("a digest covers the subscriber's own day or week, once", async () => {
  const timeZone = 'Asia/Kathmandu';
  await clearOfBoundary(15, 5); // Digests are due five minutes after a zone's midnight.
  const owner = await listener({ events: ['digest.daily', 'digest.weekly'], timeZone });
  const idle = await listener({ events: ['digest.daily'] });
  const links = [
    await owner.create(),
    await owner.create({ longUrl: 'https://example.com/', title: 'Top' }),
  ];
  const [ends] = await site.rows(`
    SELECT extract(epoch FROM date_trunc('day', local) AT TIME ZONE '${timeZone}')::bigint / 900 AS day,
           extract(epoch FROM date_trunc('week', local) AT TIME ZONE '${timeZone}')::bigint / 900 AS week,
           to_char(local - interval '1 day', 'YYYY-MM-DD') AS yesterday
      FROM (SELECT (now() - interval '5 minutes') AT TIME ZONE '${timeZone}' AS local) t`);
  const clicks = [
    [0, ends.day - 97, 1], // the last quarter of an hour before yesterday
    [0, ends.day - 96, 2],
    [1, ends.day - 1, 4],
    [1, ends.day, 8],
    [1, ends.week - 672, 16],
    [1, ends.week - 673, 32],
  ];
  for (const [index, quarter, count] of clicks) {
    for (const subject of ['fold, id', `'OWNER ' || owner_id, -owner_id`]) {
      await site.sql(`
        INSERT INTO click_batches (fold, link_id, clicks, tally)
        SELECT ${subject}, ${count}, E'${quarter}\\tp\\t${count}\\tcNP\\t${count}\\n'
          FROM links WHERE code = '${links[index].code}'`);
    }
  }
  assert.deepEqual(await owner.news(), [], 'none for the time before the subscription');

  await site.sql(
    `UPDATE subscriptions SET created_at = now() - interval '20 days' WHERE id IN (${owner.id}, ${idle.id})`,
  );
  const digests = Object.fromEntries((await owner.news()).map(({ type, data }) => [type, data]));
  const top = ({ code, shortUrl, title }, count) => ({ code, shortUrl, title, clicks: count });
  assert.deepEqual(digests['digest.daily'], {
    from: ends.yesterday,
    to: ends.yesterday,
    timeZone,
    clicks: 6,
    bots: 0,
    links: [top(links[1], 4), top(links[0], 2)],
    countries: [{ name: 'NP', clicks: 6 }],
    referrers: [],
  });
  const inWeek = clicks.filter(([, quarter]) => quarter >= ends.week - 672 && quarter < ends.week);
  assert.equal(
    digests['digest.weekly'].clicks,
    inWeek.reduce((sum, [, , count]) => sum + count, 0),
  );
  assert.deepEqual([await owner.news(), await idle.news()], [[], []]);
});

test('admins are told once that clicks are being lost', async (t) => {
  const full = await alertSite({ config: { spool_size: '1K' } });
  t.after(() => full.stop());
  const receiver = await httpReceiver();
  const admin = await subscriber(
    full,
    { channel: 'webhook', target: receiver.url, events: ['clicks.lost'] },
    { admin: true },
  );
  const { code } = await admin.create();
  await clearOfBoundary(60); // They are told once in each hour of the clock.
  for (let round = 0; round < 2; round++) {
    await inParallel(300, 8, () => full.visit(code));
    await full.terse(['cron']);
  }
  const [{ type, data }, ...more] = receiver.events();
  assert.deepEqual([type, data.host, data.count > 0, more], ['clicks.lost', hostname(), true, []]);
});
