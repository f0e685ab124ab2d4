// An install that is open to anyone. tests/http/clients.test.js has create_limit, on every server.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { assertProblem, assertStatus, countStatuses, DESTINATION } from '../http/expect.js';
import { inParallel, startSite } from '../support/index.js';

const site = await startSite({ config: { public: true }, maxProcs: 2 });
after(() => site.stop());

test('one command revokes an owner and stops their links, and nobody else’s', async () => {
  const key = await site.addKey('spammer');
  const theirs = await inParallel(3, 1, () => site.create(DESTINATION, { key }));
  const other = await site.create(DESTINATION);
  for (const { code } of theirs) await assertStatus(site, code, 302);

  await site.terse(['key', 'revoke', 'spammer', '--disable-links']);
  for (const { code } of theirs) await assertStatus(site, code, 410);
  await assertStatus(site, other.code, 302);
  assertProblem(await site.api('POST', '/v1/urls', { longUrl: DESTINATION }, { key }), 401);
});

test('a plain revoke leaves the links open', async () => {
  const { code } = await site.create(DESTINATION, { key: await site.addKey('leaver') });
  await site.terse(['key', 'revoke', 'leaver']);
  await assertStatus(site, code, 302);
});

test('no spelling of a private address becomes a destination', async () => {
  const { ownerKey } = await site.create(DESTINATION, { key: null });
  for (const host of [
    'localhost:8080',
    'app.localhost.',
    '127.1',
    '2130706433',
    '0x7f.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '192.168.0.1',
    '169.254.1.1',
    '[::1]',
    '[::ffff:10.0.0.1]',
    '[fd00::1]',
  ]) {
    const longUrl = `http://${host}/admin`;
    for (const key of [null, ownerKey]) {
      assertProblem(await site.api('POST', '/v1/urls', { longUrl }, { key }), 400, /private/);
    }
  }
});

test('an address that keeps guessing keys is stopped, and others are not', async () => {
  const list = (key, from) => site.api('GET', '/v1/urls', undefined, { key, from });
  const guesses = await inParallel(60, 4, (i) => list(String(i).padStart(43, 'k'), '127.0.0.21'));

  assert.deepEqual(Object.keys(countStatuses(guesses)), ['401', '429']);
  assert.ok(Number(guesses.at(-1).headers['retry-after']) > 0);
  assertProblem(await list('k'.repeat(43), '127.0.0.22'), 401);
  assert.equal((await list(site.adminKey, '127.0.0.22')).status, 200);
});
