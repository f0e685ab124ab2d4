// `terse doctor`: each fault is made for real, and must be named with its remedy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';

import { DESTINATION } from '../http/expect.js';
import { run, startSite } from '../support/index.js';

const site = await startSite({ server: 'apache-cgi', folder: '/go' });
after(() => site.stop());

async function assertFinds(finding, remedy, { where = site, env } = {}) {
  const { status, stdout } = await where.terse(['doctor'], { check: false, env });
  const faults = [...stdout.matchAll(/^FAIL +(.*)\n +To mend it: (.*)/gm)];
  const fault = faults.find(([, text]) => finding.test(text));
  assert.ok(fault, stdout);
  assert.match(fault[2], remedy);
  assert.equal(status, 1);
}

/** An environment in which `terse` alone sees these changes to the config file. */
function seeing(changes) {
  const text = Object.entries({ ...site.config, ...changes })
    .filter(([, value]) => value)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return { env: { TERSE_CONFIG: site.writeFile('changed.conf', text.join(''), 0o600) } };
}

test('a sound install passes every check, and is left as it was', async () => {
  assert.match((await site.terse(['doctor'])).stdout, /^warn +cron: has not run yet/m);
  await site.terse(['cron']);
  const { stdout } = await site.terse(['doctor']);
  assert.deepEqual(
    stdout.match(/^.*?:/gm).map((line) => line.replace(/^ok +|:/g, '')),
    ['config', 'database', 'schema', 'clock', 'cron', 'site', 'keys', 'state_dir', 'spool'],
  );
  assert.equal(await site.sql('SELECT name FROM owners'), 'admin');
});

test('a broken config: a plain 503 for visitors, the line for the operator', async (context) => {
  context.after(() => site.configure({ create_limit: undefined }));
  site.configure({ create_limit: 'plenty' });
  const { status, text } = await site.visit('anything');
  assert.equal(status, 503);
  assert.doesNotMatch(text, /plenty|terse\.conf/);
  await assertFinds(/terse\.conf, line 4.*create_limit/, /correct the file/);
  await assertFinds(/such\.conf/, /terse setup/, { env: { TERSE_CONFIG: '/no/such.conf' } });
});

test('files that others can read or download', async () => {
  for (const [path, mode, finding] of [
    [site.configPath, 0o644, /every user/],
    [site.stateDir, 0o755, /has mode 755/],
  ]) {
    const before = fs.statSync(path).mode;
    fs.chmodSync(path, mode);
    await assertFinds(finding, /chmod/).finally(() => fs.chmodSync(path, before));
  }
  const served = site.writeFile('public_html/terse.conf', fs.readFileSync(site.configPath), 0o600);
  await assertFinds(/document root/, /move it/, { env: { TERSE_CONFIG: served } });
});

test('a file of root’s in state_dir', { skip: process.getuid() !== 0 }, async (context) => {
  context.after(() => fs.rmSync(`${site.stateDir}/stray`));
  fs.writeFileSync(`${site.stateDir}/stray`, '');
  await assertFinds(/stray does not belong to nobody/, /chown -R nobody/);
});

test('a state_dir that terse.fcgi does not use', async () => {
  await assertFinds(/has not made/, /state_dir/, seeing({ state_dir: `${site.dir}/elsewhere` }));
});

test('a database that is away, read-only, or without the schema', async () => {
  await assertFinds(/^database/, /start PostgreSQL/, seeing({ database: `host=${site.dir}` }));
  const env = { PGOPTIONS: '-c default_transaction_read_only=on' };
  await assertFinds(/read-only/, /primary/, { env });
  const where = await startSite({ init: false, start: false });
  await assertFinds(/^schema/, /terse init/, { where });
});

test('a clock that is wrong', async () => {
  const { stdout } = await run('faketime', ['-f', '+0', 'printenv', 'LD_PRELOAD']);
  const env = {
    LD_PRELOAD: stdout.trim(),
    FAKETIME: '+5m',
    DONT_FAKE_MONOTONIC: '1',
    ASAN_OPTIONS: 'verify_asan_link_order=0',
  };
  await assertFinds(/(29\d|300) s ahead/, /NTP/, { env });
});

test('a cron job that has stopped, and the clicks that wait for it', async () => {
  const { code } = await site.create(DESTINATION);
  await site.terse(['cron']);
  await site.sql("UPDATE cron_runs SET finished_at = now() - interval '1 day'");
  await assertFinds(/^cron: last ran/, new RegExp(`\\* ${site.tersePath} cron --config`));

  await site.sql('ALTER TABLE click_receipts RENAME TO away');
  await site.visit(code);
  await run('find', [site.stateDir, '-type', 'f', '-exec', 'touch', '-d', '1 hour ago', '{}', '+']);
  await assertFinds(/^spool.*60 minutes/, /terse cron/);
  await site.sql('ALTER TABLE away RENAME TO click_receipts');
  await site.terse(['cron']);
  await site.terse(['doctor']);
});

test('a base_url where something else answers, or nothing', async (context) => {
  await assertFinds(/answers 404/, /does not reach/, seeing({ base_url: `${site.origin}/gone` }));

  const other = await startSite();
  context.after(() => other.stop());
  await assertFinds(/another install/, /TERSE_CONFIG/, seeing({ base_url: other.url }));
  await other.stop();
  await assertFinds(/^site/, /start the web server/, { where: other });
});

test('an Authorization header that Apache hides', async () => {
  const path = `${site.documentRoot}/go/.htaccess`;
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(/.*HTTP_AUTHORIZATION.*/, ''));
  await assertFinds(/Authorization header does not reach/, /HTTP_AUTHORIZATION/);
});
