// Varnish in front of terse, beside Varnish giving a fixed redirect; and counting from its log.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';

import { startFixedVarnish, startVarnish } from '../cluster/support/proxies.js';
import { BROWSER } from '../support/index.js';
import { countedClicks } from '../support/seed.js';
import {
  alternate,
  benchSite,
  figure,
  report,
  scaled,
  seededCode,
  seededUrl,
  timeCommand,
  wrk,
} from './support/index.js';

const LINKS = scaled(100_000);
const config = { base_url: 'https://sho.example', edge_max_age: 3600 };

function writeLog(site, count, second) {
  const path = site.writeFile('edge.log', '');
  const time = `01/Jan/2026:00:00:${String(second).padStart(2, '0')} +0000`;
  let lines = '';
  for (let i = 1; i <= count; i++) {
    const code = seededCode(1 + ((i * 7919) % Math.ceil(i % 5 ? LINKS / 5 : LINKS)));
    lines += `203.0.113.9 - - [${time}] "GET http://sho.example/${code} HTTP/1.1" 302 0 `;
    lines += `"https://site${i % 7}.example/" "${BROWSER}"\n`;
    if (i % 10_000 === 0 || i === count) {
      appendFileSync(path, lines);
      lines = '';
    }
  }
  return path;
}

export default {
  async varnish() {
    const site = await benchSite({ links: LINKS, warm: true, config });
    const servers = [await startFixedVarnish(seededUrl(1)), await startVarnish(site)];
    const [alone, inFront] = servers.map(({ url }) => ({ origin: url, links: LINKS }));
    try {
      await wrk(inFront, { pattern: 'once', seconds: 60 });
      const { fixed, terse } = await alternate({
        fixed: () => wrk(alone),
        terse: () => wrk(inFront),
      });
      report('redirects through Varnish', {
        value: terse.rate,
        unit: '/s',
        baseline: fixed.rate,
        against: 'its fixed redirect',
        atLeast: [0.8, 0.9],
      });
    } finally {
      for (const server of servers) await server.stop();
    }
  },

  async ingest() {
    const site = await benchSite({ links: LINKS, config });
    const [few, many] = [scaled(100_000), scaled(1_000_000)];
    let logs = 0;
    const ingest = async (count) => {
      const before = await countedClicks(site);
      const path = writeLog(site, count, ++logs % 60);
      const { seconds, megabytes } = await timeCommand(site, ['ingest', path]);
      assert.equal((await countedClicks(site)) - before, count);
      return { rate: count / seconds, megabytes };
    };
    const { small, large } = await alternate({
      small: () => ingest(few),
      large: () => ingest(many),
    });
    const [what, against] = [`terse ingest of ${figure(many)} lines`, `of ${figure(few)}`];
    report(what, { value: large.rate, unit: '/s', baseline: small.rate, against });
    report('its memory', {
      value: large.megabytes,
      unit: 'MB',
      baseline: small.megabytes,
      against,
    });
  },
};
