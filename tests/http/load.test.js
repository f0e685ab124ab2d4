// Races and volume, on lighttpd with four processes.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { inParallel, keepAliveAgent, startSite } from '../support/index.js';
import { assertRedirect, assertStatus, countStatuses, DESTINATION, postForm } from './expect.js';

const site = await startSite({ maxProcs: 4, config: { create_limit: 0 } });
const agent = keepAliveAgent();
after(() => {
  agent.destroy();
  return site.stop();
});

test('of 50 clients racing for an alias, one gets it', async () => {
  const replies = await inParallel(50, 50, (i) =>
    site.api('POST', '/v1/urls', {
      longUrl: `${DESTINATION}/${i}`,
      customAlias: i % 2 ? 'contested' : 'CONTESTED',
    }),
  );
  assert.deepEqual(countStatuses(replies), { 201: 1, 409: 49 });
  assertRedirect(
    await site.visit('contested'),
    replies.find((reply) => reply.status === 201).json.longUrl,
  );
});

test('50 parallel creates each open their own destination', async () => {
  await inParallel(50, 50, async (i) => {
    const { code } = await site.create(`${DESTINATION}/${i}`);
    assertRedirect(await site.visit(code), `${DESTINATION}/${i}`);
  });
});

test('20,000 creates from 16 clients give 20,000 codes', async () => {
  const key = await site.addKey('bulk');
  const codes = await inParallel(
    20_000,
    16,
    async (i) => (await site.create(`${DESTINATION}/${i}`, { key, agent })).code,
  );
  assert.equal(new Set(codes).size, 20_000);
  assert.deepEqual(
    codes.filter((code) => !/^(?=.*[A-Z])[0-9A-Za-z]{7}$/.test(code)),
    [],
  );
});

test('every process follows a create, an edit and a delete at once', async () => {
  await inParallel(200, 16, async (i) => {
    const { code } = await site.create(DESTINATION, { agent });
    assertRedirect(await site.visit(code, { agent }));
    await site.api('PATCH', `/v1/urls/${code}`, { longUrl: `${DESTINATION}/${i}` }, { agent });
    assertRedirect(await site.visit(code, { agent }), `${DESTINATION}/${i}`);
    assert.equal((await site.api('DELETE', `/v1/urls/${code}`, undefined, { agent })).status, 204);
    await assertStatus(site, code, 410);
  });
});

test('a sequence that is set back gives no code twice', async () => {
  const rewind = `SELECT setval('links_id_seq', ${await site.sql("SELECT nextval('links_id_seq')")})`;
  const first = await site.create(`${DESTINATION}/first`);
  await site.sql(rewind);
  const second = await site.create(`${DESTINATION}/second`);
  assert.notEqual(second.code, first.code);
  for (const link of [first, second]) assertRedirect(await site.visit(link.code), link.longUrl);
});

test('a click limit is exact across hosts', async (context) => {
  const other = await startSite({ sharing: site });
  context.after(() => other.stop());
  const { code } = await site.create({ longUrl: DESTINATION, maxClicks: 100 });
  const replies = await inParallel(300, 16, (i) => [site, other][i % 2].visit(code));
  assert.deepEqual(countStatuses(replies), { 302: 100, 410: 200 });
});

test('guesses at a password are limited, and redirects go on meanwhile', async () => {
  const guarded = await site.create({ longUrl: 'https://hidden.example/', password: 'right' });
  const open = await site.create(DESTINATION);
  const guess = (password) =>
    postForm(site, `/${guarded.code}`, { password }, { from: '127.0.0.2' });
  const [guesses, visits] = await Promise.all([
    inParallel(100, 4, (i) => guess(`wrong ${i}`)),
    inParallel(200, 2, () => site.visit(open.code)),
  ]);
  assert.deepEqual(countStatuses(visits), { 302: 200 });
  assert.ok(countStatuses(guesses)[429] >= 70, JSON.stringify(countStatuses(guesses)));
  assert.ok(guesses.every((reply) => reply.location === undefined));

  const refused = await guess('right');
  assert.equal(refused.status, 429);
  assert.match(refused.headers['retry-after'], /^\d+$/);
});

test('a create that fails says so, and shows no database text', async (context) => {
  await site.sql(
    "ALTER TABLE links ADD CONSTRAINT sabotage CHECK (title <> 'refuse me') NOT VALID",
  );
  context.after(() => site.sql('ALTER TABLE links DROP CONSTRAINT sabotage'));
  const reply = await site.api('POST', '/v1/urls', { longUrl: DESTINATION, title: 'refuse me' });
  assert.equal(reply.status, 500);
  assert.doesNotMatch(reply.text, /sabotage|constraint|relation/);
  assert.match(site.log(), /sabotage/);
});
