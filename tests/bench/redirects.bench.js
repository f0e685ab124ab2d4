// Redirects behind lighttpd with default settings, beside the floor and the plain way.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';

import { run, waitUntil } from '../support/index.js';
import {
  alternate,
  baseline,
  baselineSite,
  benchSite,
  figure,
  progress,
  redirects,
  redirectsServed,
  report,
  scaled,
  wrk,
} from './support/index.js';

const LINKS = scaled(100_000);
const MANY_LINKS = scaled(1_000_000);

const warmSite = (links = LINKS) => benchSite({ links, warm: true });

async function besideFloor(measure) {
  const site = await baselineSite('floor');
  return alternate({ floor: () => wrk(site), terse: measure });
}

function reportRate(what, terse, other, against, atLeast) {
  report(what, { value: terse.rate, unit: '/s', baseline: other.rate, against, atLeast });
}

/** Gives strace's count of calls by name, or null where tracing is not allowed. */
async function traceCalls(site, work) {
  const path = `${site.dir}/calls`;
  const [pid] = site.backendPids();
  const args = ['-cf', '-U', 'calls,name', '-o', path, '-p', String(pid)];
  const tracing = run('strace', args, { check: false });
  const isTraced = () => !/^TracerPid:\s*0$/m.test(readFileSync(`/proc/${pid}/status`, 'latin1'));
  await waitUntil(() => isTraced() || tracing.child.exitCode !== null);
  if (!isTraced()) return null;
  await work();
  tracing.child.kill('SIGINT');
  await tracing;
  const lines = [...readFileSync(path, 'utf8').matchAll(/^ *(\d+) (\w+)$/gm)];
  return Object.fromEntries(lines.map(([, count, name]) => [name, Number(count)]));
}

export default {
  async warm() {
    const site = await warmSite();
    const { floor, terse } = await besideFloor(() => redirects(site));
    reportRate('warm redirects, clicks counted', terse, floor, 'floor', [0.8, 0.9]);
    report('their p99', {
      value: terse.p99,
      unit: 'ms',
      baseline: floor.p99,
      against: 'floor',
      atMost: [2, 1.2],
    });
    report('private memory under load', { value: terse.megabytes, unit: 'MB', atMost: [10, 5] });
  },

  async plain() {
    const site = await warmSite();
    const plainSite = await benchSite({ links: LINKS, backend: baseline('plain'), maxProcs: 4 });
    const { plain, terse } = await alternate({
      plain: () => wrk(plainSite),
      terse: () => redirects(site),
    });
    reportRate('warm redirects', terse, plain, 'the plain way');
  },

  async cold() {
    const site = await benchSite({ links: LINKS });
    const { floor, terse } = await besideFloor(async () => {
      await site.stop();
      rmSync(site.stateDir, { recursive: true, force: true });
      await site.sql('TRUNCATE click_batches'); // The metrics start over too.
      await site.start();
      return redirects(site, { pattern: 'once', seconds: 60 });
    });
    reportRate('a cold cache, each link once', terse, floor, 'floor', [0.35, 0.5]);
  },

  async unknown() {
    const site = await warmSite();
    assert.equal((await site.visit('Unknwn1')).status, 404);
    const { floor, terse } = await besideFloor(() =>
      wrk(site, { pattern: 'unknown', refused: true }),
    );
    reportRate('one unknown code, again and again', terse, floor, 'floor', [0.8, 0.9]);
  },

  async million() {
    const [smallSite, largeSite] = [await warmSite(), await warmSite(MANY_LINKS)];
    const { small, large } = await alternate({
      small: () => redirects(smallSite),
      large: () => redirects(largeSite),
    });
    const what = `redirects with ${figure(MANY_LINKS)} links`;
    reportRate(what, large, small, `with ${figure(LINKS)}`, [0.85, 0.95]);
  },

  async calls() {
    const site = await warmSite();
    const before = await redirectsServed(site);
    const calls = await traceCalls(site, () => wrk(site, { seconds: 2 }));
    if (!calls) return progress('strace may not trace here, so system calls are not counted');
    const served = (await redirectsServed(site)) - before;
    for (const [name, count] of Object.entries(calls)) {
      if (count > served / 100) progress(`  ${name}: ${figure(count / served)}`);
    }
    const value = calls.total / served;
    report('system calls a redirect', { value, baseline: 4, against: 'floor' });
  },
};
