// What the fault tests share: sites with links, steady traffic, and checks of the outcome.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';

import { BUILD, inParallel, keepAliveAgent, startSite, waitUntil } from '../support/index.js';
import { countedClicks, seededCode, seededUrl, seedLinks } from '../support/seed.js';

/** Sanitizers keep memory of their own. */
export const IS_SANITIZED = /__[at]san_init/.test(readFileSync(`${BUILD}/terse.fcgi`, 'latin1'));

/** A site with seeded links, of which the cache knows nothing. It stops when the test ends. */
export async function seededSite(context, links, { start = true, ...options } = {}) {
  const site = await startSite({ ...options, start: false });
  context.after(() => site.stop());
  await seedLinks(site, links);
  if (start) await site.start();
  return Object.assign(site, { links });
}

/** The same, with every link in the cache. */
export async function warmSite(context, links, options) {
  const site = await seededSite(context, links, options);
  await site.terse(['warm']);
  return site;
}

/** Opens seeded link `number`. The outcome is "right", "wrong", another status, or an error code. */
export async function outcomeOf(site, number, options) {
  try {
    const { status, location } = await site.visit(seededCode(number), options);
    if (status !== 302) return String(status);
    return location === seededUrl(number) ? 'right' : 'wrong';
  } catch (error) {
    return error.code ?? error.message;
  }
}

export function tally(outcomes) {
  const counts = {};
  for (const outcome of outcomes) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

/** Opens the first `count` links once each, and tallies the outcomes. */
export async function visitAll(site, count = site.links) {
  const agent = keepAliveAgent();
  const outcomes = await inParallel(count, 8, (i) => outcomeOf(site, i + 1, { agent }));
  agent.destroy();
  return tally(outcomes);
}

export async function assertAllOpen(site, count = site.links) {
  assert.deepEqual(await visitAll(site, count), { right: count });
}

/**
 * Starts `task(index, agent)` at a steady pace, whether or not earlier ones have been answered: a
 * stall so shows in the latencies of all the requests that it would hold up.
 */
export class Traffic {
  #agent = keepAliveAgent();
  #started = [];
  #timer;
  results = [];

  constructor(task, { every = 4 } = {}) {
    const timed = async (index) => {
      const start = performance.now();
      const outcome = await task(index, this.#agent).catch((error) => error.code ?? error.message);
      this.results.push({ index, outcome, ms: performance.now() - start });
    };
    this.#timer = setInterval(() => this.#started.push(timed(this.#started.length)), every).unref();
  }

  /** Waits until so many more have ended. */
  async more(count) {
    const target = this.results.length + count;
    await waitUntil(() => this.results.length >= target, { interval: 5, timeout: 30_000 });
  }

  /** Gives { count, outcomes, p99, slowest }. */
  async stop() {
    clearInterval(this.#timer);
    await Promise.all(this.#started);
    this.#agent.destroy();
    const times = this.results.map(({ ms }) => ms).sort((a, b) => a - b);
    return {
      count: times.length,
      outcomes: tally(this.results.map(({ outcome }) => outcome)),
      p99: times[Math.floor(times.length * 0.99)],
      slowest: times.at(-1),
    };
  }
}

/** Visitors who go round the first `count` links. */
export function visitors(site, count = site.links) {
  return new Traffic((i, agent) => outcomeOf(site, (i % count) + 1, { agent }));
}

/** Does the damage in the midst of traffic, none of which may fail. Gives the traffic's figures. */
export async function amidVisitors(site, damage, count = site.links) {
  const traffic = visitors(site, count);
  let figures;
  try {
    await traffic.more(50);
    await damage(traffic);
    await traffic.more(100);
  } finally {
    figures = await traffic.stop();
  }
  assert.deepEqual(figures.outcomes, { right: figures.count }, site.log());
  return figures;
}

/** Waits, with no help from cron or a request, until the database has exactly so many clicks. */
export async function assertClicks(site, expected, timeout) {
  const hasAll = async () => {
    assert.equal(await countedClicks(site), expected);
    return true;
  };
  await waitUntil(hasAll, { timeout, interval: 100, what: 'every click to be counted' });
}

export function assertLoggedOnce(site, pattern) {
  const lines = site.log().split('\n');
  assert.equal(lines.filter((line) => pattern.test(line)).length, 1, `${pattern}:\n${site.log()}`);
}

const filesIn = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

export const cacheFiles = (site) => filesIn(site.stateDir, /^cache-\d+-[0-9a-f]+$/);
export const spoolFiles = (site) => filesIn(`${site.stateDir}/spool`, /^open$|\.clicks$/);

export function bytesIn(paths) {
  return paths.reduce(
    (sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** A file that goes between the listing and its stat may only be renamed, so that tries again. */
export function waitForEmptySpool(site) {
  const isEmpty = (path) => statSync(path).size === 0;
  return waitUntil(() => spoolFiles(site).every(isEmpty), { what: 'the spool to be shipped' });
}

/** Runs `work` while the site's own cluster is stopped. */
export async function duringOutage({ database: { postgres } }, work) {
  await postgres.stop();
  try {
    return await work();
  } finally {
    await postgres.start();
  }
}

export async function healthOf(site) {
  const reply = await site.request('/-/health');
  assert.equal(reply.status, 200, reply.text);
  return reply.json.status;
}

export const waitForHealth = (site, status, timeout) =>
  waitUntil(async () => (await healthOf(site)) === status, { timeout, what: `health ${status}` });
