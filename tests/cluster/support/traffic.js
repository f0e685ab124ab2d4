// Visitors who keep coming while something is done to the servers.
import { keepAliveAgent, request, sleep, waitUntil } from '../../support/index.js';

const LONGEST_MS = 120_000;

/**
 * Has `clients` call `task(number, agent)` again and again, until `stop()`. What it throws is kept
 * in `failures`, and the other calls are counted in `done`.
 */
export function keepGoing(clients, task, { pause = 2 } = {}) {
  const agent = keepAliveAgent();
  const traffic = { done: 0, failures: [] };
  let endsAt = Date.now() + LONGEST_MS;
  let next = 0;

  async function client() {
    while (Date.now() < endsAt) {
      try {
        await task(next++, agent);
        traffic.done++;
      } catch (error) {
        traffic.failures.push(error.message);
      }
      await sleep(pause);
    }
  }
  const running = Promise.all(Array.from({ length: clients }, client));

  traffic.more = (count, timeout) => {
    const wanted = traffic.done + count;
    return waitUntil(() => traffic.done >= wanted, { timeout, what: `${count} more successes` });
  };
  traffic.stop = async () => {
    endsAt = 0;
    await running;
    agent.destroy();
  };
  return traffic;
}

/** Opens the links in turn at `url`. Any answer but the right redirect is a failure. */
export function keepVisiting(url, links, clients = 4) {
  return keepGoing(clients, async (number, agent) => {
    const { code, longUrl } = links[number % links.length];
    const { status, location } = await request(`${url}/${code}`, { agent });
    if (status !== 302 || location !== longUrl) throw new Error(`${code}: ${status} ${location}`);
  });
}

export async function createLinks(site, count) {
  const links = Array.from({ length: count }, (_, i) => ({ longUrl: `https://example.com/${i}` }));
  return (await site.api('POST', '/v1/urls/batch', { links })).json.results;
}
