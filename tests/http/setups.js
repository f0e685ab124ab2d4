// Runs the same tests on every way to host terse: at the root, in a subfolder, and behind TLS.
import { after, before, describe, it } from 'node:test';

import { startSite } from '../support/index.js';

const SERVERS = {
  lighttpd: { server: 'lighttpd' },
  'lighttpd-4': { server: 'lighttpd', maxProcs: 4 },
  'apache-fcgid': { server: 'apache-fcgid', requestsPerProcess: 25 },
  'apache-proxy': { server: 'apache-proxy' },
  'apache-cgi': { server: 'apache-cgi' },
  nginx: { server: 'nginx' },
};
const PLACES = { '': {}, '-folder': { folder: '/go' }, '-tls': { tls: true } };

const ALL = new Map(
  Object.entries(SERVERS).flatMap(([name, server]) =>
    Object.entries(PLACES).map(([suffix, place]) => [name + suffix, { ...server, ...place }]),
  ),
);
const CHOSEN = process.env.TERSE_TEST_SERVERS?.split(',') ?? [...ALL.keys()];

/** Much of the time goes in waiting, for an expiry or for mod_fcgid, so set-ups overlap. */
const AT_ONCE = 3;

/**
 * `define` is given a function like node:test's `test`, whose body receives the set-up's site.
 * The tests of one set-up share that site and run in order.
 */
export function onEverySetup(subject, config, define) {
  describe(subject, { concurrency: AT_ONCE }, () => {
    for (const name of CHOSEN) {
      if (!ALL.has(name)) throw new Error(`No set-up ${name}; there are ${[...ALL.keys()]}`);
      describe(name, { concurrency: 1 }, () => {
        let site;
        before(async () => {
          site = await startSite({ ...ALL.get(name), config });
        });
        after(() => site?.stop());
        define((title, body) => it(`${title} (${name})`, (context) => body(site, context)));
      });
    }
  });
}
