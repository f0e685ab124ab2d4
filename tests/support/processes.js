// Short commands and long-lived servers.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { connect } from 'node:net';

import { onExit } from './cleanup.js';
import { ROOT } from './paths.js';
import { refuseSanitizerReport } from './sanitizers.js';
import { waitUntil } from './wait.js';

/** Spawn options for an account without privileges: "nobody" for root, else the present user. */
export const UNPRIVILEGED = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

const STOP_TIMEOUT_MS = 10_000;

// Debian keeps servers outside an ordinary user's PATH.
process.env.PATH += ':/usr/sbin:/sbin';

/** A port that no other test is given until this process ends, however late or seldom it listens. */
export function freePort() {
  for (;;) {
    const port = Number(execFileSync(`${ROOT}/scripts/free-port`));
    const claim = `/tmp/terse-port-${port}`;
    try {
      closeSync(openSync(claim, 'wx'));
      onExit(() => rmSync(claim, { force: true }));
      return port;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
  }
}

/** Whether a loopback port, or the path of a Unix socket, takes connections. */
export function isListening(address) {
  return new Promise((resolve) => {
    const socket = typeof address === 'number' ? connect(address, '127.0.0.1') : connect(address);
    socket.on('error', () => resolve(false));
    socket.on('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/** Sends a signal to a process, or to a group if `pid` is negative. It may have ended already. */
export function sendSignal(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/**
 * Runs a command to its end and gives { status, signal, stdout, stderr }. A failure throws unless
 * `check` is false. The promise has the process as `child`. Other options are those of spawn().
 */
export function run(command, args = [], { input, check = true, env, ...options } = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, ...options });
  const forget = onExit(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  // A command may end without reading its input.
  child.stdin?.on('error', () => {}).end(input);

  const finished = once(child, 'close').then(([status, signal]) => {
    forget();
    const line = [command, ...args].join(' ');
    refuseSanitizerReport(output.stderr, line);
    if (check && status !== 0) {
      throw new Error(`${line} ended with ${status ?? signal}:\n${output.stderr}`);
    }
    return { status, signal, ...output };
  });
  return Object.assign(finished, { child });
}

function pidsWhere(matches) {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        return pid > 0 && matches(`/proc/${pid}`);
      } catch {
        return false; // It has ended, or is someone else's.
      }
    });
}

/** The processes that run the program file at `path`, even if it has been replaced since. */
export function pidsRunning(path) {
  return pidsWhere((proc) => [path, `${path} (deleted)`].includes(readlinkSync(`${proc}/exe`)));
}

function pidsInGroup(leader) {
  return pidsWhere((proc) => {
    const stat = readFileSync(`${proc}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const { 0: state, 2: group, 17: threads } = fields;
    // A process is a zombie once its first thread has ended, while others may still hold a port.
    return Number(group) === leader && (state !== 'Z' || Number(threads) > 1);
  });
}

function pauseThread(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** A server and its children, with their output appended to the file `log`. Stopped on exit. */
export class Daemon {
  #forget;

  constructor(command, args, { log, env, ...options }) {
    const output = openSync(log, 'a');
    this.command = command;
    this.log = log;
    this.child = spawn(command, args, {
      cwd: '/',
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', output, output],
      detached: true,
      ...options,
    });
    closeSync(output);
    this.child.unref();
    this.pid = this.child.pid;
    this.#forget = onExit(() => this.#stopNow());
  }

  get hasEnded() {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  /** Waits until it listens on a loopback port or a Unix socket. */
  async listening(address) {
    await waitUntil(async () => this.hasEnded || (await isListening(address)), {
      what: `${this.command} to listen on ${address}`,
    });
    if (this.hasEnded) throw new Error(`${this.command} ended:\n${readFileSync(this.log)}`);
    return this;
  }

  /** Signals the whole group and waits for its end. What ignores the signal is killed. */
  async stop(signal = 'SIGTERM') {
    if (!this.#forget) return;
    this.#signalGroup(signal);
    try {
      await waitUntil(() => this.hasEnded && pidsInGroup(this.pid).length === 0, {
        timeout: STOP_TIMEOUT_MS,
        what: `${this.command} and its children to end on ${signal}`,
      });
    } finally {
      sendSignal(-this.pid, 'SIGKILL');
      this.#forget?.();
      this.#forget = null;
    }
  }

  /** SIGCONT goes first: a late one would cancel LeakSanitizer's stop at exit, and hang it. */
  #signalGroup(signal) {
    sendSignal(-this.pid, 'SIGCONT');
    sendSignal(-this.pid, signal);
  }

  #stopNow() {
    if (!this.pid) return;
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    this.#signalGroup('SIGTERM');
    while (pidsInGroup(this.pid).length > 0 && Date.now() < deadline) pauseThread(20);
    sendSignal(-this.pid, 'SIGKILL');
  }
}
