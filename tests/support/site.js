// A whole install: config file, state_dir, schema, admin key, and a real web server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';

import { onExit, temporaryDirectory } from './cleanup.js';
import { request } from './http.js';
import { BUILD } from './paths.js';
import { Database, newDatabase } from './postgres.js';
import { Daemon, freePort, pidsRunning, run, sendSignal, UNPRIVILEGED } from './processes.js';
import { refuseSanitizerReport } from './sanitizers.js';
import { HOSTS, makeCertificate, startTlsProxy } from './servers.js';
import { waitUntil } from './wait.js';

function configValue(value) {
  if (Array.isArray(value)) return `{${value.map(configValue).join(', ')}}`;
  return JSON.stringify(value);
}

class Site {
  #daemons = [];

  constructor(options, database) {
    const { server = 'lighttpd', folder = '', tls = false } = options;
    const isUnprivileged = options.unprivileged ?? server !== 'lighttpd';
    Object.assign(this, { options, database, server, folder });
    this.account = isUnprivileged ? UNPRIVILEGED : {};
    this.port = options.port ?? freePort();
    this.tlsPort = tls ? freePort() : null;
    this.origin = tls ? `https://127.0.0.1:${this.tlsPort}` : `http://127.0.0.1:${this.port}`;
    this.url = this.origin + folder;

    this.dir = temporaryDirectory('site');
    this.configPath = `${this.dir}/.config/terse/terse.conf`;
    this.stateDir = `${this.dir}/state`;
    this.documentRoot = `${this.dir}/public_html`;
    this.logPath = `${this.dir}/error.log`;
    this.socketPath = `${this.dir}/terse.sock`;
    this.tersePath = `${this.dir}/terse`;
    const programDir = HOSTS[server].isSharedHost ? this.documentRoot + folder : this.dir;
    this.backendPath = `${programDir}/terse.fcgi`;

    this.config = {
      database: database?.connection,
      base_url: this.url,
      state_dir: this.stateDir,
      trusted_proxies: tls ? ['127.0.0.1'] : undefined,
    };
  }

  /** Copies of the programs tell this site's processes from others, and any account can run them. */
  async install() {
    this.#makeDirectory(this.documentRoot);
    this.#giveToAccount(this.dir);
    this.writeFile(this.logPath, '');
    onExit(() => this.#checkLog());
    const { backend = `${BUILD}/terse.fcgi`, init = true } = this.options;
    this.writeFile(this.backendPath, fs.readFileSync(backend), 0o755);
    this.writeFile(this.tersePath, fs.readFileSync(`${BUILD}/terse`), 0o755);
    this.configure(this.options.config);
    if (this.tlsPort) this.certificate = await makeCertificate(this);

    this.adminKey = this.options.sharing?.adminKey;
    if (init && !this.options.sharing) {
      // They go with TERSE_TEST_NEW_DATABASE, which a site on a cluster of its own does not use.
      const args = this.options.postgres ? '' : process.env.TERSE_TEST_INIT_ARGS;
      const fromEnvironment = args?.split(' ').filter(Boolean) ?? [];
      await this.terse(['init', ...(this.options.initArgs ?? fromEnvironment)]);
      this.adminKey = await this.addKey('admin', '--admin');
    }
  }

  #giveToAccount(path) {
    if (this.account.uid) fs.chownSync(path, this.account.uid, this.account.gid);
  }

