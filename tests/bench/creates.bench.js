// Durable creates, beside what PostgreSQL alone can insert.
import assert from 'node:assert/strict';

import { run } from '../support/index.js';
import { alternate, benchSite, report, scaled, SECONDS, wrk } from './support/index.js';

const INSERT = `INSERT INTO plain (url) VALUES ('https://shop.example.com/products/winter/item-1'
  '?utm_source=newsletter&utm_medium=email&utm_campaign=january');`;

// The least that a create asks of PostgreSQL: a look at the key, and a row in all of links' indexes.
const LINK_INSERT = `SELECT * FROM owners WHERE key_hash = sha256('key');
  INSERT INTO links (fold, spelling, code, kind, owner_id, long_url, host)
  SELECT code, code, code, 'g', 1, 'https://shop.example.com/products/' || code, 'shop.example.com'
    FROM left(md5(random()::text), 14) AS code;`;

async function pgbench(site, script = INSERT, mode = 'simple') {
  const { connection, postgres } = site.database;
  const args = ['-n', '-c4', `-T${SECONDS}`, '-M', mode, '-f', site.writeFile('load.sql', script)];
  const { stdout } = await run(`${postgres.bin}/pgbench`, [...args, connection]);
  return { rate: Number(/^tps = ([\d.]+)/m.exec(stdout)[1]) };
}

async function creates(site, key) {
  const countLinks = async () => Number(await site.sql('SELECT count(*) FROM links'));
  const before = await countLinks();
  const figures = await wrk(site, { pattern: 'create', connections: 16, key });
  assert.ok((await countLinks()) - before >= figures.requests, 'a create made no link');
  return figures;
}

async function compare(what, keyOf, config, atLeast) {
  const site = await benchSite({ links: scaled(100_000), config });
  await site.sql('CREATE TABLE plain (id bigserial PRIMARY KEY, url text)');
  const { inserts, terse } = await alternate({
    inserts: () => pgbench(site),
    terse: () => creates(site, keyOf(site)),
  });
  report(what, {
    value: terse.rate,
    unit: '/s',
    baseline: inserts.rate,
    against: 'pgbench',
    atLeast,
  });
}

export default {
  durable: () => compare('creates from 16 clients', (site) => site.adminKey, {}, [0.35, 0.7]),
  async statements() {
    const site = await benchSite({ links: scaled(100_000) });
    const { statements, terse } = await alternate({
      statements: () => pgbench(site, LINK_INSERT, 'prepared'),
      terse: () => creates(site, site.adminKey),
    });
    report('creates from 16 clients', {
      value: terse.rate,
      unit: '/s',
      baseline: statements.rate,
      against: 'their SQL alone',
    });
  },
  limited: () =>
    compare('creates that count towards a limit', (site) => site.ownerKey, {
      create_limit: 1_000_000,
    }),
};
