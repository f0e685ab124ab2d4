// An Apache account with only .htaccess.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { inParallel, request, run, startPostgres, startSite } from '../support/index.js';
import { assertRedirect, assertStatus, countStatuses, DESTINATION } from './expect.js';

/** Server settings that give the account the site's folder as its home, in the user database. */
function homeSettings(site) {
  const { uid = process.getuid(), gid = process.getgid() } = site.account;
  const variables = {
    LD_PRELOAD: 'libnss_wrapper.so',
    NSS_WRAPPER_PASSWD: site.writeFile('passwd', `alice:x:${uid}:${gid}::${site.dir}:/bin/sh\n`),
    NSS_WRAPPER_GROUP: site.writeFile('group', `alice:x:${gid}:\n`),
    NSS_WRAPPER_DISABLE_DEEPBIND: '1',
    ASAN_OPTIONS: 'verify_asan_link_order=0',
  };
  const directive = site.server === 'apache-cgi' ? 'SetEnv' : 'FcgidInitialEnv';
  return Object.entries(variables)
    .map(([name, value]) => `${directive} ${name} ${value}\n`)
    .join('');
}

/** Puts a second install's program and .htaccess in a subfolder of the first one's account. */
function addInstall(site, second) {
  for (const name of ['terse.fcgi', '.htaccess']) {
    const content = readFileSync(`${second.documentRoot}/two/${name}`, 'latin1');
    const moved =
      name === '.htaccess'
        ? content.replace(second.configPath, `${site.dir}/.config/terse/two.conf`)
        : content;
    site.writeFile(`${site.documentRoot}/two/${name}`, Buffer.from(moved, 'latin1'), 0o755);
  }
  site.writeFile(
    '.config/terse/two.conf',
    `database = "${second.database.connection}"\nbase_url = "${site.url}/two"\n`,
    0o600,
  );
}

for (const server of ['apache-fcgid', 'apache-cgi']) {
  test(`one account holds two installs, found without an environment (${server})`, async (context) => {
    const site = await startSite({ server, setEnv: false, start: false });
    context.after(() => site.stop());
    site.configure({ state_dir: undefined });
    site.options.serverConfig = homeSettings(site);

    const second = await startSite({ server, folder: '/two' });
    await second.stop();
    addInstall(site, second);
    await site.start();

    const createIn = (folder, key, longUrl) =>
      site.api('POST', `${folder}/v1/urls`, { longUrl, customAlias: 'same-name' }, { key });
    assert.equal((await createIn('/two', site.adminKey, DESTINATION)).status, 401);
    const [one, two] = [
      await createIn('', site.adminKey, 'https://example.com/one'),
      await createIn('/two', second.adminKey, 'https://example.com/two'),
    ];
    for (const { json: link } of [one, two, one, two])
      assertRedirect(await request(link.shortUrl), link.longUrl);
    assert.equal(two.json.shortUrl, `${site.url}/two/same-name`);

    await site.api('DELETE', '/v1/urls/same-name');
    await assertStatus(site, 'same-name', 410);
    assertRedirect(await request(two.json.shortUrl), 'https://example.com/two');
    for (const name of ['terse', 'two'])
      assert.ok(existsSync(`${site.dir}/.local/state/terse/${name}`), name);

    const { stdout } = await run('find', ['.', '-type', 'f'], { cwd: site.documentRoot });
    assert.deepEqual(stdout.trim().split('\n').sort(), [
      './.htaccess',
      './terse.fcgi',
      './two/.htaccess',
      './two/terse.fcgi',
    ]);
  });
}

test('under CGI a hit needs no connection, and statistics are current when asked for', async (context) => {
  const postgres = await startPostgres({ settings: { log_connections: 'on' } });
  const site = await startSite({ server: 'apache-cgi', postgres });
  context.after(() => site.stop());
  const connections = () => postgres.log().split('connection received').length - 1;
  const { code } = await site.create(DESTINATION);

  const [before, start] = [connections(), Date.now()];
  assert.deepEqual(countStatuses(await inParallel(150, 3, () => site.visit(code))), { 302: 150 });
  const [made, seconds] = [connections() - before, (Date.now() - start) / 1000];
  assert.ok(before > 0);
  assert.ok(made <= seconds + 2, `${made} connections in ${seconds} s`);
  assert.equal((await site.stats(code)).total, 150);

  await postgres.stop();
  assertRedirect(await site.visit(code));
  await assertStatus(site, 'not-cached', 503);
});
