// Every way to host terse, each started from the example file that we ship. The configuration
// written here is only what the distribution or the hosting company would provide around it.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

import { ROOT } from './paths.js';
import { run } from './processes.js';

/** An example file with some of its text replaced. Each text must be there. */
export function example(path, replacements) {
  let text = readFileSync(`${ROOT}/${path}`, 'utf8');
  for (const [from, to] of Object.entries(replacements)) {
    if (!text.includes(from)) throw new Error(`${path} no longer holds ${from}`);
    text = text.replaceAll(from, () => to);
  }
  return text;
}

async function startLighttpd(site) {
  const config = example('lighttpd.conf.example', {
    'var.folder = ""': `var.folder = "${site.folder}"`,
    '"0.0.0.0"': '"127.0.0.1"',
    'server.port = 80': `server.port = ${site.port}`,
    'server.username = "www-data"': '',
    'server.groupname = "www-data"': '',
    '/var/www/html': site.documentRoot,
    '/usr/local/libexec/terse.fcgi': site.backendPath,
    '/run/lighttpd/terse.sock': site.socketPath,
    '"max-procs" => 1': `"max-procs" => ${site.options.maxProcs ?? 1}`,
    '/etc/terse/terse.conf': site.configPath,
  });
  const path = site.writeFile('lighttpd.conf', config + (site.options.serverConfig ?? ''));
  await site.startDaemon('lighttpd', ['-D', '-f', path]).listening(site.port);
}

async function startApache(site, modules, body) {
  const loads = ['mpm_event', 'authz_core', ...modules].map(
    (name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`,
  );
  const path = site.writeFile(
    'apache.conf',
    `${loads.join('\n')}
     ServerName 127.0.0.1
     ServerRoot ${site.dir}
     DefaultRuntimeDir ${site.dir}
     PidFile apache.pid
     ErrorLog ${site.logPath}
     Listen 127.0.0.1:${site.port}
     StartServers 1
     MaxKeepAliveRequests 0
     DocumentRoot ${site.documentRoot}
     ${body}
     ${site.options.serverConfig ?? ''}\n`,
  );
  await site.startDaemon('apache2', ['-DFOREGROUND', '-f', path]).listening(site.port);
}

/** Writes the .htaccess of a shared-hosting account, beside the site's terse.fcgi. */
export function writeHtaccess(site, handler) {
  const setEnv = {
    '#SetEnv': 'SetEnv',
    '/home/alice/.config/terse/second.conf': site.configPath,
  };
  const text = example(
    `docs/examples/htaccess-${handler}`,
    site.options.setEnv === false ? {} : setEnv,
  );
  site.writeFile(`${dirname(site.backendPath)}/.htaccess`, text);
}

function startSharedHost(site, handler, settings) {
  writeHtaccess(site, handler);
  return startApache(
    site,
    ['dir', 'env', 'mime', 'rewrite', handler],
    `TypesConfig /dev/null
     <Directory ${site.documentRoot}>
       Options SymLinksIfOwnerMatch
       AllowOverride FileInfo Options
     </Directory>
     ${settings}`,
  );
}

function startApacheFcgid(site) {
  return startSharedHost(
    site,
    'fcgid',
    `FcgidIPCDir ${site.dir}/fcgid
     FcgidProcessTableFile ${site.dir}/fcgid.table
     FcgidSpawnScoreUpLimit 100000
     FcgidMaxRequestsPerProcess ${site.options.requestsPerProcess ?? 0}
     FcgidErrorScanInterval 1
     FcgidZombieScanInterval 1`,
  );
}

function spawnBackend(site) {
  const args = ['-n', '-b', '4096', '-s', site.socketPath, '--', site.backendPath];
  const env = { TERSE_CONFIG: site.configPath };
  return site.startDaemon('spawn-fcgi', args, env).listening(site.socketPath);
}

async function startApacheProxy(site) {
  await spawnBackend(site);
  const virtualHost = example('docs/examples/apache-proxy-fcgi.conf', {
    '*:80': `*:${site.port}`,
    'sho.rt': '127.0.0.1',
    '<Location "/">': `<Location "${site.folder || '/'}">`,
    '/run/terse.sock': site.socketPath,
  });
  await startApache(site, ['proxy', 'proxy_fcgi'], virtualHost);
}

function startNginxWith(site, name, port, body) {
  const temporary = `${site.dir}/${name}`;
  const paths = ['client_body', 'fastcgi', 'proxy', 'scgi', 'uwsgi'].map(
    (kind) => `${kind}_temp_path ${temporary}-${kind};`,
  );
  const path = site.writeFile(
    `${name}.conf`,
    `daemon off;
     master_process off;
     pid ${temporary}.pid;
     error_log stderr;
     events { worker_connections 1000; }
     http {
       access_log off;
       root ${site.documentRoot};
       ${paths.join('\n')}
       ${body}
     }\n`,
  );
  return site.startDaemon('nginx', ['-c', path]).listening(port);
}

async function startNginx(site) {
  await spawnBackend(site);
  const server = example('docs/examples/nginx.conf', {
    'listen 80': `listen 127.0.0.1:${site.port}`,
    'location / ': `location ${site.folder}/ `,
    '/run/terse.sock': site.socketPath,
  });
  await startNginxWith(site, 'nginx', site.port, server + (site.options.serverConfig ?? ''));
}

/** Makes a certificate for 127.0.0.1, and returns it. */
export async function makeCertificate(site) {
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  const files = ['-keyout', 'tls.key', '-out', 'tls.pem'];
  await run('openssl', ['req', '-x509', ...subject, ...key, ...files], {
    cwd: site.dir,
    ...site.account,
  });
  return readFileSync(`${site.dir}/tls.pem`);
}

export async function startTlsProxy(site) {
  const server = example('docs/examples/tls-proxy.conf', {
    'listen 443': `listen 127.0.0.1:${site.tlsPort}`,
    '/etc/ssl/certs/sho.rt.pem': `${site.dir}/tls.pem`,
    '/etc/ssl/private/sho.rt.key': `${site.dir}/tls.key`,
    '127.0.0.1:8080': `127.0.0.1:${site.port}`,
  });
  await startNginxWith(site, 'tls-proxy', site.tlsPort, server);
}

/** On a shared host the program lies in the document root. */
export const HOSTS = {
  lighttpd: { start: startLighttpd },
  'apache-fcgid': { start: startApacheFcgid, isSharedHost: true },
  'apache-proxy': { start: startApacheProxy },
  'apache-cgi': { start: (site) => startSharedHost(site, 'cgi', ''), isSharedHost: true },
  nginx: { start: startNginx },
};

export const SERVERS = Object.keys(HOSTS);
