import assert from 'node:assert/strict';

import { assertProblem, DESTINATION } from './expect.js';
import { onEverySetup } from './setups.js';

const JSON_TYPE = { 'Content-Type': 'application/json' };
const FORM_TYPE = { 'Content-Type': 'application/x-www-form-urlencoded' };

function post(site, body, headers) {
  return site.api('POST', '/v1/urls', undefined, { body: Buffer.from(body, 'latin1'), headers });
}

const BAD_BODIES = [
  ['{"longUrl": ', JSON_TYPE, /JSON/],
  [`{"longUrl": "${DESTINATION}"} and more`, JSON_TYPE, /JSON/],
  [`{"longUrl": "${DESTINATION}",}`, JSON_TYPE, /JSON/],
  ['['.repeat(5000), JSON_TYPE, /JSON/],
  [`{'longUrl': "${DESTINATION}"}`, JSON_TYPE, /double quotes/],
  ['null', JSON_TYPE, /object/],
  ['[]', JSON_TYPE, /object/],
  ['{}', JSON_TYPE, /longUrl/],
  [`{"longUrl": "${DESTINATION}\xff"}`, JSON_TYPE, /UTF-8/],
  [`{"longUrl": "${DESTINATION}", "title": "\xc0\xaf"}`, JSON_TYPE, /UTF-8/],
  [`{"longUrl": "${DESTINATION}", "title": "\xed\xa0\x80"}`, JSON_TYPE, /UTF-8/],
  [`{"longUrl": "${DESTINATION}"}\0`, JSON_TYPE, /NUL/],
  [`{"longUrl": "${DESTINATION}", "title": "a\\u0000b"}`, JSON_TYPE, /NUL/],
  [`{"longUrl\\u0000x": "${DESTINATION}"}`, JSON_TYPE, /NUL/],
  [`longUrl=${DESTINATION}%00x`, FORM_TYPE, /NUL/],
  [`longUrl=${DESTINATION}&title=%ff`, FORM_TYPE, /UTF-8/],
  [`longUrl=${DESTINATION}&colour=red`, FORM_TYPE, /colour/],
];

const BAD_FIELDS = [
  [{ longUrl: 7 }, /longUrl/],
  [{ colour: 'red' }, /colour/],
  [{ title: ['a'] }, /title/],
  [{ tags: [1] }, /tags/],
  [{ tags: { a: 'b' } }, /tags/],
  [{ tags: 'a,'.repeat(1000) }, /20 tags/],
  [{ longUrl: `https://${'é.'.repeat(20_000)}com/` }, /too long: 60012 bytes/],
  [{ forwardQuery: 'perhaps' }, /forwardQuery/],
  [{ maxClicks: 0 }, /maxClicks|click/],
  [{ maxClicks: 1.5 }, /maxClicks|click/],
  [{ maxClicks: 1e30 }, /maxClicks|click/],
  [{ customAlias: 'abc' }, /4 to 30/],
  [{ customAlias: 'a'.repeat(31) }, /4 to 30/],
  [{ customAlias: 'a/b.c' }, /alias/i],
  [{ expiresAt: '2001-01-01T00:00:00Z' }, /past|future/],
  [{ expiresAt: '2099-01-01T12:00:00' }, /offset/],
  [{ expiresAt: '2099-02-30' }, /expiresAt|date/],
  [{ startsAt: '2099-02-02', expiresAt: '2099-01-01' }, /start/],
];

