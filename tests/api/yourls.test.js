// /yourls-api.php, as the clients that people already have would call it.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, test } from 'node:test';
import { promisify } from 'node:util';

import Yourls from 'yourls';

import { countStatuses } from '../http/expect.js';
import { inParallel, startSite } from '../support/index.js';

const site = await startSite({ config: { create_limit: 0 } });
after(() => site.stop());

const TOKEN = '1a2b3c4d5e';
const alice = await site.addKey('alice', '--yourls-signature', TOKEN);
const bob = await site.addKey('bob');
const host = site.url.replace('http://', '');

/** As alice, in JSON. A parameter that is null is left out. */
function call(parameters, options = {}, target = site) {
  const all = Object.entries({ signature: alice, format: 'json', ...parameters });
  const query = new URLSearchParams(all.filter(([, value]) => value !== null));
  // lighttpd refuses a control character in a URL, so those are posted.
  return /%[01]/.test(query)
    ? target.request('/yourls-api.php', { form: query, ...options })
    : target.request(`/yourls-api.php?${query}`, options);
}

const shorten = (url, more) => call({ action: 'shorturl', url, ...more });
const versionStatus = async (more, options) =>
  (await call({ action: 'version', ...more }, options)).status;

/** Clients depend on the order of the fields too. */
function assertAnswer(reply, status, fields) {
  assert.deepEqual(reply.json, fields);
  assert.equal(JSON.stringify(reply.json), JSON.stringify(fields));
  assert.equal(reply.status, status);
}

function assertFailure(reply, status, code, message) {
  assert.match(reply.json.message, message);
  assertAnswer(reply, status, {
    status: 'fail',
    code,
    message: reply.json.message,
    errorCode: `${status}`,
    statusCode: `${status}`,
  });
}

test('shorturl makes a link like any other, which expand and url-stats then show', async () => {
  const url = `https://example.com/${'long/'.repeat(10)}?a=1&b=%2f`;
  const title = 'A <b>title</b>';
  const made = await shorten(url, { keyword: 'first', title: ' A\n\x01 <b>title</b> ' });
  const link = (await site.api('GET', '/v1/urls/first', undefined, { key: alice })).json;
  const date = link.createdAt.slice(0, 19).replace('T', ' ');
  const shorturl = link.shortUrl;
  assertAnswer(made, 200, {
    status: 'success',
    code: '',
    message: `${url.slice(0, 55)}[...] added to database`,
    errorCode: '',
    statusCode: '200',
    url: { keyword: 'first', url, title, date, ip: '' },
    title,
    shorturl,
  });
  assert.equal((await site.visit('first')).location, url);

  for (const name of ['first', 'FIRST', shorturl, `https://${host}/first`]) {
    assertAnswer(await call({ action: 'expand', shorturl: name }), 200, {
      keyword: 'first',
      shorturl,
      longurl: url,
      title,
      message: 'success',
      statusCode: '200',
    });
  }
  assertAnswer(await call({ action: 'url-stats', shorturl }), 200, {
    statusCode: '200',
    message: 'success',
    link: { shorturl, url, title, timestamp: date, ip: '', clicks: 1 },
  });
});

test('a URL sent again gets the same owner’s plain link back', async () => {
  const url = 'https://example.com/again';
  for (const option of [{ password: 'p' }, { maxClicks: 1 }, { expiresAt: '2099-01-01' }]) {
    await site.create({ longUrl: url, ...option }, { key: alice });
  }
  const first = (await shorten(url)).json;
  assert.equal(first.status, 'success');
  assertAnswer(await shorten(' example.com/again'), 200, {
    ...first,
    status: 'fail',
    code: 'error:url',
    message: `${url} already exists in database (short URL: ${host}/${first.url.keyword})`,
    url: { ...first.url, clicks: 0 },
  });
  assert.equal((await shorten(url, { signature: bob })).json.status, 'success');
  assert.equal((await shorten(url, { keyword: 'again' })).json.url.keyword, 'again');
  assert.equal((await shorten(url)).json.shorturl, first.shorturl);

  await site.api('DELETE', `/v1/urls/${first.url.keyword}`);
  assert.equal((await shorten(url)).json.url.keyword, 'again');
});

test('refusals have YOURLS’s codes', async () => {
  const taken = await site.create({ longUrl: 'https://example.com/', customAlias: 'taken' });
  await shorten('https://bad.example/');
  await site.terse(['block', 'add', 'bad.example']);
  for (const [url, keyword, code, message] of [
    [null, null, 'error:nourl', /^Missing or malformed URL$/],
    ['javascript:1', null, 'error:nourl', /^Missing or malformed URL.*http/],
    ['https://example.com/\0', null, 'error:nourl', /NUL/],
    ['https://bad.example/', null, 'error:nourl', /bad\.example/],
    [taken.shortUrl, null, 'error:noloop', /^URL is a short URL$/],
    ['example.com', 'Taken', 'error:keyword', /^Short URL Taken already exists in database or/],
    ['example.com', 'a b c', 'error:keyword', /letters/],
  ]) {
    assertFailure(await shorten(url, { keyword }), 400, code, message);
  }

  const message = 'Error: short URL not found';
  assertAnswer(await call({ action: 'expand', shorturl: 'none' }), 404, {
    keyword: 'none',
    message,
    errorCode: '404',
  });
  assertAnswer(await call({ action: 'url-stats' }), 404, { statusCode: '404', message });
  assertAnswer(await call({}), 400, {
    errorCode: '400',
    message: 'Unknown or missing "action" parameter',
  });
  assertAnswer(await call({ signature: null }), 403, {
    message: 'Please log in',
    errorCode: '403',
    callback: '',
  });
});

