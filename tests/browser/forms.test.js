// What the pages do that needs no browser to see.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';

const site = await startSite({ config: { create_limit: 0 } });
const open = await startSite({ folder: '/go', tls: true, config: { public: true } });
after(() => Promise.all([site.stop(), open.stop()]));

const get = (path, options) => site.request(path, { key: site.adminKey, ...options });
const post = (path, form, options) => get(path, { form, ...options });
const linkNamed = async (code) => (await site.api('GET', `/v1/urls/${code}`)).json;
const codeMadeBy = (reply) => new URL(reply.location, site.url).searchParams.get('code');
const cookiesOf = (reply) => reply.headers['set-cookie'].map((line) => line.split(';')[0]);

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };
const unescape = (html) => html.replace(/&(\w+|#39);/g, (_, name) => ENTITIES[name]);
const hrefOf = (html, attribute) => unescape(RegExp(`${attribute} href="(.*?)"`).exec(html)[1]);

/** What a browser would send of a page's inputs if none were touched. */
function fieldsOf(html) {
  const inputs = html.match(/<input [^>]*>/g);
  const sent = inputs.filter((tag) => !tag.includes('"checkbox"') || tag.includes(' checked'));
  return Object.fromEntries(
    sent.map((tag) => [
      / name="(.*?)"/.exec(tag)[1],
      unescape(/ value="(.*?)"/.exec(tag)?.[1] ?? (tag.includes('"checkbox"') ? 'on' : '')),
    ]),
  );
}

/** A click with a referrer that no request could have left: the pages must not count on that. */
function storeReferrer(code, referrer) {
  const tally = [Math.floor(Date.now() / 900_000), 'p', 1, `r${referrer}`, 1].join('\t');
  return site.sql(`
    INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT fold, id, 1, $text$${tally}\n$text$ FROM links WHERE code = $text$${code}$text$`);
}

test('a private site asks for a key, and makes nothing without one', async () => {
  const home = await site.request('/');
  assert.equal(home.status, 200);
  assert.deepEqual(Object.keys(fieldsOf(home.text)), ['next', 'key']);
  const form = { longUrl: 'example.com', customAlias: 'keyless' };
  assert.equal((await site.request('/', { form })).status, 401);
  assert.equal((await site.visit('keyless')).status, 404);
});

test('every post is refused when it comes from another site', async () => {
  const paths = 'sign-in sign-out report edit delete reports disable blocklist unblock'.split(' ');
  const foreign = [
    { 'Sec-Fetch-Site': 'cross-site' },
    { 'Sec-Fetch-Site': 'same-site' },
    { Origin: 'https://other.example' },
    { Origin: 'null' },
  ];
  const form = { longUrl: 'example.com', key: site.adminKey };
  for (const path of ['/', ...paths.map((name) => `/-/${name}`)]) {
    for (const headers of foreign) {
      assert.equal((await post(path, form, { headers })).status, 403, path);
    }
  }
  for (const headers of [{}, { Origin: site.origin }, { 'Sec-Fetch-Site': 'same-origin' }]) {
    assert.equal((await post('/', form, { headers })).status, 303);
  }
});

test('the cookie is private, and belongs to one install', async () => {
  const signIn = (to) => to.request('/-/sign-in', { form: { key: to.adminKey } });
  const [plain, secure] = [await signIn(site), await signIn(open)];
  assert.match(plain.headers['set-cookie'][0], /; Path=\/;.*SameSite=Lax; HttpOnly$/);
  assert.match(secure.headers['set-cookie'][0], /; Path=\/go;.*SameSite=Lax; HttpOnly; Secure$/);
  const headers = { Cookie: `${cookiesOf(plain)[0]}; ${cookiesOf(secure)[0]}` };
  assert.equal((await site.request('/-/links', { headers })).status, 200);
  assert.equal((await open.request('/-/links', { headers })).status, 200);
});

test('signing in leads only to our own pages', async () => {
  const leadsTo = async (next) =>
    (await site.request('/-/sign-in', { form: { key: site.adminKey, next } })).location;
  assert.equal(await leadsTo('/-/links?q=a.b'), '/-/links?q=a.b');
  for (const next of ['https://x.example', '//x.example', '/\\x.example', '/abcd', '/-/../abcd']) {
    assert.equal(await leadsTo(next), '/', next);
  }
});

test('a form sent twice makes one link, and a changed one another', async () => {
  const form = { ...fieldsOf((await get('/')).text), longUrl: 'example.com/twice' };
  const codes = (await Promise.all([post('/', form), post('/', form)])).map(codeMadeBy);
  assert.equal(codes[0], codes[1]);
  assert.notEqual(codeMadeBy(await post('/', { ...form, longUrl: 'example.com/b' })), codes[0]);
});

test('times are read in the zone that the form names', async () => {
  const cases = [
    ['2099-01-15T12:00', 'America/New_York', '2099-01-15T17:00:00Z'],
    ['2099-07-15T12:00', 'America/New_York', '2099-07-15T16:00:00Z'],
    ['2099-07-15', 'Asia/Kolkata', '2099-07-15T18:29:59Z'],
    ['2099-07-15T12:00', 'CET', '2099-07-15T10:00:00Z'],
    ['2099-07-15', '', '2099-07-15T23:59:59Z'],
    ['2099-07-15T12:00+02:00', 'Asia/Tokyo', '2099-07-15T10:00:00Z'],
  ];
  for (const [expiresAt, tz, expected] of cases) {
    const reply = await post('/', { longUrl: 'example.com', expiresAt, tz });
    assert.equal((await linkNamed(codeMadeBy(reply))).expiresAt, expected);
  }
});

test('a refusal stands beside its field, and keeps what was typed', async () => {
  await site.create({ longUrl: 'example.com', customAlias: 'taken' });
  const good = { longUrl: 'example.com', expiresAt: '2099-01-01T00:00', password: 'p', tz: 'UTC' };
  const cases = [
    ['longUrl', 'javascript:alert("1")', 400],
    ['customAlias', 'TAKEN', 409],
    ['expiresAt', '2001-01-01T00:00', 400],
    ['expiresAt', '0001-01-01T00:00', 400],
    ['expiresAt', 'soon', 400],
    ['startsAt', '2100-01-01T00:00', 400],
    ['tz', 'Mars/Olympus', 400],
    ['maxClicks', '-1', 400],
  ];
  for (const [name, value, status] of cases) {
    const form = { ...good, [name]: value };
    const reply = await post('/', form);
    assert.equal(reply.status, status, name);
    assert.match(reply.text, RegExp(`class="error" id="${name}-note"`));
    const shown = fieldsOf(reply.text);
    assert.deepEqual({ ...shown, ...form }, shown);
  }
});

test('editing changes only what was touched', async () => {
  const link = await site.create({
    longUrl: 'https://example.com/a%20b?c=d&e',
    startsAt: '2098-10-26T00:30:17.25Z',
    expiresAt: '2099-01-01',
    tags: ['a b', 'c'],
    maxClicks: 5,
    password: 'secret',
    forwardQuery: true,
  });
  const path = `/-/edit?code=${link.code}`;
  const form = fieldsOf((await get(`${path}&tz=Europe/Berlin`)).text);
  assert.equal(form.expiresAt, '2099-01-02T00:59');
  await site.api('PATCH', `/v1/urls/${link.code}`, { title: 'Meanwhile' });
  assert.equal((await post(path, { ...form, tz: 'Asia/Tokyo', maxClicks: 6 })).status, 303);
  assert.deepEqual(await linkNamed(link.code), { ...link, title: 'Meanwhile', maxClicks: 6 });

  delete form.forwardQuery;
  await post(path, { ...form, tags: '', expiresAt: '', removePassword: 'on' });
  const { tags, expiresAt, hasPassword, forwardQuery } = await linkNamed(link.code);
  assert.deepEqual([tags, expiresAt, hasPassword, forwardQuery], [[], null, false, false]);
});

test("only a link's owner and admins reach its pages", async () => {
  const { code } = await site.create('example.com/not-yours');
  const key = await site.addKey('stranger');
  for (const name of ['link', 'link.csv', 'edit', 'delete', 'qr.svg', 'qr.png']) {
    assert.equal((await get(`/-/${name}?code=${code}`)).status, 200, name);
    assert.equal((await get(`/-/${name}?code=${code}`, { key })).status, 403, name);
    assert.equal((await get(`/-/${name}?code=${code}`, { key: null })).status, 401, name);
  }
  for (const name of ['edit', 'delete', 'disable', 'reports', 'blocklist', 'unblock']) {
    assert.equal((await post(`/-/${name}`, { code }, { key })).status, 403, name);
  }
  for (const path of ['/-/links', '/-/reports', `/?code=${code}`]) {
    assert.doesNotMatch((await get(path, { key })).text, /not-yours/);
  }
});

test('a guarded destination shows on no page of a visitor', async () => {
  for (const guard of [{ password: 'p' }, { maxClicks: 1 }, { startsAt: '2099-01-01' }]) {
    const { code } = await open.create({ longUrl: 'hidden.example', title: 'hidden.', ...guard });
    for (const path of [`/${code}`, `/${code}+`, `/-/report?code=${code}`, `/?code=${code}`]) {
      const reply = await open.request(path, { headers: { 'User-Agent': 'Slackbot' } });
      assert.doesNotMatch(reply.text + JSON.stringify(reply.headers), /hidden\./, path);
    }
  }
});

test('markup stays text on every page, whatever the code is spelled with', async () => {
  const markup = `"'><b>{{site.name}}`;
  const code = `a/b.c/日本 ${markup}`;
  const row = { code, longUrl: `https://example.com/#${markup}`, title: markup, tags: [markup] };
  const file = site.writeFile('odd.jsonl', JSON.stringify(row));
  await site.terse(['import', file, '--owner', 'admin', '--yes']);
  const query = new URLSearchParams({ code });
  await site.request(`/-/report?${query}`, { form: { reason: markup } });
  await site.visit(code);
  await storeReferrer(code, markup);

  const typed = encodeURIComponent(markup);
  const pages = ['link', 'edit', 'delete', 'report'].map((name) => `/-/${name}?${query}`);
  pages.push(`/?${query}`, `/${encodeURI(code)}+`, '/-/links', '/-/overview', '/-/reports');
  pages.push(
    `/-/links?q=${typed}&tag=${typed}`,
    `/?longUrl=${typed}`,
    `/-/blocklist?from=${typed}`,
  );
  for (const path of pages) {
    const { status, text } = await get(path);
    assert.equal(status, 200, path);
    assert.match(text, /&quot;&#39;&gt;&lt;b&gt;\{\{site\.name\}\}|%3Cb%3E/, path);
    assert.doesNotMatch(text, /<b>/, path);
  }
  const refused = await get(`/-/link?${query}&tz=${typed}&from=${typed}`);
  assert.equal(refused.status, 400);
  assert.doesNotMatch(refused.text, /<b>/);
});

test('the CSV has every day, and no cell that runs as a formula', async () => {
  const { code } = await site.create('example.com/csv');
  await site.visit(code, { headers: { Referer: 'https://=1+1/' } });
  await storeReferrer(code, '=2+2');
  const { text, headers } = await get(`/-/link.csv?code=${code}&days=7`);
  assert.match(headers['content-disposition'], /^attachment/);
  assert.equal(text.match(/^"day"/gm).length, 7);
  assert.deepEqual(text.match(/^"referrer".*/gm), [`"referrer","'=2+2",1`]);
});

test('lists come in pages that keep their filter', async () => {
  const links = Array.from({ length: 30 }, (_, i) => ({
    longUrl: `a.example/${i}`,
    tags: ['a&b'],
  }));
  await site.api('POST', '/v1/urls/batch', { links });
  const first = await get('/-/links?tag=a%26b');
  const second = await get(hrefOf(first.text, 'rel="next"'));
  const shown = (first.text + second.text).match(/a\.example\/\d+/g);
  assert.deepEqual([shown.length, new Set(shown).size], [30, 30]);
  assert.doesNotMatch(second.text, /rel="next"|example\.com/);

  const domain = Array.from({ length: 60 }, (_, i) => `D${i}.example`).join(' ');
  await post('/-/blocklist', { domain });
  const blocked = (await get('/-/blocklist')).text;
  const more = (await get(hrefOf(blocked, 'rel="next"'))).text;
  assert.equal(new Set((blocked + more).match(/Unblock d\d+/g)).size, 60);
});

test('a filled honeypot makes no link', async () => {
  const form = { longUrl: 'example.com', customAlias: 'robot', website: 'spam' };
  assert.equal(fieldsOf((await open.request('/')).text).website, '');
  assert.equal((await open.request('/', { form })).status, 400);
  assert.equal((await open.visit('robot')).status, 404);
});

test('reports are limited, and each verdict is carried out', async () => {
  const key = await site.addKey('spammer');
  const links = [];
  for (const name of 'abc') links.push(await site.create(`${name}.spam.example`, { key }));
  const report = ({ code }, reason = 'Spam') =>
    site.request('/-/report', { form: { code, reason }, from: '127.0.0.9' });
  const statuses = () =>
    Promise.all(links.map(async ({ code }) => (await site.visit(code)).status));
  async function judge({ code }, form) {
    const action = RegExp(`action="(/-/reports\\?link=\\d+&amp;code=${code})"`);
    const reply = await post(unescape(action.exec((await get('/-/reports')).text)[1]), form);
    assert.equal(reply.status, 303);
    assert.doesNotMatch((await get('/-/reports')).text, action);
  }

  assert.equal((await report(links[0], ' ')).status, 400);
  assert.equal((await report({ code: 'never-made' })).status, 404);
  for (let i = 0; i < 10; i++) assert.equal((await report(links[i % 3])).status, 303);
  const limited = await report(links[0]);
  assert.equal(limited.status, 429);
  assert.ok(limited.headers['retry-after'] > 0);
  assert.match((await get('/-/reports')).text, /Reported 4 times/);

  await judge(links[0], { verdict: 'dismiss' });
  await judge(links[1], { verdict: 'disable' });
  assert.deepEqual(await statuses(), [302, 410, 302]);
  await post('/-/disable', { code: links[1].code });
  assert.deepEqual(await statuses(), [302, 302, 302]);
  await site.terse(['key', 'add', 'spammer', '--yourls-signature', '1a2b3c4d5e']);
  const signed = () => site.request('/yourls-api.php?action=db-stats&signature=1a2b3c4d5e');
  assert.equal((await signed()).status, 200);
  await judge(links[2], { verdict: 'revoke', owner: 'spammer' });
  assert.deepEqual(await statuses(), [410, 410, 410]);
  assert.equal((await get('/-/links', { key })).status, 401);
  await site.addKey('spammer');
  assert.equal((await signed()).status, 403);
});

test('admins are told when cron has stopped', async () => {
  assert.match((await get('/-/links')).text, /Cron has not run yet/);
  assert.doesNotMatch((await get('/', { key: await site.addKey('plain') })).text, /Cron/);
  await site.terse(['cron']);
  assert.doesNotMatch((await get('/-/links')).text, /Cron/);
  await site.sql(`UPDATE cron_runs SET finished_at = now() - interval '2 hours'`);
  assert.match((await get('/-/links')).text, /Cron has stopped/);
});

test("static files and the operator's stylesheet are cached by content", async () => {
  const stylesheet = site.writeFile('own.css', ':root { --accent: red }');
  await site.restart({ stylesheet, site_name: 'Tom & Co' });
  const filesOfHome = async () => (await get('/')).text.match(/\/-\/static\/[^"]+/g);
  const files = await filesOfHome();
  assert.equal(files.length, 4);
  for (const path of files) assert.match((await get(path)).headers['cache-control'], /immutable/);

  const before = files.find((path) => path.endsWith('site.css'));
  site.writeFile('own.css', ':root { --accent: blue }');
  const now = (await filesOfHome()).find((path) => path.endsWith('site.css'));
  assert.match((await get(now)).text, /blue/);
  assert.equal((await get(before)).headers['cache-control'], 'no-cache');
  assert.match((await site.visit('never-made')).text, /Tom &amp; Co/);
  assert.equal((await get('/favicon.ico')).headers['content-type'], 'image/x-icon');
  assert.match((await get('/robots.txt')).text, /Disallow: \/-\//);
});
