// The command line as a whole: help, exit statuses, the schema, and the commands for links.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { assertRedirect, assertStatus, DESTINATION, sleepUntil, soon } from '../http/expect.js';
import { inParallel, run, startSite } from '../support/index.js';

const site = await startSite({ config: { keep_expired_days: 0 } });
after(() => site.stop());

async function assertFails(where, args, status, message) {
  const result = await where.terse(args, { check: false });
  assert.deepEqual([result.status, result.stdout], [status, ''], `terse ${args.join(' ')}`);
  assert.match(result.stderr, message);
}

const together = (count, args) => inParallel(count, count, () => site.terse(args));

test('help and version need no config file', async () => {
  const env = { TERSE_CONFIG: '/no/such.conf' };
  assert.match((await site.terse(['--version'], { env })).stdout, /^terse \d+\.\d+\.\d+\n$/);

  const { stdout } = await site.terse(['--help'], { env });
  const commands = `setup, init, doctor, key add, key list, key rotate, key revoke, add, cron, rollup,
    expire, block add, block remove, block list, block import, import, export, warm, release, ingest,
    notify`;
  for (const command of commands.split(/,\s+/)) {
    assert.match(stdout, new RegExp(`^ +${command}\\b`, 'm'));
    const help = await site.terse([...command.split(' '), '--help'], { env });
    assert.match(help.stdout, new RegExp(`terse ${command}\\b`));
  }
  assert.match((await site.terse(['help', 'key', 'add'], { env })).stdout, /--admin/);
  assert.match((await site.terse(['help', 'key'], { env })).stdout, /key rotate/);
});

test('--config may come before the command', async () => {
  const env = { TERSE_CONFIG: '/no/such.conf' };
  for (const option of [['--config', site.configPath], [`--config=${site.configPath}`]]) {
    assert.match((await site.terse([...option, 'key', 'list'], { env })).stdout, /^admin\t/m);
  }
});

test('a wrong command line ends with 2, and says what is wrong', async () => {
  await assertFails(site, [], 2, /--help|usage/i);
  await assertFails(site, ['frobnicate'], 2, /frobnicate/);
  await assertFails(site, ['key'], 2, /key/);
  await assertFails(site, ['add'], 2, /URL/);
  await assertFails(site, ['add', DESTINATION, '--colour'], 2, /--colour/);
  await assertFails(site, ['add', DESTINATION, '--alias'], 2, /--alias/);
  await assertFails(site, ['init', 'extra'], 2, /init/);
});

test('a failure ends with 1, and names its cause', async () => {
  const config = (text) => ['--config', site.writeFile('other.conf', text)];
  await assertFails(site, ['add', 'ftp://example.com/'], 1, /http/);
  await assertFails(site, ['init', '--config', '/no/such.conf'], 1, /\/no\/such\.conf/);
  await assertFails(site, ['init', ...config('# one\ncolour = "red"\n')], 1, /line 2.*colour/);
  const away = `database = "host=${site.dir} password=hunter2"\nbase_url = "https://sho.rt"\n`;
  await assertFails(site, ['cron', ...config(away)], 1, /^(?!.*hunter2).*database/s);
});

test('a result that cannot be written is a failure', async () => {
  const script = `${site.tersePath} key list --config ${site.configPath} >/dev/full`;
  assert.equal((await run('sh', ['-c', script], { check: false })).status, 1);
});

test('init is asked for, is safe to run twice at once, and keeps what there is', async () => {
  const fresh = await startSite({ init: false, start: false });
  await assertFails(fresh, ['add', DESTINATION], 1, /terse init/);
  await Promise.all([fresh.terse(['init']), fresh.terse(['init'])]);

  await fresh.terse(['add', DESTINATION]);
  const state = () => fresh.sql('SELECT * FROM install; SELECT * FROM links');
  const before = await state();
  assert.match((await fresh.terse(['init'])).stderr, /up to date/);
  assert.equal(await state(), before);
});

test('a schema of another version is refused, with what to do', async () => {
  const other = await startSite({ start: false });
  await other.sql('UPDATE install SET schema_version = schema_version + 1');
  for (const args of [['init'], ['cron'], ['add', DESTINATION]]) {
    await assertFails(other, args, 1, /newer.*upgrade terse/);
  }
  await other.sql('UPDATE install SET schema_version = schema_version - 2');
  await assertFails(other, ['cron'], 1, /older.*terse init/);
});

test('add prints the short URL alone', async () => {
  const { stdout } = await site.terse(['add', 'example.com/page']);
  const [, code] = new RegExp(`^${site.url}/(\\w{7})\n$`).exec(stdout);
  assertRedirect(await site.visit(code));

  const named = await site.terse(['add', DESTINATION, '--alias', 'Spring-Fair']);
  assert.equal(named.stdout, `${site.url}/Spring-Fair\n`);
  await assertFails(site, ['add', 'example.org', '--alias=spring-fair'], 1, /spring-fair/i);
  assertRedirect(await site.visit('spring-fair'));
});

test('release frees a deleted code, and no other', async () => {
  await site.create({ longUrl: DESTINATION, customAlias: 'poster' });
  await assertFails(site, ['release', 'poster'], 1, /\w/);
  await assertFails(site, ['release', 'unheard-of'], 1, /\w/);
  await site.visit('poster');
  await site.api('DELETE', '/v1/urls/poster');

  await site.terse(['release', 'poster']);
  await assertStatus(site, 'poster', 404);
  await site.terse(['add', 'https://example.org/', '--alias', 'poster']);
  assert.equal((await site.stats('poster')).total, 0);
  assertRedirect(await site.visit('poster'), 'https://example.org/');
});

test('expire, twice at once, leaves tombstones of the expired links alone', async () => {
  const expiresAt = soon(2000);
  const drafts = Array.from({ length: 20 }, (_, i) => ({
    longUrl: 'https://expiring.example/',
    expiresAt: i % 2 ? '2099-01-01' : expiresAt,
  }));
  const links = (await site.api('POST', '/v1/urls/batch', { links: drafts })).json.results;
  await sleepUntil(expiresAt);
  await together(2, ['expire']);

  assert.equal(await site.sql("SELECT count(*) FROM links WHERE host = 'expiring.example'"), '10');
  for (const [i, { code }] of links.entries()) await assertStatus(site, code, i % 2 ? 302 : 410);
});

for (const command of ['rollup', 'cron']) {
  test(`${command}, three at once, counts each click once`, async () => {
    const { code } = await site.create(DESTINATION);
    for (let round = 0; round < 3; round++) {
      await inParallel(40, 4, () => site.visit(code));
      await site.stats(code);
      await together(3, [command]);
    }
    assert.equal((await site.stats(code)).total, 120);
    assert.equal(await site.sql('SELECT count(*) FROM click_batches'), '0');
  });
}

test('cron is silent when all is well', async () => {
  const { stdout, stderr } = await site.terse(['cron']);
  assert.equal(stdout + stderr, '');
});
