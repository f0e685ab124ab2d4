// Sites to measure, on one durable PostgreSQL. Each is gone when its case ends.
import { rmSync } from 'node:fs';

import { BUILD, Database, run, startPostgres, startSite } from '../../support/index.js';
import { seedLinks } from '../../support/seed.js';
import { figure, progress } from './report.js';

let cluster;
const templates = new Map();
const sites = [];

/** Commits are flushed. Work that would start at a time of its own is put off. */
export function benchPostgres() {
  const settings = { max_wal_size: '8GB', checkpoint_timeout: '1h', autovacuum: 'off' };
  cluster ??= startPostgres({ fsync: true, settings });
  return cluster;
}

/** Indexes are built several times faster than they are filled. */
async function withoutIndexes(site, fill) {
  const indexes = await site.rows(`SELECT indexname AS name, indexdef AS definition
    FROM pg_indexes WHERE tablename = 'links' AND indexname <> 'links_pkey'`);
  await site.sql(indexes.map(({ name }) => `DROP INDEX ${name};`).join(''));
  await fill();
  await Promise.all(indexes.map(({ definition }) => site.sql(definition)));
}

async function makeTemplate(links) {
  progress(`making a database of ${figure(links)} links`);
  const site = await startSite({ postgres: await benchPostgres(), start: false });
  site.ownerKey = await site.addKey('bench');
  if (links > 0) await withoutIndexes(site, () => seedLinks(site, links, 'bench'));
  await site.sql('VACUUM (FREEZE, ANALYZE) links');
  return site;
}

let copies = 0;

async function copyDatabase({ name, connection, postgres }) {
  const copy = `copy_${++copies}`;
  const hasStrategies = Number(await postgres.sql('SHOW server_version_num')) >= 150000;
  await postgres.sql(`CREATE DATABASE ${copy} OWNER terse TEMPLATE ${name}
    ${hasStrategies ? 'STRATEGY FILE_COPY' : ''}`);
  return new Database(connection.replace(name, copy), { name: copy, postgres });
}

async function keep(starting) {
  const site = await starting;
  sites.push(site);
  return site;
}

/**
 * startSite() on a database of its own with `links` seeded links, which belong to the owner "bench"
 * (`site.ownerKey`). `warm` fills the cache.
 */
export async function benchSite({ links = 0, warm = false, ...options } = {}) {
  if (!templates.has(links)) templates.set(links, await makeTemplate(links));
  const template = templates.get(links);
  const database = await copyDatabase(template.database);
  const site = await keep(startSite({ database, sharing: template, ...options }));
  Object.assign(site, { links, ownerKey: template.ownerKey });
  if (warm) await site.terse(['warm']);
  await run('sync'); // The copy is not to be written out during a measurement.
  return site;
}

/** The path of a program from baselines/. */
export const baseline = (name) => `${BUILD}/bench/${name}`;

/** A site whose back end is a baseline that needs no database: "floor" or "empty". */
export function baselineSite(name, options = {}) {
  return keep(startSite({ backend: baseline(name), database: 'none', init: false, ...options }));
}

export async function removeSites() {
  for (const site of sites.splice(0)) {
    await site.stop();
    rmSync(site.stateDir, { recursive: true, force: true });
    const { name, postgres } = site.database;
    if (name?.startsWith('copy_')) await postgres.sql(`DROP DATABASE ${name}`);
  }
}