test('a guarded destination shows to its owner alone', async () => {
  const longUrl = 'https://example.com/secret';
  for (const option of [{ password: 'p' }, { maxClicks: 1 }, { startsAt: '2099-01-01' }]) {
    const { code: shorturl } = await site.create({ longUrl, ...option }, { key: alice });
    assert.equal((await call({ action: 'expand', shorturl })).json.longurl, longUrl);
    for (const [action, status] of Object.entries({ expand: 404, 'url-stats': 403, stats: 200 })) {
      const reply = await call({ action, shorturl, limit: 100, signature: bob });
      assert.equal(reply.status, status);
      assert.doesNotMatch(reply.text, /secret/);
    }
  }
});

test('stats ranks an owner’s links, before and after a rollup', async () => {
  const signature = await site.addKey('ranked');
  for (const [keyword, clicks] of Object.entries({ some: 1, most: 2, least: 0 })) {
    await shorten('example.com', { keyword, signature });
    for (let i = 0; i < clicks; i++) await site.visit(keyword);
  }
  const stats = async (more) => (await call({ action: 'stats', signature, ...more })).json;
  const order = async (more) =>
    Object.values((await stats({ limit: 9, ...more })).links).map((link) => basename(link));
  const basename = (link) => `${link.shorturl.split('/').pop()} ${link.clicks}`;
  const totals = { total_links: 3, total_clicks: 3 };

  assert.deepEqual(await order(), ['most 2', 'some 1', 'least 0']);
  await site.terse(['rollup']);
  assert.deepEqual(await order({ filter: 'bottom' }), ['least 0', 'some 1', 'most 2']);
  assert.deepEqual(await order({ filter: 'last' }), ['least 0', 'most 2', 'some 1']);
  assert.deepEqual(await order({ limit: 1, start: 1 }), ['some 1']);
  assert.equal((await order({ filter: 'rand' })).length, 3);
  assert.deepEqual(Object.keys((await stats({ limit: 2 })).links), ['link_1', 'link_2']);
  assert.deepEqual(await stats(), { stats: totals, statusCode: '200', message: 'success' });
  assert.deepEqual((await stats({ action: 'db-stats' }))['db-stats'], totals);
  assert.ok((await stats({ signature: site.adminKey })).stats.total_links > 3);
});

test('the four formats', async () => {
  const url = 'https://example.com/?a&b';
  await shorten(url, { keyword: 'formats', title: 'é🎉<' });
  const expand = { action: 'expand', shorturl: 'formats' };
  const version = { action: 'version' };
  const xml = '<?xml version="1.0" encoding="UTF-8"?>\n<root>';
  for (const [parameters, type, text] of [
    [{ ...version, db: 1 }, 'application/json', '{"version":"1.10.4","db_version":"507"}'],
    [{ ...version, format: null }, 'application/xml', `${xml}<version>1.10.4</version></root>`],
    [
      { ...version, format: 'xml', callback: '<\u0001' },
      'application/xml',
      `${xml}<version>1.10.4</version><callback>&lt;\ufffd</callback></root>`,
    ],
    [
      { ...version, format: 'jsonp', callback: '$.a_1' },
      '(application|text)/javascript', // lighttpd renames it
      '$.a_1({"version":"1.10.4","callback":"$.a_1"})',
    ],
    [
      { ...version, format: 'jsonp', jsonp: 'alert(1)' },
      'application/json',
      '{"errorCode":"400","error":"Invalid callback parameter"}',
    ],
    [{ ...expand, format: 'simple' }, 'text/plain', url],
    [{ ...expand, format: 'other', shorturl: 'none' }, 'text/plain', 'not found'],
    [{ action: 'shorturl', format: 'simple' }, 'text/plain', ''],
    [
      { action: 'stats', format: 'simple' },
      'text/plain',
      'Need either XML or JSON format for stats',
    ],
  ]) {
    const reply = await call(parameters);
    assert.equal(reply.text, text);
    assert.match(reply.headers['content-type'], new RegExp(`^${type}; charset=utf-8$`));
  }
  assert.ok((await call(expand)).text.includes(String.raw`\/?a&b","title":"\u00e9\ud83c\udf89<"`));
  assert.match(
    (await call({ ...expand, action: 'url-stats', format: 'xml' })).text,
    /<link><shorturl>.*<url>https:\/\/example.com\/\?a&amp;b<\/url><title>é🎉&lt;<\/title>/,
  );
});

