// The bundle: on a shared Apache account, and in a root that has no library at all.
import assert from 'node:assert/strict';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { test } from 'node:test';

import { assertRedirect, DESTINATION } from '../http/expect.js';
import {
  BUILD,
  freePort,
  request,
  ROOT,
  run,
  sharedPostgres,
  startSite,
  temporaryDirectory,
  UNPRIVILEGED,
} from '../support/index.js';
import { pidsRunning } from '../support/processes.js';
import { assertWorks, make, readSetup, startLighttpd } from './support.js';

const tarball = resolve(
  ROOT,
  (await make(['bundle', `B=${BUILD}`])).stdout.trim().split('\n').at(-1),
);

async function unpack(folder) {
  fs.mkdirSync(folder, { recursive: true });
  await run('tar', ['-xzf', tarball, '-C', folder, '--strip-components=1']);
  return folder;
}

for (const handler of ['fcgid', 'cgi']) {
  test(`an account sets it up with one command, and upgrades it (${handler})`, async (context) => {
    const server = `apache-${handler}`;
    const site = await startSite({ server, folder: '/go', init: false });
    context.after(() => site.stop());
    // Only the hosting company's Apache stays.
    for (const path of [site.configPath, site.tersePath, dirname(site.backendPath)]) {
      fs.rmSync(path, { recursive: true });
    }

    // As another install in the folder above might say.
    site.writeFile(`${site.documentRoot}/.htaccess`, 'SetEnv TERSE_CONFIG /no/such.conf\n');

    const current = `${site.dir}/Alice’s links`;
    fs.symlinkSync(await unpack(`${site.dir}/one`), current);
    const flags = {
      config: site.configPath,
      database: site.database.connection,
      'base-url': site.url,
      'state-dir': site.stateDir,
      'web-folder': '../public_html/go',
      server: handler,
    };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const setUp = () =>
      run(`${current}/bin/terse`, ['setup', ...args], { ...site.account, cwd: current });
    const { stdout } = await setUp();
    const install = { ...readSetup(stdout), url: site.url };
    await assertWorks(install, site.account);

    await run('ln', ['-sfn', await unpack(`${site.dir}/two`), current]);
    await setUp();
    fs.rmSync(`${site.dir}/one`, { recursive: true });
    await assertWorks(install, site.account);
    if (handler === 'fcgid') assert.ok(pidsRunning(`${site.dir}/two/lib/ld.so`).length > 0);
  });
}

test('it carries a licence and a source for each package that it took a library from', async () => {
  const licenses = `${await unpack(temporaryDirectory('bundle'))}/share/licenses`;
  const packages = fs.readFileSync(`${licenses}/SOURCES`, 'utf8').match(/^\S+(?=: \S+=)/gm);
  for (const name of ['libc6', 'libpq5', 'liblmdb0']) assert.ok(packages.includes(name), name);
  for (const name of [...packages, 'common/LGPL-2.1']) {
    assert.ok(fs.statSync(`${licenses}/${name}`).size > 0, name);
  }
});

/** Answers every question for an IPv4 address with 127.0.0.1. A resolver only asks port 53. */
async function startNameServer() {
  const socket = dgram.createSocket('udp4');
  socket.on('message', (query, { port, address }) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const isIpv4 = question.at(-3) === 1;
    const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, isIpv4 ? 1 : 0, 0, 0, 0, 0];
    const answer = isIpv4 ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1] : [];
    socket.send(Buffer.from([...header, ...question, ...answer]), port, address);
  });
  socket.bind(53, `127.53.${process.pid % 256}.1`);
  await once(socket, 'listening');
  return socket;
}

const skip = process.getuid() !== 0 && 'needs root, for chroot';

test(
  'it needs no library, shell or environment, and finds its home and its database',
  { skip },
  async (context) => {
    const nameServer = await startNameServer();
    context.after(() => nameServer.close());
    const { uid, gid } = UNPRIVILEGED;
    const root = temporaryDirectory('root');
    await unpack(`${root}/home/alice/terse`);
    await run('chown', ['-R', `${uid}:${gid}`, `${root}/home/alice`]);
    fs.mkdirSync(`${root}/etc`);
    for (const [name, text] of Object.entries({
      passwd: `alice:x:${uid}:${gid}::/home/alice:/bin/false`,
      'nsswitch.conf': 'passwd: compat\nhosts: files dns',
      'resolv.conf': `nameserver ${nameServer.address().address}`,
    })) {
      fs.writeFileSync(`${root}/etc/${name}`, `${text}\n`);
    }
    const chroot = (await run('sh', ['-c', 'command -v chroot'])).stdout.trim();
    const inRoot = (variables, program, ...args) => [
      '-i',
      ...variables,
      chroot,
      `--userspec=${uid}:${gid}`,
      root,
      `/home/alice/terse/${program}`,
      ...args,
    ];

    const port = freePort();
    const url = `http://127.0.0.1:${port}`;
    const { name, postgres } = await (await sharedPostgres()).createDatabase();
    const database = `host=database.test port=${postgres.port} user=terse dbname=${name}`;
    const flags = ['--database', database, '--base-url', url];
    const { key } = readSetup(
      (await run('env', inRoot([], 'bin/terse', 'setup', ...flags))).stdout,
    );
    assert.ok(fs.existsSync(`${root}/home/alice/.config/terse/terse.conf`));

    const dir = temporaryDirectory('lighttpd');
    const backend = inRoot([], 'libexec/terse.fcgi').join(' ');
    const config = `server.modules = ("mod_fastcgi")
    server.bind = "127.0.0.1"
    server.port = ${port}
    server.document-root = "${dir}"
    fastcgi.server = ("/" => (("bin-path" => "/usr/bin/env ${backend}", "max-procs" => 1,
                               "socket" => "${dir}/terse.sock", "check-local" => "disable")))\n`;
    const server = await startLighttpd({ files: [config], dir, port });
    context.after(() => server.stop());
    const { json: link } = await request(`${url}/v1/urls`, { key, json: { longUrl: DESTINATION } });
    assertRedirect(await request(link.shortUrl));
    await run('env', inRoot([], 'bin/terse', 'doctor'));

    const cgi = ['GATEWAY_INTERFACE=CGI/1.1', 'REQUEST_METHOD=GET', `REQUEST_URI=/${link.code}`];
    const { stdout } = await run('env', inRoot(cgi, 'libexec/terse.fcgi'));
    assert.ok(stdout.includes(`Location: ${DESTINATION}\r\n`), stdout);
    assert.ok(fs.existsSync(`${root}/home/alice/.local/state/terse/terse`));
  },
);
