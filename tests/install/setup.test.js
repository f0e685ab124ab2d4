// `terse setup`: its questions, its files, and running it again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { BUILD, newDatabase, run, temporaryDirectory, UNPRIVILEGED } from '../support/index.js';
import { assertWorks, filesIn, readSetup, setUp, startLighttpd } from './support.js';

const programs = temporaryDirectory('programs');
for (const name of ['terse', 'terse.fcgi'])
  fs.copyFileSync(`${BUILD}/${name}`, `${programs}/${name}`);
const TERSE = `${programs}/terse`;

const modeOf = (path) => fs.statSync(path).mode & 0o777;

function trySetup(dir, args, input) {
  return run(TERSE, ['setup', '--config', `${dir}/terse.conf`, ...args], { input, check: false });
}

test('it asks for what it was not told, and keeps any password as it is', async () => {
  const dir = temporaryDirectory('setup');
  const database = `${(await newDatabase()).connection} password='a"b\\\\c\${HOME}#d'`;
  const { stdout, stderr } = await trySetup(dir, [], `${database}\nhttps://sho.rt/\n`);
  assert.match(stderr, /database.*address/s);
  assert.match(readSetup(stdout).key, /^[\w-]{32,}$/);
  assert.equal(modeOf(`${dir}/terse.conf`), 0o600);

  // It refuses a value that differs from the file's.
  const again = await trySetup(dir, ['--database', database, '--base-url', 'https://sho.rt/']);
  assert.equal(again.status, 0, again.stderr);
  assert.equal(readSetup(again.stdout).key, undefined);
  const other = await trySetup(dir, ['--base-url', 'https://other.example']);
  assert.equal(other.status, 1);
  assert.match(other.stderr, /exists, with another base-url/);
});

test('a wrong answer is named, and leaves no file', async () => {
  const dir = temporaryDirectory('setup');
  const good = ['--database', (await newDatabase()).connection, '--base-url', 'https://sho.rt'];
  for (const [args, status, cause] of [
    [[], 2, /--database/],
    [[...good, '--server', 'iis'], 2, /fcgid, cgi, lighttpd/],
    [[...good, '--user', 'no-such-user'], 2, /no-such-user/],
    [[...good, '--server', 'nginx', '--config', `${dir}/my links.conf`], 1, /spaces/],
    [[...good, '--web-folder', dir], 1, /download/],
    [[...good.slice(0, 3), 'ftp://sho.rt'], 1, /^terse: base_url must be/],
    [[...good.slice(0, 3), 'http://[::1'], 1, /^terse: base_url must be/],
    [['--database', `host=${dir}`, ...good.slice(2)], 1, /cannot reach the database/],
  ]) {
    const result = await trySetup(dir, args);
    assert.match(result.stderr, cause);
    assert.equal(result.status, status);
    assert.deepEqual(await filesIn(dir), []);
  }
});

test('each server’s stanza has this install’s paths, host and folder', async () => {
  for (const [server, parts] of Object.entries({
    apache: ['<Location "/go">', 'ServerName 127.0.0.1'],
    nginx: ['location /go/ {', 'server_name 127.0.0.1;'],
    cgi: ['cgi-script', '[L]\n', '\nexport TERSE_CONFIG='],
  })) {
    const { files, config } = await setUp(TERSE, temporaryDirectory('setup'), ['--server', server]);
    for (const part of [...parts, config, `${TERSE}.fcgi`]) {
      assert.ok(files.join('').includes(part), `${server}: ${part}`);
    }
    assert.doesNotMatch(files.join(''), /alice|sho\.rt/);
  }
});

test('an .htaccess that is there is left alone', async () => {
  const dir = temporaryDirectory('setup');
  fs.mkdirSync(`${dir}/www`);
  fs.writeFileSync(`${dir}/www/.htaccess`, '# mine\n');
  const { text } = await setUp(TERSE, dir, ['--web-folder', `${dir}/www`]);
  assert.match(text, /left alone.*RewriteEngine/s);
  assert.equal(fs.readFileSync(`${dir}/www/.htaccess`, 'utf8'), '# mine\n');
});

test('root sets up for the web server’s user', { skip: process.getuid() !== 0 }, async () => {
  const dir = temporaryDirectory('setup');
  const install = await setUp(TERSE, dir, ['--user', 'nobody']);
  const { uid, gid } = fs.statSync(install.config);
  assert.deepEqual([uid, gid, modeOf(install.config)], [0, UNPRIVILEGED.gid, 0o640]);
  assert.match(install.text, /crontab -u nobody/);

  // As /run/lighttpd is.
  fs.chownSync(dir, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
  const server = await startLighttpd(install);
  await assertWorks(install, UNPRIVILEGED).finally(() => server.stop());
});
