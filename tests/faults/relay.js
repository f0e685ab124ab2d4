// A loopback relay in front of a test's PostgreSQL, which can count queries and delay a reply.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

import { waitForHealth } from './support.js';

const PATIENCE_MS = 30_000;

class Relay {
  #isSilent = false;
  #sockets = new Set();
  #trap = null;
  #sent = [];

  constructor(database) {
    [this.port, this.name] = [/port=(\d+)/, /dbname=(\w+)/].map(
      (key) => key.exec(database.connection)[1],
    );
    this.server = createServer({ noDelay: true }, (client) => this.#join(client));
  }

  get connection() {
    return `host=127.0.0.1 port=${this.server.address().port} user=terse dbname=${this.name}`;
  }

  #join(client) {
    const server = connect({ host: '127.0.0.1', port: this.port, noDelay: true });
    for (const [socket, other] of [
      [client, server],
      [server, client],
    ]) {
      this.#sockets.add(socket);
      socket.on('error', () => {}).on('close', () => other.destroy());
    }
    let isMarked = false;
    client.on('data', (bytes) => {
      this.#sent.push(bytes);
      isMarked = this.#trap?.after && bytes.includes(this.#trap.after);
      server.write(bytes);
    });
    server.on('data', (bytes) => {
      if (this.#isSilent) return;
      const trap = this.#trap;
      if (!trap || !(isMarked || (trap.holding && bytes.includes(trap.holding)))) {
        client.write(bytes);
        return;
      }
      this.#trap = null;
      server.pause();
      const release = () => client.write(bytes, () => server.resume());
      trap.spring({ release, cut: () => client.destroy() });
    });
  }

  /**
   * Holds back the next reply that is `holding` a text, or that comes `after` a message with a text.
   * Once it has one, it gives { release(), cut() }.
   */
  hold(when) {
    return new Promise((spring, reject) => {
      this.#trap = { ...when, spring };
      const fail = () => reject(new Error(`no reply came ${JSON.stringify(when)}`));
      setTimeout(fail, PATIENCE_MS).unref();
    });
  }

  /** From now on no reply gets through. */
  silence() {
    this.#isSilent = true;
  }

  /** How many messages to the database have held this text. */
  asked(text) {
    return this.#sent.filter((bytes) => bytes.includes(text)).length;
  }

  close() {
    for (const socket of this.#sockets) socket.destroy();
    this.server.close();
  }
}

/** Starts the site with a relay between it and its database, until the test ends. */
export async function startRelayed(context, site) {
  const relay = new Relay(site.database);
  await once(relay.server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => relay.close());
  await site.restart({ database: relay.connection });
  await waitForHealth(site, 'ok'); // The relay is silent whenever this process is busy.
  return relay;
}
