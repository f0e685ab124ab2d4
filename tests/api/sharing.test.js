// Creates that come together share an INSERT, and each still gets its own answer.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { inParallel, startSite } from '../support/index.js';

const site = await startSite({ config: { create_limit: 0 } });
after(() => site.stop());
await site.terse(['block', 'add', 'blocked.example']);
const keys = [await site.addKey('ann'), await site.addKey('bob')];

const KINDS = [
  (i) => ({ longUrl: `https://example.com/${i}`, title: `"${i}\\ 𠮷`, tags: [`t{${i}}`] }),
  (i) => ({ longUrl: `https://example.com/${i}`, maxClicks: i + 1, forwardQuery: true }),
  (i) => ({ longUrl: `https://www.blocked.example/${i}` }),
  (i) => ({ longUrl: `https://example.com/${i}`, expiresAt: '2999-01-01T00:00:00Z' }),
  (i) => ({ longUrl: `ftp://example.com/${i}` }),
  (i) => ({ longUrl: `https://example.com/${i}` }),
  (i) => ({ longUrl: `https://example.com/${i}` }),
];
const fieldsOf = (i) => KINDS[i % KINDS.length](i);

async function assertAnswers(fields, answer, key) {
  if (!fields.longUrl.startsWith('https://example.com/')) {
    assert.equal(answer.status, 400);
    assert.match(answer.detail, fields.longUrl.includes('blocked') ? /are blocked/ : /http/);
    return;
  }
  assert.deepEqual(answer, { ...answer, ...fields });
  const stored = await site.api('GET', `/v1/urls/${answer.code}`, undefined, { key });
  assert.deepEqual(stored.json, answer);
  assert.equal((await site.visit(answer.code)).location, fields.longUrl);
}

test('simultaneous creates by two owners, some of them refused', async () => {
  const create = async (i) =>
    (await site.api('POST', '/v1/urls', fieldsOf(i), { key: keys[i % 2] })).json;
  const answers = await inParallel(350, 50, create);
  await inParallel(350, 4, (i) => assertAnswers(fieldsOf(i), answers[i], keys[i % 2]));

  const [{ links, statements }] = await site.rows(
    'SELECT count(*) AS links, count(DISTINCT created_at) AS statements FROM links',
  );
  assert.equal(Number(links), 250);
  assert.ok(Number(statements) < 250, 'no two links shared a statement');
});

test('a batch of the same with aliases between is answered and listed in order', async () => {
  const key = await site.addKey('cid');
  const links = Array.from({ length: 70 }, (_, i) => fieldsOf(i));
  const sent = links.map((link, i) => (i % 14 === 5 ? { ...link, customAlias: `in-${i}` } : link));
  const { results } = (await site.api('POST', '/v1/urls/batch', { links: sent }, { key })).json;
  for (const [i, fields] of links.entries()) await assertAnswers(fields, results[i], key);
  assert.equal(results[19].code, 'in-19');

  const listed = await site.api('GET', '/v1/urls?limit=100', undefined, { key });
  assert.deepEqual(
    listed.json.links.map(({ code }) => code).reverse(),
    results.flatMap(({ code }) => code ?? []),
  );
});
