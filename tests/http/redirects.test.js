import assert from 'node:assert/strict';

import {
  assertProblem,
  assertRedirect,
  assertStatus,
  DESTINATION,
  PREVIEW_BOT,
  statsReach,
} from './expect.js';
import { onEverySetup } from './setups.js';

/** Those that other shorteners have altered or refused: [input, the exact Location]. */
const DESTINATIONS = [
  ['https://example.com/annual%20plan.pdf'],
  ['https://example.com/annual plan.pdf', 'https://example.com/annual%20plan.pdf'],
  ['https://example.com/get?sig=k9%2fTq'],
  ['https://example.com/search?q=green+tea'],
  ['https://example.com/report?print#totals'],
  ['https://example.com/list?ids[]=4'],
  [' example.com/a\n', 'https://example.com/a'],
  ['https://my_team.example.com/'],
  ['https://example.com/blå-(ny)', 'https://example.com/bl%C3%A5-(ny)'],
  ['https://bücher.example/neu', 'https://xn--bcher-kva.example/neu'],
  ['https://example.com/'.padEnd(8000, 'x')],
];

function attempt(site, longUrl) {
  return site.api('POST', '/v1/urls', { longUrl });
}

onEverySetup('redirects', {}, (test) => {
  test('a redirect is a 302 that no browser keeps, with no cookie', async (site) => {
    const { code } = await site.create(DESTINATION);
    for (const method of ['GET', 'HEAD']) {
      const reply = await site.visit(code, { method });
      assertRedirect(reply);
      assert.match(reply.headers['cache-control'], /no-store|no-cache|max-age=0/);
      assert.equal(reply.headers['set-cookie'], undefined);
    }
  });

  test('a destination passes through the server unaltered, up to 8,000 bytes', async (site) => {
    for (const [input, location = input] of DESTINATIONS) {
      assertRedirect(await site.visit((await site.create(input)).code), location);
    }
    assertProblem(await attempt(site, 'https://example.com/'.padEnd(8001, 'x')), 400, /8,?000/);
  });

  test('a short link of this service is no destination', async (site) => {
    const { shortUrl } = await site.create(DESTINATION);
    assertProblem(await attempt(site, shortUrl), 400);
    if (site.folder) await site.create(`${site.origin}${site.folder}pher/page`);
  });

  test('a short link opens as it arrives from chats and sentences', async (site) => {
    const { code } = await site.create(DESTINATION);
    await site.create({ longUrl: DESTINATION, customAlias: 'spring-fair' });
    const endings = ['?fbclid=abc123', '/', '.', ',', '!', ').'];
    const paths = [
      ...endings.map((ending) => code + ending),
      'Spring-Fair',
      'SPRING-FAIR',
      'spring-fair)',
      'spring%2Dfair',
    ];
    for (const path of paths) assertRedirect(await site.request(`/${path}`));
    for (const other of [code.toLowerCase(), 'spring-fair-', 'spring-fair_'])
      await assertStatus(site, other, 404);
  });

  test('no word is reserved', async (site) => {
    const words = [
      'health',
      'rest',
      'urls',
      'batch',
      'stats',
      'static',
      'admin',
      'metrics',
      'robots',
      'terse',
      'icons',
      '----',
    ];
    const links = words.map((word) => ({ longUrl: `${DESTINATION}/${word}`, customAlias: word }));
    await site.api('POST', '/v1/urls/batch', { links });
    for (const { longUrl, customAlias } of links)
      assertRedirect(await site.visit(customAlias), longUrl);
    assert.equal((await site.api('GET', '/v1/urls/batch')).json.longUrl, `${DESTINATION}/batch`);
    assert.equal((await site.api('GET', '/v1/urls/stats')).json.longUrl, `${DESTINATION}/stats`);
    assert.equal((await site.api('DELETE', '/v1/urls/batch')).status, 204);
  });

  test('a new link opens although its 404 was just served', async (site) => {
    for (let i = 0; i < 4; i++) await assertStatus(site, 'not-yet', 404);
    await site.create({ longUrl: DESTINATION, customAlias: 'not-yet' });
    for (let i = 0; i < 4; i++) assertRedirect(await site.visit('not-yet'));
  });

  test('people are counted apart from bots, HEAD and prefetches; a preview is neither', async (site) => {
    const { code } = await site.create(DESTINATION);
    const others = [
      { method: 'HEAD' },
      { method: 'HEAD', headers: { 'User-Agent': null } },
      { headers: PREVIEW_BOT },
      { headers: { 'User-Agent': 'curl/8.5.0' } },
      { headers: { 'Sec-Purpose': 'prefetch' } },
      { headers: { Purpose: 'prefetch' } },
    ];
    const preview = await site.request(`/${code}+`);
    assert.equal(preview.status, 200);
    assert.ok(preview.text.includes(DESTINATION));
    for (const options of [{}, {}, ...others]) assertRedirect(await site.visit(code, options));
    await statsReach(site, code, 2, others.length);
    assert.equal((await site.api('GET', `/v1/urls/${code}`)).json.clicks, 2);
  });

  test('a block covers subdomains and existing links, until it is removed', async (site) => {
    const destination = 'https://www.xn--bse-sna.example/';
    const { code } = await site.create(destination);
    assertRedirect(await site.visit(code), destination);
    await site.terse(['block', 'add', 'böse.example']);
    await assertStatus(site, code, 410);
    for (const url of [
      destination,
      'https://BÖSE.example./a',
      'https://b%C3%B6se.example\\@example.com/',
    ]) {
      assertProblem(await attempt(site, url), 400, /block/);
    }
    await site.create('https://nichtböse.example/');
    await site.terse(['block', 'remove', 'böse.example']);
    assertRedirect(await site.visit(code), destination);
  });
});
