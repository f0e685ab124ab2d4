// terse key: owners, their keys and their adopted tokens.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { assertStatus } from '../http/expect.js';
import { startSite } from '../support/index.js';

const site = await startSite();
after(() => site.stop());

const key = (...args) => site.terse(['key', ...args]);
const opensApi = async (secret) => (await site.request('/v1/urls', { key: secret })).status === 200;
const opensYourls = async (signature) =>
  (await site.request(`/yourls-api.php?action=version&signature=${signature}`)).status === 200;

async function assertFails(args, message, status = 1) {
  const result = await site.terse(['key', ...args], { check: false });
  assert.deepEqual([result.status, result.stdout], [status, '']);
  assert.match(result.stderr, message);
}

test('add prints the key alone, and list shows no secret', async () => {
  const { stdout } = await key('add', 'Ann Lee', '--yourls-signature', 'token-of-ann');
  assert.match(stdout, /^[\w-]{32,}\n$/);
  assert.ok(await opensApi(stdout.trim()));
  assert.match(
    (await key('list')).stdout,
    /^Ann Lee\towner\tkey\+yourls\t[\d-]{10}\nadmin\tadmin\tkey\t[\d-]{10}\n$/,
  );
});

test('a refused add makes no owner', async () => {
  await key('add', 'first', '--yourls-signature', 'shared-token');
  await assertFails(['add', 'first'], /first/);
  await assertFails(['add', 'second', '--yourls-signature', 'shared-token'], /Another owner/);
  await assertFails(['add', 'second', '--yourls-signature', 'abc'], /8 to 200/);
  await assertFails(['add'], /NAME/, 2);
  for (const command of ['rotate', 'revoke', 'enable-links']) {
    await assertFails([command, 'second'], /second/);
  }
});

test('an owner adopts a token later, and rotate ends both key and token', async () => {
  const old = await site.addKey('late');
  assert.equal((await key('add', 'late', '--yourls-signature', 'late-token')).stdout, '');
  assert.deepEqual([await opensApi(old), await opensYourls('late-token')], [true, true]);

  const { stdout, stderr } = await key('rotate', 'late');
  assert.match(stderr, /YOURLS token/);
  assert.deepEqual([await opensApi(old), await opensYourls('late-token')], [false, false]);
  assert.ok(await opensApi(stdout.trim()));
});

test('revoke ends key and token for good, and leaves the links open', async () => {
  const old = await site.addKey('leaver', '--yourls-signature', 'leaver-token');
  const { code } = await site.create('example.com', { key: old });
  await key('revoke', 'leaver');
  assert.deepEqual([await opensApi(old), await opensYourls('leaver-token')], [false, false]);
  await assertStatus(site, code, 302);

  const renewed = await site.addKey('leaver');
  assert.equal((await site.request(`/v1/urls/${code}`, { key: renewed })).status, 200);
  assert.equal(await opensYourls('leaver-token'), false);
});

test('one command revokes an owner and disables their links, and one undoes that', async () => {
  const spammer = await site.addKey('spammer');
  const theirs = await site.create('example.com', { key: spammer });
  const other = await site.create('example.com');
  await assertStatus(site, theirs.code, 302);

  assert.match((await key('revoke', 'spammer', '--disable-links')).stdout, /Disabled 1 link\./);
  await assertStatus(site, theirs.code, 410);
  await assertStatus(site, other.code, 302);

  assert.equal((await key('enable-links', 'spammer')).stdout, 'Enabled 1 link.\n');
  await assertStatus(site, theirs.code, 302);
  assert.equal(await opensApi(spammer), false);
});
