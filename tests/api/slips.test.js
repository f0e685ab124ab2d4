// Everyday slips and extremes do no harm, and a refusal says what to change.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';

const site = await startSite();
after(() => site.stop());

const post = (path, form) => site.request(path, { form, key: site.adminKey });
const alertOf = ({ text }) => /role="alert">([^<]*)/.exec(text)[1];

test('a refused change does not wait for its turn to hash a password', async (t) => {
  const { code } = await site.create('https://example.com/');
  const key = await site.addKey('stranger');
  const hashing = spawn('flock', [site.stateDir, 'sh', '-c', 'echo; cat']);
  t.after(() => hashing.stdin.end());
  await once(hashing.stdout, 'data');

  const status = async (name, fields, options) =>
    (await site.api('PATCH', `/v1/urls/${name}`, { password: 'p', ...fields }, options)).status;
  assert.equal(await status(code, {}, { key }), 403);
  assert.equal(await status('no-such-link'), 404);
  assert.equal(await status(code, { expiresAt: '2001-01-01' }), 400);
});

test('a form that was not encoded is told so', async () => {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  for (const [body, advice] of [
    ['longUrl=example.com/?a=1&b=2', /"b" is not a field.*--data-urlencode/],
    ['longUrl=example.com&expiresAt=2099-03-01T12:00:00+05:30', /expiresAt.*%2B/],
  ]) {
    const { json } = await site.api('POST', '/v1/urls', undefined, { body, headers });
    assert.match(json.detail, advice);
  }
});

test('a page names a wrong date in its own words', async () => {
  const form = { longUrl: 'example.com', expiresAt: '0027-03-01T12:00' };
  assert.equal(alertOf(await post('/', form)), 'The expiry is too far in the past.');
  const range = await site.api('GET', '/-/overview?from=2027-02-01&to=2027-01-01');
  assert.equal(alertOf(range), 'The first day must not come after the last.');
});

test('the blocklist page blocks only what was meant', async () => {
  const refused = await post('/-/blocklist', { domain: 'spam,com' });
  assert.match(alertOf(refused), /bare word/);
  const domain = 'https://spam.example/?to=a,good.example one.example,two.example, *.zip';
  assert.equal((await post('/-/blocklist', { domain })).status, 303);
  for (const click of ['first', 'second']) {
    assert.equal((await post('/-/unblock', { domain: 'two.example' })).status, 303, click);
  }
  const { stdout } = await site.terse(['block', 'list']);
  assert.equal(stdout, 'one.example\nspam.example\n*.zip\n');
});

test('setup reads a tilde that the shell left as the home folder', async () => {
  // It refuses these paths, and so shows them without writing anything.
  const paths = ['--web-folder=~/web', '--state-dir=~/web/state'];
  const args = ['setup', '--database', site.database.connection, ...paths];
  const { stderr } = await site.terse(args, { check: false });
  assert.ok(stderr.includes(`outside ${userInfo().homedir.replace(/\/$/, '')}/web,`), stderr);
});

test('a chart of years has labels that are short enough for a phone', async () => {
  const { text } = await site.api('GET', '/-/overview?from=2020-01-01&to=2026-12-31');
  const labels = [...text.matchAll(/text-anchor="middle">([^<]*)/g)].map(([, label]) => label);
  assert.match(labels.join(), /^Jul 2020(,\w{3} \d{4}){6}$/);
});
