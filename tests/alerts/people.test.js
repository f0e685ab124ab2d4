// Email, push and SMS, and the limits that spare people.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';

import { request, temporaryDirectory } from '../support/index.js';
import {
  alertSite,
  mailReceiver,
  notify,
  ntfyReceiver,
  parseMail,
  passTime,
  subscriber,
  twilioError,
  twilioReceiver,
} from './support.js';

const login = { user: 'mailer', password: 'p@ss:word' };
const account = { account: 'AC0123456789abcdef', token: 'twilio-token' };
const smtp = await mailReceiver(login);
const twilio = await twilioReceiver(account);
const site = await alertSite({
  config: {
    mail_from: 'Short links <links@example.org>',
    smtp_url: smtp.url,
    smtp_user: login.user,
    smtp_password: login.password,
    twilio_api: twilio.url,
    twilio_account: account.account,
    twilio_token: account.token,
    twilio_from: '+12025550100',
  },
});
after(() => site.stop());

const byEmail = (target, fields) => subscriber(site, { channel: 'email', target, ...fields });

async function byPush(fields, options) {
  const ntfy = await ntfyReceiver(options);
  const owner = await subscriber(site, { channel: 'push', target: `${ntfy.url}/links`, ...fields });
  async function titles() {
    await notify(site);
    return ntfy.received.splice(0).map(({ headers }) => headers.title);
  }
  return { ...owner, ntfy, titles };
}

test('an email keeps what people typed in its body', async () => {
  const owner = await byEmail('ann@example.com');
  const { code, shortUrl } = await owner.create(
    `https://example.com/?a=1&b=%20${'x'.repeat(2000)}`,
  );
  const title = 'Größe =?utf-8?q?x?= 🎉';
  // The API refuses line breaks; a row can still come to hold one.
  await site.sql(
    `UPDATE links SET title = E'${title}\\r\\nBcc: bob@example.com\\r\\n.\\r\\nEnd' WHERE code = '${code}'`,
  );
  await owner.api('PATCH', `/v1/urls/${code}`, { tags: ['a'] });
  await notify(site);

  const [created, changed] = smtp.to('ann@example.com');
  assert.equal(created.headers.subject, `Link created: ${shortUrl}`);
  assert.match(created.text, /Leads to: https:\/\/example.com\/\?a=1&b=%20x+\.\.\.\n/);
  assert.deepEqual(
    [changed.sender, changed.recipients],
    ['links@example.org', ['ann@example.com']],
  );
  assert.equal(changed.headers.from, 'Short links <links@example.org>');
  assert.equal(changed.headers.bcc, undefined);
  assert.ok(Math.abs(Date.parse(changed.headers.date) - Date.now()) < 60_000);
  assert.ok(changed.text.includes(`Title: ${title}  Bcc: bob@example.com  .  End\n`), changed.text);
});

test('one click unsubscribes, and merely opening the link does not', async () => {
  const owner = await byEmail('bob@example.com');
  await owner.test();
  await notify(site);
  const [{ headers, text }] = smtp.to('bob@example.com');
  const url = headers['list-unsubscribe'].slice(1, -1);
  assert.equal(headers['list-unsubscribe-post'], 'List-Unsubscribe=One-Click');
  assert.ok(text.includes(url));

  const click = { method: 'POST', form: { 'List-Unsubscribe': 'One-Click' } };
  assert.match((await request(url)).text, /bob@example\.com/);
  await request(`${url}x`, click);
  assert.equal((await owner.state()).active, true);

  await owner.create();
  assert.equal((await request(url, click)).status, 200);
  assert.equal((await owner.api('GET', owner.path)).status, 404);
  await notify(site);
  assert.equal(smtp.to('bob@example.com').length, 1);
});

test("a mail server's 4xx is tried again, and its 5xx is final", async () => {
  Object.assign(smtp.refusals, { 'busy@example.com': 451, 'gone@example.com': 550 });
  const [busy, gone] = [await byEmail('busy@example.com'), await byEmail('gone@example.com')];
  for (const owner of [busy, gone]) await owner.test();
  await notify(site);
  assert.match((await gone.deadLetters())[0].error, /550/);
  assert.match((await busy.state()).lastError, /451/);

  delete smtp.refusals['busy@example.com'];
  await passTime(site, '10 seconds');
  await notify(site);
  assert.equal(smtp.to('busy@example.com').length, 1);
});

test('without smtp_url, mail goes to sendmail', async (t) => {
  const dir = temporaryDirectory();
  const sendmail = `${dir}/sendmail`;
  const local = await alertSite({ config: { sendmail, base_url: 'https://sho.example' } });
  t.after(() => local.stop());
  const owner = await subscriber(local, { channel: 'email', target: 'ann@example.com' });
  async function tryWith(status) {
    writeFileSync(
      sendmail,
      `#!/bin/sh\necho "$@" >${dir}/arguments\ntee ${dir}/message\nexit ${status}\n`,
    );
    chmodSync(sendmail, 0o755);
    await passTime(local, '1 minute');
    await notify(local);
    return parseMail(readFileSync(`${dir}/message`, 'utf8'));
  }
  await owner.test();
  await notify(local);
  assert.match((await owner.state()).lastError, /Cannot run sendmail/);

  const [deferred, sent] = [await tryWith(75), await tryWith(0)];
  assert.equal(
    readFileSync(`${dir}/arguments`, 'utf8'),
    '-i -f terse@sho.example -- ann@example.com\n',
  );
  assert.equal(sent.headers.subject, 'Test alert');
  assert.equal(sent.headers['message-id'], deferred.headers['message-id']);
  const { waiting, dead, lastError } = await owner.state();
  assert.deepEqual([waiting, dead, lastError], [0, 0, null]);
});

