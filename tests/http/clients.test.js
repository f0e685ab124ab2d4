// Public mode, limits, and who counts as one client.
import assert from 'node:assert/strict';

import { inParallel } from '../support/index.js';
import { assertProblem, assertRedirect, countStatuses, DESTINATION, postForm } from './expect.js';
import { onEverySetup } from './setups.js';

const LIMIT = 3;
const CONFIG = {
  public: true,
  create_limit: LIMIT,
  trusted_proxies: ['127.0.0.1', '198.51.100.0/24'],
};

function create(site, options) {
  return site.request('/v1/urls', { json: { longUrl: DESTINATION }, ...options });
}

/** As the trusted proxy at 127.0.0.1 would pass it on. */
function forwarded(address, headers) {
  return { headers: { 'X-Forwarded-For': address, ...headers } };
}

async function assertLimitedTogether(site, optionsOf) {
  const replies = await inParallel(LIMIT + 2, 1, (i) => create(site, optionsOf(i)));
  assert.deepEqual(countStatuses(replies), { 201: LIMIT, 429: 2 });
}

onEverySetup('clients and limits', CONFIG, (test) => {
  test('a create without a key makes an owner, who may do less than others', async (site) => {
    const from = '127.0.0.2';
    const { code, ownerKey: key } = (await create(site, { from })).json;
    assert.match(key, /^[\w-]{32,}$/);
    assertRedirect(await site.visit(code));
    assert.equal((await site.create(DESTINATION, { key, from })).ownerKey, undefined);

    const path = `/v1/urls/${code}`;
    assertProblem(await site.api('PATCH', path, { longUrl: 'https://example.org/' }, { key }), 403);
    assert.equal((await site.api('PATCH', path, { title: 'Mine' }, { key })).json.title, 'Mine');
    const subscription = {
      channel: 'webhook',
      target: 'https://hooks.example/',
      events: ['link.created'],
    };
    assertProblem(await site.api('POST', '/v1/subscriptions', subscription, { key }), 403);
    assert.equal((await site.api('DELETE', path, undefined, { key })).status, 204);
    assertProblem(await create(site, { key: 'k'.repeat(40), from }), 401);
  });

  test('a key that is sent wrongly is not taken for no key', async (site) => {
    const send = (Authorization) =>
      create(site, { from: '127.0.0.21', headers: { Authorization } });
    for (const header of [site.adminKey, `Token ${site.adminKey}`, 'Bearer'])
      assertProblem(await send(header), 401, /Bearer KEY/);
    assert.equal((await send('Basic YTpi')).status, 201);
  });

  test('anyone’s destination may not be a private address', async (site) => {
    for (const host of [
      'localhost',
      '127.1',
      '0x7f000001',
      '10.0.0.1',
      '[::1]',
      '[::ffff:192.168.0.1]',
    ]) {
      const json = { longUrl: `http://${host}/` };
      assertProblem(await create(site, { json, from: '127.0.0.3' }), 400, /private|local|loopback/);
    }
  });

  test('the form signs a visitor in with a cookie for this site alone', async (site) => {
    const from = '127.0.0.4';
    const form = { longUrl: DESTINATION, customAlias: 'from-the-form', expiresAt: '' };
    const reply = await postForm(site, '/', form, { from });
    assert.ok(reply.status < 400, reply.text);
    assertRedirect(await site.visit('from-the-form'));
    for (const cookie of reply.headers['set-cookie']) {
      assert.match(cookie, /; HttpOnly/i);
      assert.match(cookie, /; SameSite=(Lax|Strict)/i);
      assert.match(cookie, new RegExp(`; Path=${site.folder}(/|;|$)`, 'i'));
      assert.equal(/; Secure/i.test(cookie), site.url.startsWith('https:'));
    }

    const Cookie = reply.headers['set-cookie'].map((cookie) => cookie.split(';')[0]).join('; ');
    const next = new URL(reply.location, `${site.url}/`).href;
    assert.ok(next.startsWith(`${site.url}/`), next);
    const result = await site.request(next.slice(site.url.length), { headers: { Cookie } });
    assert.ok(result.text.includes(`${site.url}/from-the-form`));

    const forged = { longUrl: DESTINATION, customAlias: 'cross-site' };
    for (const fetchSite of ['cross-site', null]) {
      const headers = { Cookie, Origin: 'https://other.example', 'Sec-Fetch-Site': fetchSite };
      assert.equal((await postForm(site, '/', forged, { from, headers })).status, 403);
    }
    assert.equal((await site.visit('cross-site')).status, 404);
  });

  test('an owner’s limit is exact across processes, and outlasts them', async (site) => {
    const key = await site.addKey('busy');
    const replies = await inParallel(10, 5, (i) => create(site, { key, from: `127.0.1.${i + 1}` }));
    assert.deepEqual(countStatuses(replies), { 201: LIMIT, 429: 10 - LIMIT });

    await site.restart();
    const refused = await create(site, { key });
    assertProblem(refused, 429);
    assert.match(refused.headers['retry-after'], /^([1-9]|[1-5]\d|60)$/);
  });

  test('a batch counts each link, and an admin has no limit', async (site) => {
    const links = Array(LIMIT + 2).fill({ longUrl: DESTINATION });
    const key = await site.addKey('batcher');
    const made = async (options) => {
      const { results } = (await site.api('POST', '/v1/urls/batch', { links }, options)).json;
      return results.map((result) => result.status ?? 201);
    };
    assert.deepEqual(await made({ key }), [...Array(LIMIT).fill(201), 429, 429]);
    assert.deepEqual(await made({}), Array(LIMIT + 2).fill(201));
  });

  test('fresh keys do not get round the limit of an address', async (site) => {
    const from = '127.0.0.5';
    const keys = await inParallel(
      LIMIT,
      1,
      async () => (await create(site, { from })).json.ownerKey,
    );
    assertProblem(await create(site, { from }), 429);
    assertProblem(await create(site, { from, key: keys[0] }), 429);
    await site.create(DESTINATION, { from: '127.0.0.6', key: null });
  });

  test('visitors behind trusted proxies are separate clients', async (site) => {
    await assertLimitedTogether(site, (i) => forwarded(`192.0.2.10, 198.51.100.${i}`));
    assert.equal((await create(site, forwarded('192.0.2.11'))).status, 201);
  });

  test('what a client says of its own address is not believed', async (site) => {
    await assertLimitedTogether(site, (i) => ({
      ...forwarded(`192.0.2.${20 + i}`),
      from: '127.0.0.7',
    }));
    await assertLimitedTogether(site, (i) => forwarded(`192.0.2.${30 + i}, 192.0.2.12`));
  });

  test('a forged X_Forwarded_For gains nothing', async (site) => {
    await assertLimitedTogether(site, () => forwarded('192.0.2.13'));
    for (const name of ['X_Forwarded_For', 'X-Forwarded_For']) {
      const forgedLast = forwarded('192.0.2.13', { [name]: '192.0.2.40' });
      const forgedFirst = { headers: { [name]: '192.0.2.41', 'X-Forwarded-For': '192.0.2.13' } };
      for (const options of [forgedLast, forgedFirst]) {
        const { status } = await create(site, options);
        assert.ok([400, 429].includes(status), `${name} gave ${status}`);
      }
    }
  });

  test('an IPv6 client is its /64', async (site) => {
    await assertLimitedTogether(site, (i) => forwarded(`2001:db8:0:1:${i}::${i + 1}`));
    assert.equal((await create(site, forwarded('2001:db8:0:2::1'))).status, 201);
  });

  test('no address is stored', async (site) => {
    const tables = await site.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    const stored = await site.sql(tables.map((row) => `TABLE ${row.tablename};`).join(''));
    assert.ok(stored.includes(DESTINATION));
    assert.doesNotMatch(stored, /192\.0\.2\.|2001:db8|127\.0\.0\.[2-9]/);
  });

  test('once public is off, a self-made owner keeps its links and makes no more', async (site) => {
    const { code, ownerKey: key } = (await create(site, { from: '127.0.0.8' })).json;
    await site.restart({ public: false });
    assertProblem(await create(site, { key, from: '127.0.0.8' }), 403);
    assertProblem(await create(site, { from: '127.0.0.8' }), 401);
    await site.stats(code, '', { key });
  });
});
