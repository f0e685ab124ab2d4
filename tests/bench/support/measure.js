// Ways to measure. Each gives an object of figures.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';

import { ROOT, run, waitUntil } from '../../support/index.js';
import { countedClicks, privateMegabytes, readMetrics, seededCode } from '../../support/seed.js';
import { figure, progress } from './report.js';
import { ROUNDS, SECONDS } from './settings.js';

export function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** Runs the contenders in turn, ROUNDS times, and gives the medians of each one's figures. */
export async function alternate(contenders, { rounds = ROUNDS, quiet = false } = {}) {
  const results = mapValues(contenders, () => []);
  for (let round = 1; round <= rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const figures = await measure(round);
      results[name].push(figures);
      const shown = Object.entries(figures).map(([what, value]) => `${what} ${figure(value)}`);
      if (!quiet) progress(`  ${round}/${rounds} ${name}: ${shown.join(', ')}`);
    }
  }
  return mapValues(results, (runs) =>
    mapValues(runs[0], (_, what) => median(runs.map((figures) => figures[what]))),
  );
}

/**
 * Gives { rate, p50, p99, requests }, with times in milliseconds. `pattern` is one of load.lua's.
 * Every reply must be below 400, or none if `refused`. A promise in `until` ends the run.
 */
export async function wrk(site, options = {}) {
  const { pattern = 'popular', links = site.links || 100_000, key = site.adminKey ?? '' } = options;
  const { connections = 64, until, seconds = until ? 600 : SECONDS, refused = false } = options;
  const load = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '10s'];
  const script = ['-s', `${ROOT}/tests/bench/support/load.lua`];
  const running = run('wrk', [...load, ...script, site.origin, '--', pattern, String(links), key]);
  const stop = () => running.child.kill('SIGINT');
  until?.then(stop, stop);

  const result = JSON.parse((await running).stdout.trim().split('\n').pop());
  const { requests, p50, p99 } = result;
  assert.ok(requests > 0, 'no request was answered');
  assert.equal(result.refused, refused ? requests : 0, `replies of 400 and above, of ${requests}`);
  assert.equal(result.broken, 0, `broken connections, in ${requests} requests`);
  return { rate: requests / result.seconds, p50, p99, requests };
}

/** Awaits the work, and gives the most private memory that any of the processes had meanwhile. */
async function peakMegabytes(pids, work) {
  let peak = 0;
  const look = () => (peak = Math.max(peak, ...pids.map(privateMegabytes)));
  const timer = setInterval(look, 50);
  await work.finally(() => clearInterval(timer));
  return look();
}

/** The server's own count, since wrk forgets the requests that are under way when it stops. */
export async function redirectsServed(site) {
  return (await readMetrics(site))('terse_requests_total', 'status="302"');
}

/** Waits for stragglers, and gives the redirects served once as many clicks are counted. */
function servedAndCounted(site) {
  const agree = async () => {
    await site.stats(seededCode(1)); // This ships the spool.
    const [served, counted] = [await redirectsServed(site), await countedClicks(site)];
    assert.equal(counted, served);
    return { served };
  };
  return waitUntil(agree, { interval: 200, what: 'clicks counted to equal redirects served' });
}

/** wrk() on terse, with its peak private `megabytes`. Clicks counted must equal redirects served. */
export async function redirects(site, options) {
  const before = await servedAndCounted(site);
  const running = wrk(site, options);
  const megabytes = await peakMegabytes(site.backendPids(), running);
  const figures = await running;
  const { served } = await servedAndCounted(site);
  assert.ok(served - before.served >= figures.requests, 'terse served less than wrk saw');
  return { ...figures, megabytes };
}

/** Gives { ms }: the median time of `send(agent, index)`, which must give a reply of `status`. */
export async function timeRequests(send, { status = 200, most = 30, patience = 500 } = {}) {
  const agent = new Agent({ keepAlive: true });
  const times = [];
  const deadline = performance.now() + patience;
  do {
    const start = performance.now();
    const reply = await send(agent, times.length);
    times.push(performance.now() - start);
    assert.equal(reply.status, status, reply.text);
  } while (times.length < most && performance.now() < deadline);
  agent.destroy();
  return { ms: median(times) };
}

/** Runs `terse` once, and gives { seconds, megabytes }. The options are those of run(). */
export async function timeCommand(site, args, options) {
  const start = performance.now();
  const running = site.terse(args, options);
  const megabytes = await peakMegabytes([running.child.pid], running);
  return { seconds: (performance.now() - start) / 1000, megabytes };
}
