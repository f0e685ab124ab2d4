import assert from 'node:assert/strict';

import { assertProblem, assertRedirect, assertStatus, DESTINATION } from './expect.js';
import { onEverySetup } from './setups.js';

async function listCodes(site, key, query = '') {
  const reply = await site.api('GET', `/v1/urls${query}`, undefined, { key });
  assert.equal(reply.status, 200, reply.text);
  return { codes: reply.json.links.map((link) => link.code), next: reply.json.next };
}

onEverySetup('links in the API', { create_limit: 0 }, (test) => {
  test('a new link has every field, and opens at once', async (site) => {
    const link = await site.create(DESTINATION);
    const { code, createdAt, ...rest } = link;
    assert.match(code, /^(?=.*[A-Z])[0-9A-Za-z]{7}$/);
    assert.match(createdAt, /Z$/);
    assert.ok(Math.abs(Date.parse(createdAt) - Date.now()) < 60_000);
    assert.deepEqual(rest, {
      shortUrl: `${site.url}/${code}`,
      longUrl: DESTINATION,
      title: null,
      tags: [],
      startsAt: null,
      expiresAt: null,
      maxClicks: null,
      hasPassword: false,
      forwardQuery: false,
      clicks: 0,
    });
    assert.deepEqual((await site.api('GET', `/v1/urls/${code}`)).json, link);
    assertRedirect(await site.visit(code));
  });

  test('form fields do as well as JSON, and text/plain gives the short URL alone', async (site) => {
    const reply = await site.api('POST', '/v1/urls', undefined, {
      form: { longUrl: `${DESTINATION}?a=1&b=2+3`, customAlias: 'by-form', title: '' },
      headers: { Accept: 'text/plain' },
    });
    assert.equal(reply.status, 201);
    assert.equal(reply.text.trim(), `${site.url}/by-form`);
    assertRedirect(await site.visit('by-form'), `${DESTINATION}?a=1&b=2+3`);
  });

  test('JSON may begin with a byte order mark, and escape any character', async (site) => {
    const escaped = String.raw`\ud876\udc00\ud83d\ude00\\ud876\uD837\uDFFF '{[,\"`;
    const body = `\ufeff{"longUrl": "${DESTINATION}/\\ud876\\udc00", "title": "${escaped}"}`;
    for (const type of ['application/json', 'application/x-www-form-urlencoded']) {
      const headers = { 'Content-Type': type };
      const reply = await site.api('POST', '/v1/urls', undefined, { body, headers });
      assert.equal(reply.status, 201, reply.text);
      assert.equal(reply.json.title, JSON.parse(`"${escaped}"`));
      assertRedirect(await site.visit(reply.json.code), `${DESTINATION}/%F0%AD%A0%80`);
    }
  });

  test('an empty or null field is an absent one', async (site) => {
    const optional = [
      'customAlias',
      'expiresAt',
      'title',
      'tags',
      'startsAt',
      'maxClicks',
      'password',
      'forwardQuery',
    ];
    for (const value of ['', null]) {
      const fields = Object.fromEntries(optional.map((name) => [name, value]));
      const link = await site.create({ longUrl: DESTINATION, ...fields });
      assert.equal(link.hasPassword, false);
      assertRedirect(await site.visit(link.code));
    }
  });

  test('an alias comes back as typed and is unique in any case', async (site) => {
    const link = await site.create({ longUrl: DESTINATION, customAlias: 'Summer_Sale' });
    assert.equal(link.code, 'Summer_Sale');
    assert.equal((await site.api('GET', '/v1/urls/SUMMER_sale')).json.code, 'Summer_Sale');
    const rival = { longUrl: 'https://example.org/', customAlias: 'summer_sale' };
    assertProblem(await site.api('POST', '/v1/urls', rival), 409);
    assertRedirect(await site.visit('summer_sale'));
  });

  test('an alias shaped like a generated code comes back in lower case', async (site) => {
    assert.equal(
      (await site.create({ longUrl: DESTINATION, customAlias: 'Welcome' })).code,
      'welcome',
    );
    assertRedirect(await site.visit('Welcome'));
    const { code } = await site.create(DESTINATION);
    assertProblem(
      await site.api('POST', '/v1/urls', { longUrl: DESTINATION, customAlias: code }),
      409,
    );
  });

  test('PATCH changes what it names, and is in force when it answers', async (site) => {
    const before = await site.create({
      longUrl: DESTINATION,
      title: 'Old',
      tags: ['a'],
      expiresAt: '2099-01-01',
    });
    const path = `/v1/urls/${before.code}`;
    const changes = { longUrl: 'https://example.org/new', title: 'Nytt – 新' };
    assert.deepEqual((await site.api('PATCH', path, changes)).json, { ...before, ...changes });
    assertRedirect(await site.visit(before.code), changes.longUrl);

    const cleared = (await site.api('PATCH', path, { expiresAt: null, tags: [] })).json;
    assert.deepEqual([cleared.expiresAt, cleared.tags, cleared.title], [null, [], changes.title]);
    assertProblem(await site.api('PATCH', path, { longUrl: 'javascript:1', title: 'Lost' }), 400);
    assert.equal((await site.api('GET', path)).json.title, changes.title);
  });

  test('a deleted code is gone at once, and taken until it is released', async (site) => {
    const fields = { longUrl: DESTINATION, customAlias: 'short-lived' };
    await site.create(fields);
    assertRedirect(await site.visit('short-lived'));
    assert.equal((await site.api('DELETE', '/v1/urls/short-lived')).status, 204);
    await assertStatus(site, 'short-lived', 410);
    await assertStatus(site, 'SHORT-LIVED', 410);
    assertProblem(await site.api('POST', '/v1/urls', fields), 409);

    await site.terse(['release', 'short-lived']);
    await assertStatus(site, 'short-lived', 404);
    await site.create({ ...fields, longUrl: 'https://example.org/' });
    assertRedirect(await site.visit('short-lived'), 'https://example.org/');
  });

  test('the list is the owner’s, newest first, in pages, by text or tag', async (site) => {
    const key = await site.addKey('lister');
    const codes = [];
    for (const fields of [
      { longUrl: 'https://example.com/apples', tags: ['fruit', 'red-skinned'] },
      { longUrl: 'https://example.com/b', title: 'Ripe Bananas', tags: ['fruit'] },
      { longUrl: 'https://example.com/c', title: '100% cotton', tags: ["O'Neil\\s"] },
    ]) {
      codes.unshift((await site.create(fields, { key })).code);
    }
    assert.deepEqual(await listCodes(site, key), { codes, next: null });

    const first = await listCodes(site, key, '?limit=2');
    assert.deepEqual(first.codes, codes.slice(0, 2));
    const second = await listCodes(site, key, `?limit=2&cursor=${encodeURIComponent(first.next)}`);
    assert.deepEqual(second, { codes: [codes[2]], next: null });

    for (const [query, expected] of [
      ['?q=APPLES', [codes[2]]],
      ['?q=ripe+bananas', [codes[1]]],
      ['?q=%25', [codes[0]]],
      ['?q=RED-SKIN', [codes[2]]],
      ['?q=%27', [codes[0]]],
      ['?q=o%27neil%5Cs', [codes[0]]],
      [`?q=${codes[1]}`, [codes[1]]],
      ['?tag=fruit', codes.slice(1)],
      ['?tag=fruit&q=apple', [codes[2]]],
      ['?q=&tag=&limit=&cursor=', codes],
    ]) {
      assert.deepEqual((await listCodes(site, key, query)).codes, expected, query);
    }
    assert.deepEqual((await listCodes(site, site.adminKey, '?limit=3')).codes, codes);
  });

  test('only the owner or an admin reads, changes or deletes', async (site) => {
    const [owner, stranger] = [await site.addKey('owner'), await site.addKey('stranger')];
    const { code } = await site.create(DESTINATION, { key: owner });
    const path = `/v1/urls/${code}`;
    for (const [method, suffix, json] of [
      ['GET', ''],
      ['GET', '/stats'],
      ['PATCH', '', { title: 'x' }],
      ['DELETE', ''],
    ]) {
      assertProblem(await site.api(method, path + suffix, json, { key: stranger }), 403);
      assertProblem(await site.api(method, path + suffix, json, { key: null }), 401);
    }
    assert.deepEqual((await listCodes(site, stranger)).codes, []);
    await site.stats(code, '', { key: owner });
    assert.equal((await site.api('DELETE', path)).status, 204);
  });

  test('a rotated or revoked key stops working, and only hashes are stored', async (site) => {
    const first = await site.addKey('rotating');
    assert.match(first, /^[\w-]{32,}$/);
    const { code } = await site.create(DESTINATION, { key: first });
    const second = (await site.terse(['key', 'rotate', 'rotating'])).stdout.trim();
    assertProblem(await site.api('GET', '/v1/urls', undefined, { key: first }), 401);
    assert.deepEqual((await listCodes(site, second)).codes, [code]);

    const stored = await site.sql('SELECT * FROM owners');
    assert.ok(stored.includes('rotating'));
    assert.ok(!stored.includes(second) && !stored.includes(Buffer.from(second).toString('hex')));
    await site.terse(['key', 'revoke', 'rotating']);
    assertProblem(await site.api('GET', '/v1/urls', undefined, { key: second }), 401);
  });

  test('a batch gives a link or a problem for each item, in order', async (site) => {
    const links = [
      { longUrl: 'https://example.com/1' },
      { longUrl: 'ftp://example.com/' },
      { longUrl: 'https://example.com/3', customAlias: 'in-batch' },
      { longUrl: 'https://example.com/4', customAlias: 'IN-BATCH' },
      'no object',
    ];
    const reply = await site.api('POST', '/v1/urls/batch', { links });
    assert.equal(reply.status, 200, reply.text);
    const { results } = reply.json;
    assert.deepEqual(
      results.map((result) => result.longUrl ?? result.status),
      [links[0].longUrl, 400, links[2].longUrl, 409, 400],
    );
    assertRedirect(await site.visit(results[0].code), links[0].longUrl);
    assertRedirect(await site.visit('in-batch'), links[2].longUrl);
  });

  test('a batch holds up to 1,000 links', async (site) => {
    const links = Array.from({ length: 1001 }, (_, i) => ({ longUrl: `${DESTINATION}/${i}` }));
    const tooMany = await site.api('POST', '/v1/urls/batch', { links });
    assert.ok([400, 413].includes(tooMany.status));
    assertProblem(tooMany, tooMany.status, /1,?000/);

    links.pop();
    const { results } = (await site.api('POST', '/v1/urls/batch', { links })).json;
    assert.deepEqual(
      results.map(({ longUrl }) => ({ longUrl })),
      links,
    );
    assert.equal(new Set(results.map((link) => link.code)).size, 1000);
  });

  test('a repeated Idempotency-Key gives the first link, to its own sender only', async (site) => {
    const headers = { 'Idempotency-Key': 'order-17' };
    const key = await site.addKey('retrier');
    const attempts = await Promise.all(
      [1, 2, 3].map(() => site.create(DESTINATION, { key, headers })),
    );
    const { code } = await site.create(DESTINATION, { key, headers });
    assert.deepEqual(
      attempts.map((link) => link.code),
      [code, code, code],
    );
    assert.deepEqual((await listCodes(site, key)).codes, [code]);
    assert.notEqual((await site.create(DESTINATION, { headers })).code, code);
  });

  test('`terse add` prints a short URL that opens', async (site) => {
    await assertStatus(site, 'from-shell', 404);
    const { stdout } = await site.terse(['add', DESTINATION, '--alias', 'from-shell']);
    assert.equal(stdout, `${site.url}/from-shell\n`);
    assertRedirect(await site.visit('from-shell'));
  });
});
