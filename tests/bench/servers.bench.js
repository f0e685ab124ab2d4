// Each other web server, beside a responder that does nothing on the same server.
import assert from 'node:assert/strict';

import { BROWSER, run } from '../support/index.js';
import {
  alternate,
  baselineSite,
  benchSite,
  redirects,
  report,
  scaled,
  seededCode,
  wrk,
} from './support/index.js';

const LINKS = scaled(100_000);
const STARTS = 200;

async function compare(what, options, { connections = 64, idle = 'floor', atLeast }) {
  const site = await benchSite({ links: LINKS, warm: true, ...options });
  const idleSite = await baselineSite(idle, options);
  // Some servers start their processes as the load comes, and must not do so while measured.
  const rush = { connections: Math.max(connections, 16), seconds: 3 };
  await Promise.all([wrk(idleSite, rush), redirects(site, rush)]);
  const load = { connections };
  const { nothing, terse } = await alternate({
    nothing: () => wrk(idleSite, load),
    terse: () => redirects(site, load),
  });
  report(what, {
    value: terse.rate,
    unit: '/s',
    baseline: nothing.rate,
    against: 'doing nothing',
    atLeast,
  });
}

/** Starts the back end as a CGI program, with no web server's work in the figure. */
async function timeStarts(site) {
  const env = {
    GATEWAY_INTERFACE: 'CGI/1.1',
    REQUEST_METHOD: 'GET',
    REQUEST_URI: `/${seededCode(1)}`,
    REMOTE_ADDR: '127.0.0.1',
    HTTP_USER_AGENT: BROWSER,
    TERSE_CONFIG: site.configPath,
  };
  const script = `for i in $(seq ${STARTS}); do "$0" </dev/null; done`;
  const start = performance.now();
  const { stdout } = await run('sh', ['-c', script, site.backendPath], { env });
  const ms = (performance.now() - start) / STARTS;
  assert.equal(stdout.match(/^Status: 302/gm).length, STARTS);
  return { ms };
}

const atLeast = [0.8];

export default {
  lighttpd4: () => compare('lighttpd, four processes', { maxProcs: 4 }, { atLeast }),
  nginx: () => compare('nginx, kept connections', { server: 'nginx' }, { atLeast }),
  // Apache drops kept connections once they outnumber the 25 threads of a process.
  proxy: () =>
    compare('Apache, mod_proxy_fcgi', { server: 'apache-proxy' }, { connections: 16, atLeast }),
  // mod_fcgid sleeps for a second when it finds no idle process, so few clients give its best.
  fcgid: () =>
    compare('Apache, mod_fcgid', { server: 'apache-fcgid' }, { connections: 4, atLeast }),
  cgi: () => compare('Apache, CGI', { server: 'apache-cgi' }, { connections: 4, idle: 'empty' }),

  async start() {
    const site = await benchSite({ links: LINKS, warm: true, start: false });
    const emptySite = await baselineSite('empty', { start: false });
    const { empty, terse } = await alternate({
      empty: () => timeStarts(emptySite),
      terse: () => timeStarts(site),
    });
    report('a redirect as a CGI process', {
      value: terse.ms,
      unit: 'ms',
      baseline: empty.ms,
      against: 'empty program',
      atMost: [1.3],
    });
  },
};