test('a push carries its priority and token, which stays with its topic', async () => {
  const owner = await byPush({ token: 'tk_secret' }, { token: 'tk_secret' });
  const { shortUrl } = await owner.create({ longUrl: 'https://bad.example/', title: 'Zoë' });
  await site.terse(['block', 'add', 'bad.example']);
  await notify(site);
  assert.deepEqual(
    owner.ntfy.received.map(({ status, headers, body }) => [
      status,
      headers.priority,
      headers.title,
      body,
    ]),
    [
      [200, '5', `Link blocked: ${shortUrl}`, `${shortUrl}\nTitle: Zoë\n`],
      [
        200,
        '3',
        `Link created: ${shortUrl}`,
        `${shortUrl}\nTitle: Zoë\nLeads to: https://bad.example/\n`,
      ],
    ],
  );
  await owner.api('PATCH', owner.path, { target: `${owner.ntfy.url}/other` });
  await owner.test();
  await notify(site);
  assert.match((await owner.deadLetters())[0].error, /403/);
});

test('an SMS goes by Twilio, which can ask for a rest or an end', async () => {
  const admin = await subscriber(
    site,
    { channel: 'sms', target: '+1 (202) 555-0123' },
    { admin: true },
  );
  const { shortUrl } = await admin.create({
    longUrl: 'https://example.com/?a=1&b=2',
    title: '€'.repeat(500),
  });
  await notify(site);
  const form = new URLSearchParams(twilio.received[0].body);
  assert.deepEqual(
    [twilio.received[0].status, form.get('To'), form.get('From')],
    [201, '+12025550123', '+12025550100'],
  );
  assert.match(form.get('Body'), new RegExp(`^Link created\n${shortUrl}\nTitle: €+\\.\\.\\.$`));

  twilio.answer = () => twilioError(429, 20429);
  await admin.test();
  await notify(site);
  assert.deepEqual(await admin.deadLetters(), []);

  twilio.answer = () => twilioError(400, 21610);
  await passTime(site, '10 seconds');
  await notify(site);
  assert.match((await admin.state()).stoppedBecause, /21610/);
  const refused = await admin.api('POST', '/v1/subscriptions', {
    channel: 'sms',
    target: '020 7946 0000',
  });
  assert.equal(refused.status, 400);
});

test('one message of a kind goes in 60 s, and the rest are folded into the next', async () => {
  const owner = await byPush();
  const first = await owner.create();
  assert.deepEqual(await owner.titles(), [`Link created: ${first.shortUrl}`]);

  const links = Array.from({ length: 300 }, () => ({ longUrl: 'https://example.com/' }));
  const { results } = (await owner.api('POST', '/v1/urls/batch', { links })).json;
  await owner.api('DELETE', `/v1/urls/${first.code}`);
  await passTime(site, '45 seconds');
  assert.deepEqual(await owner.titles(), [`Link deleted: ${first.shortUrl}`]);

  await passTime(site, '15 seconds');
  await notify(site);
  const [{ status, headers, body }, ...more] = owner.ntfy.received;
  assert.deepEqual([status, headers.title, more], [200, 'Link created (300 events)', []]);
  const listed = results.filter(({ shortUrl }) => body.includes(shortUrl)).length;
  assert.ok(listed > 20 && body.endsWith(`And ${300 - listed} more.\n`), body);
});

test("quiet hours, in the owner's zone, hold back all but the urgent", async () => {
  const timeZone = 'Asia/Kathmandu'; // Off the hour, and its clocks never change.
  const clock = (hours) =>
    new Date(Date.now() + hours * 36e5).toLocaleTimeString('en-GB', { timeZone }).slice(0, 5);
  // Either a range or its opposite spans midnight.
  for (const [from, to] of [
    [-1, 1],
    [2, 1],
  ]) {
    const owner = await byPush({ timeZone, quietHours: { from: clock(from), to: clock(to) } });
    const { shortUrl } = await owner.create();
    await owner.test();
    assert.deepEqual(await owner.titles(), ['Test alert']);

    await owner.api('PATCH', owner.path, { quietHours: { from: clock(to), to: clock(from) } });
    assert.deepEqual(await owner.titles(), [`Link created: ${shortUrl}`]);
  }
});

test('three low-priority messages go in 24 hours', async () => {
  const owner = await byPush();
  const data = {
    from: '2027-01-01',
    to: '2027-01-01',
    timeZone: 'UTC',
    clicks: 7,
    links: [{ shortUrl: 'https://sho.example/a', title: 'Sale', clicks: 7 }],
    countries: [],
    referrers: [],
  };
  const counts = [];
  for (let i = 0; i < 4; i++) {
    await site.sql(`
      INSERT INTO held_events (subscription_id, kind, priority, message_id, body)
      VALUES (${owner.id}, 'digest.daily', 2, 'msg_${i}', '${JSON.stringify({ data })}')`);
    await passTime(site, '7 hours');
    counts.push((await owner.titles()).length);
  }
  assert.deepEqual(counts, [1, 1, 1, 0]);
  await passTime(site, '3 hours');
  await notify(site);
  assert.equal(
    owner.ntfy.received[0].body,
    'Clicks on 2027-01-01 (UTC): 7\n\nTop links\n7  https://sho.example/a  Sale\n',
  );
});