test('an adopted token signs, plainly or with the time, and only here', async () => {
  const now = Math.floor(Date.now() / 1000);
  const digest = (hash, text) => createHash(hash).update(text).digest('hex');
  assert.equal(await versionStatus({ signature: TOKEN }), 200);
  for (const hash of [null, 'md5', 'sha256', 'sha384', 'sha512']) {
    for (const text of [now + TOKEN, TOKEN + now]) {
      const signature = digest(hash ?? 'md5', text);
      assert.equal(await versionStatus({ signature, hash, timestamp: now }), 200);
      assert.equal(await versionStatus({ signature, hash, timestamp: now + 1 }), 403);
    }
  }
  for (const [age, status] of [
    [43_000, 200],
    [43_200, 403],
    [-43_400, 403],
  ]) {
    const timestamp = now - age;
    const signature = digest('md5', timestamp + TOKEN);
    assert.equal(await versionStatus({ signature, timestamp }), status);
  }
  assert.equal(await versionStatus({ signature: TOKEN, timestamp: now }), 403);
  const timestamp = `${now}.25`;
  assert.equal(
    await versionStatus({ signature: digest('md5', timestamp + TOKEN), timestamp }),
    200,
  );

  const likeAKey = 'f'.repeat(32);
  await site.addKey('long', '--yourls-signature', likeAKey);
  assert.equal(await versionStatus({ signature: likeAKey }), 200);
  assert.equal((await site.api('GET', '/v1/urls', undefined, { key: likeAKey })).status, 401);
});

test('a name and its key stand in for a user and password', async () => {
  const login = { signature: null, action: 'version', username: 'alice' };
  assert.equal((await call({ ...login, password: alice })).status, 200);
  assert.equal(
    (await call({ ...login, password: bob })).json.message,
    'Invalid username or password',
  );
});

test('wrong tokens are limited, and right ones are not', async () => {
  const from = '127.0.0.7';
  const many = (signature) =>
    inParallel(40, 8, () => call({ action: 'version', signature }, { from }));
  assert.deepEqual(countStatuses(await many(TOKEN)), { 200: 40 });
  assert.deepEqual(countStatuses(await many('0000000000')), { 403: 30, 429: 10 });

  const refused = await call({ action: 'version', signature: TOKEN }, { from });
  assert.equal(refused.status, 429);
  assert.ok(refused.headers['retry-after'] > 0);
  assert.equal(await versionStatus({}, { from }), 200);
  assert.equal(await versionStatus({ signature: TOKEN }), 200);
});

test('a body that is no form is overlooked when the query has the action', async () => {
  assert.equal(await versionStatus({}, { json: {} }), 200);
  const lost = await site.request('/yourls-api.php', { json: { action: 'version' } });
  assert.match(lost.text, /Content-Type/);
});

test('a title that is not UTF-8 is refused in the format that was asked for', async () => {
  const reply = await site.request('/yourls-api.php?action=shorturl&title=caf%E9&format=json');
  assertFailure(reply, 400, 'error:request', /"title" is not valid UTF-8/);
});

test('ShareX’s multipart POST', async () => {
  const fields = { signature: TOKEN, action: 'shorturl', url: 'example.com/é', format: 'simple' };
  const post = async () => {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
    const reply = await fetch(`${site.url}/yourls-api.php`, { method: 'POST', body });
    assert.equal(reply.status, 200);
    return reply.text();
  };
  const shortUrl = await post();
  const { location } = await site.request(shortUrl.slice(site.url.length));
  assert.equal(location, 'https://example.com/%C3%A9');
  assert.equal(await post(), shortUrl);
});

test('the npm client', async () => {
  const client = new Yourls(site.url, TOKEN);
  // It cannot write a URL with a port.
  client._generateNiceUrl = (query) => `${site.url}/yourls-api.php?${new URLSearchParams(query)}`;
  const ask = (method, ...args) => promisify(client[method]).call(client, ...args);

  const { shorturl } = await ask('shorten', 'https://example.com/npm');
  assert.equal((await ask('expand', shorturl)).longurl, 'https://example.com/npm');
  assert.equal((await ask('vanity', 'example.com', 'vanity')).shorturl, `${site.url}/vanity`);
  assert.equal((await ask('urlstats', 'vanity')).link.clicks, 0);
  assert.ok((await ask('dbstats'))['db-stats'].total_links >= 2);
});

test('a public site in a folder needs no signature, and limits new links', async (context) => {
  const open = await startSite({ folder: '/go', config: { public: true, create_limit: 1 } });
  context.after(() => open.stop());
  const ask = (more) => call({ signature: null, url: 'example.com', ...more }, {}, open);

  const { shorturl, ownerKey } = (await ask({ action: 'shorturl' })).json;
  assert.equal((await ask({ action: 'expand', shorturl })).json.longurl, 'https://example.com');
  assert.equal((await ask({ action: 'url-stats', shorturl })).status, 403);
  assert.equal((await ask({ action: 'url-stats', shorturl, signature: ownerKey })).status, 200);
  assertFailure(await ask({ action: 'shorturl' }), 429, 'error:flood', /links/);
});
