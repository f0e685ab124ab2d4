// Installs from the .deb, the source tarball and a clone, each into a scratch folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';

import { BUILD, ROOT, run, temporaryDirectory } from '../support/index.js';
import { assertWorks, filesIn, make, setUp, startLighttpd } from './support.js';

async function makePackage(target) {
  const { stdout } = await make([target, `B=${BUILD}`]);
  return resolve(ROOT, stdout.trim().split('\n').at(-1));
}

async function assertServes(prefix, dir) {
  const install = await setUp(`${prefix}/bin/terse`, dir, ['--server', 'lighttpd']);
  assert.ok(install.files[0].includes(`"${prefix}/libexec/terse.fcgi"`));
  const server = await startLighttpd(install);
  await assertWorks(install).finally(() => server.stop());
}

// The second build compiles only the files that differ from the first's.
const compiler = `CC=CCACHE_DIR=${temporaryDirectory('ccache')} ccache cc`;

async function assertInstallsFrom(source, dir) {
  await make(['install', '-j2', compiler, 'CFLAGS=-O0', `PREFIX=${dir}/local`], source);
  fs.rmSync(source, { recursive: true });
  await assertServes(`${dir}/local`, dir);
}

test('the .deb installs, serves, and is removed without a trace', async () => {
  const deb = await makePackage('deb');
  const { stdout: depends } = await run('dpkg-deb', ['--field', deb, 'Depends']);
  assert.match(depends, /libfcgi.*liblmdb0.*libpq5/);

  const root = temporaryDirectory('deb');
  fs.mkdirSync(`${root}/var/lib/dpkg/updates`, { recursive: true });
  fs.writeFileSync(`${root}/var/lib/dpkg/status`, '');
  // The scratch root knows no packages: the libraries are this machine's.
  const flags = [`--root=${root}`, '--log=/dev/null', '--force-depends,not-root'];
  await run('dpkg', [...flags, '--path-include=*', '--install', deb]);
  assert.ok(fs.existsSync(`${root}/usr/share/man/man1/terse.1.gz`));
  await assertServes(`${root}/usr`, temporaryDirectory('install'));

  await run('dpkg', [...flags, '--purge', 'terse']);
  assert.deepEqual(
    (await filesIn(root)).filter((path) => !path.startsWith('var/lib/dpkg/')),
    [],
  );
});

test('the source tarball builds and installs, and the source can go', async () => {
  const dir = temporaryDirectory('dist');
  await run('tar', ['-xzf', await makePackage('dist'), '-C', dir]);
  await assertInstallsFrom(`${dir}/${fs.readdirSync(dir)[0]}`, dir);
});

const skip = !fs.existsSync(`${ROOT}/.git`) && 'this is no git checkout';

test('a clone builds and installs, and the source can go', { skip }, async () => {
  const dir = temporaryDirectory('clone');
  await run('git', ['clone', '--quiet', '--depth=1', `file://${ROOT}`, `${dir}/terse`]);
  await assertInstallsFrom(`${dir}/terse`, dir);
});

test('DESTDIR stages an install, and uninstall removes just that', async () => {
  const stage = temporaryDirectory('stage');
  const variables = [`B=${BUILD}`, `DESTDIR=${stage}`, 'PREFIX=/opt/my terse'];
  const prefix = `${stage}/opt/my terse`;
  await make(['install', ...variables]);

  const example = fs.readFileSync(`${prefix}/share/doc/terse/lighttpd.conf.example`, 'utf8');
  assert.ok(example.includes('"/opt/my terse/libexec/terse.fcgi"'));
  fs.writeFileSync(`${prefix}/bin/other`, '');
  await make(['uninstall', ...variables]);
  assert.deepEqual(await filesIn(stage), ['opt/my terse/bin/other']);
});

test('the man pages are well formed, and lack no command, option or key', async () => {
  await make(['man', `B=${BUILD}`]);
  const pages = {};
  for (const name of fs.readdirSync(`${ROOT}/docs/man`)) {
    await run('mandoc', ['-Tlint', '-Wwarning', `${BUILD}/man/${name}`]);
    const { stdout } = await run('mandoc', ['-Tascii', `${BUILD}/man/${name}`]);
    pages[name] = stdout.replace(/.[\b]/g, '');
  }

  const namesIn = async (pattern, path) => {
    const { stdout } = await run('grep', ['-rhoP', pattern, path], { cwd: ROOT });
    return stdout.trim().split('\n');
  };
  const help = (await run(`${BUILD}/terse`, ['--help'])).stdout;
  const commands = help.match(/(?<=^ {2})[a-z]+( [a-z-]+)?/gm);
  assert.ok(commands.length > 20);
  for (const command of commands) {
    const { stdout } = await run(`${BUILD}/terse`, [...command.split(' '), '--help']);
    for (const word of [`terse ${command}`, ...(stdout.match(/--[a-z-]+/g) ?? [])]) {
      assert.ok(pages['terse.1'].includes(word), word);
    }
  }
  for (const key of await namesIn('^ +KEY\\(\\K\\w+', 'fcgi/lib/base/config.c')) {
    assert.match(pages['terse.conf.5'], new RegExp(`^ {7}(\\w+, )*${key}\\b`, 'm'));
  }
});