onEverySetup('errors', {}, (test) => {
  test('a bad body gets 400 with the cause, and makes no link', async (site) => {
    for (const [body, headers, cause] of BAD_BODIES)
      assertProblem(await post(site, body, headers), 400, cause);
    for (const [fields, cause] of BAD_FIELDS) {
      assertProblem(
        await site.api('POST', '/v1/urls', { longUrl: DESTINATION, ...fields }),
        400,
        cause,
      );
    }
    assert.deepEqual((await site.api('GET', '/v1/urls')).json.links, []);
  });

  test('a bad query gets 400 with the cause', async (site) => {
    const { code } = await site.create(DESTINATION);
    for (const [path, cause] of [
      ['/v1/urls?limit=0', /limit/],
      ['/v1/urls?limit=many', /limit/],
      ['/v1/urls?cursor=nonsense', /cursor/],
      [`/v1/urls/${code}/stats?tz=Mars/Olympus`, /zone|tz/],
      [`/v1/urls/${code}/stats?from=yesterday`, /from|date/],
      [`/v1/urls/${code}/stats?from=2025-02-01&to=2025-01-01`, /from|before|after/],
    ]) {
      assertProblem(await site.api('GET', path), 400, cause);
    }
  });

  test('an oversized body gets 413, with or without its length', async (site, context) => {
    if (site.server === 'apache-fcgid') return context.skip('mod_fcgid refuses it first');
    const body = JSON.stringify({ longUrl: DESTINATION, title: 'x'.repeat(300_000) });
    assertProblem(await post(site, body, JSON_TYPE), 413);
    assertProblem(await post(site, body, { ...JSON_TYPE, 'Transfer-Encoding': 'chunked' }), 413);
    await site.create(DESTINATION);
  });

  test('JSON with more values than any batch has gets 413', async (site) => {
    for (const links of [Array(6000).fill({}), Array(51_000).fill(0)])
      assertProblem(await site.api('POST', '/v1/urls/batch', { links }), 413, /1000 links/);
  });

  test('a large chunked body is read to its end', async (site) => {
    const body = `{${' '.repeat(60_000)}"longUrl": "${DESTINATION}"}`;
    const reply = await post(site, body, { ...JSON_TYPE, 'Transfer-Encoding': 'chunked' });
    assert.equal(reply.status, 201, reply.text);
  });

  test('no key or a wrong one gets 401', async (site) => {
    for (const key of [null, 'k'.repeat(40), 'short']) {
      const reply = await site.api('POST', '/v1/urls', { longUrl: DESTINATION }, { key });
      assertProblem(reply, 401);
      assert.match(reply.headers['www-authenticate'], /^Bearer/);
    }
  });

  test('an unknown path gets 404, and a wrong method 405 with Allow', async (site) => {
    assertProblem(await site.api('GET', '/v1/urls/no-such-link'), 404);
    assertProblem(await site.api('GET', '/v1/nothing'), 404);
    const reply = await site.api('PUT', '/v1/urls', {});
    assertProblem(reply, 405);
    assert.deepEqual(reply.headers.allow.split(/, */).sort(), ['GET', 'HEAD', 'POST']);
  });

  test('a browser gets an error as a page, which nothing may keep', async (site) => {
    for (const path of ['/no-such-link', '/v1/urls']) {
      const reply = await site.request(path, { headers: { Accept: 'text/html,*/*;q=0.8' } });
      assert.equal(reply.status, path === '/v1/urls' ? 401 : 404);
      assert.match(reply.headers['content-type'], /^text\/html/);
      assert.match(reply.headers['cache-control'], /no-store/);
    }
  });

  test('an odd path gets a 4xx from terse or the server', async (site) => {
    const paths = [
      '/%00',
      '/%ff',
      '/a%0ab',
      '/%',
      '/a%2Fb',
      '/+',
      '/%3Cb%3E+',
      `/${'a'.repeat(600)}`,
    ];
    for (const path of paths) {
      const { status } = await site.request(path);
      assert.ok(status >= 400 && status < 500, `${path} gave ${status}`);
    }
  });

  test('after all that, the service is well', async (site) => {
    const reply = await site.request('/-/health');
    assert.deepEqual([reply.status, reply.json.status], [200, 'ok']);
    assert.doesNotMatch(site.log(), /signal|segfault|child exited|unexpected end-of-file/i);
  });
});