  #makeDirectory(path) {
    if (fs.existsSync(path)) return;
    this.#makeDirectory(dirname(path));
    fs.mkdirSync(path);
    this.#giveToAccount(path);
  }

  /** Writes a file that belongs to the site's account, and returns its path. */
  writeFile(name, content, mode = 0o644) {
    const path = resolve(this.dir, name);
    this.#makeDirectory(dirname(path));
    fs.writeFileSync(path, content, { mode });
    this.#giveToAccount(path);
    return path;
  }

  /** Changes keys of the config file; undefined removes one. The server needs a restart. */
  configure(changes) {
    Object.assign(this.config, changes);
    const lines = Object.entries(this.config)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key} = ${configValue(value)}\n`);
    this.writeFile(this.configPath, lines.join(''), 0o600);
  }

  get baseUrl() {
    return this.config.base_url.replace(/\/$/, '');
  }

  /** Starts a process that ends with the web server and writes to its log. */
  startDaemon(command, args, env = {}) {
    const daemon = new Daemon(command, args, { log: this.logPath, env, ...this.account });
    this.#daemons.push(daemon);
    return daemon;
  }

  async start() {
    const { start, isSharedHost } = HOSTS[this.server];
    await start(this);
    // A server listens before the back ends that it spawns are running.
    if (!isSharedHost) {
      await waitUntil(() => this.backendPids().length >= (this.options.maxProcs ?? 1), {
        what: 'the back ends to start',
      });
    }
    if (this.tlsPort) await startTlsProxy(this);
  }

  /** Stops the servers and back ends, and throws if a sanitizer has reported anything. */
  async stop(signal = 'SIGTERM') {
    for (const daemon of this.#daemons.splice(0).reverse()) await daemon.stop(signal);
    await this.killBackends(signal);
    this.#checkLog();
  }

  async restart(changes) {
    await this.stop();
    if (changes) this.configure(changes);
    await this.start();
  }

  backendPids() {
    return pidsRunning(this.backendPath);
  }

  /** Signals the present back ends and waits for their end. lighttpd and mod_fcgid start others. */
  async killBackends(signal = 'SIGKILL') {
    const pids = this.backendPids();
    for (const pid of pids) sendSignal(pid, signal);
    await waitUntil(() => !this.backendPids().some((pid) => pids.includes(pid)), {
      what: `terse.fcgi to end on ${signal}`,
    });
  }

  /** What the web server and the back ends have logged. */
  log() {
    return fs.readFileSync(this.logPath, 'utf8');
  }

  #checkLog() {
    if (fs.existsSync(this.logPath)) refuseSanitizerReport(this.log(), `${this.server}'s back end`);
  }

  /** Runs the command line as the site's account. The options and result are those of run(). */
  terse(args, { env, ...options } = {}) {
    return run(this.tersePath, args, {
      ...this.account,
      env: { TERSE_CONFIG: this.configPath, ...env },
      ...options,
    });
  }

  async addKey(name, ...flags) {
    return (await this.terse(['key', 'add', name, ...flags])).stdout.trim();
  }

  sql(statements) {
    return this.database.sql(statements);
  }

  rows(query) {
    return this.database.rows(query);
  }

  /** A request as a visitor, to a path below the site's address. */
  request(path, options) {
    return request(this.url + path, { ca: this.certificate, ...options });
  }

  /** A request with a key, the admin's unless `key` is given, and an optional JSON body. */
  api(method, path, json, options) {
    return this.request(path, { method, json, key: this.adminKey, ...options });
  }

  /** Creates a link from a destination or from the API's fields, and returns it. */
  async create(fields, options) {
    const json = typeof fields === 'string' ? { longUrl: fields } : fields;
    const reply = await this.api('POST', '/v1/urls', json, options);
    assert.equal(reply.status, 201, reply.text);
    return reply.json;
  }

  /** Opens a short link as a browser would. */
  visit(code, options) {
    return this.request(`/${encodeURI(code)}`, options);
  }

  async stats(code, query = '', options = {}) {
    const path = `/v1/urls/${encodeURI(code)}/stats${query}`;
    const reply = await this.api('GET', path, undefined, options);
    assert.equal(reply.status, 200, reply.text);
    return reply.json;
  }
}

async function chooseDatabase({ database, sharing, postgres }) {
  if (typeof database === 'string') return new Database(database);
  return database ?? sharing?.database ?? postgres?.createDatabase() ?? newDatabase();
}

/** Installs and starts a site. tests/README.md lists the options. */
export async function startSite(options = {}) {
  const site = new Site(options, await chooseDatabase(options));
  await site.install();
  if (options.start ?? true) await site.start();
  return site;
}
