// Import beside psql's \copy of the same rows into the same table, and export beside \copy to a file.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { temporaryDirectory } from '../support/index.js';
import { alternate, benchSite, figure, report, scaled, timeCommand } from './support/index.js';

const ROWS = scaled(1e6);

/** Writes a YOURLS dump, and the same links as the table's columns. */
async function writeFiles(site, dir) {
  const rows = `(SELECT n, left(md5(n::text), 4) || to_hex(n) AS code, host,
                        'https://' || host || '/articles/' || md5(n || 'u') AS url,
                        'Article ' || n AS title,
                        timestamp '2020-01-01' + n * interval '1 minute' AS at, n % 500 AS clicks
                   FROM generate_series(1, ${ROWS}) AS n,
                        concat('site', n % 1000, '.example.com') AS host) AS rows`.replace(
    /\s+/g,
    ' ',
  );
  await site.sql(String.raw`
    \copy (SELECT code AS keyword, url, title, at AS timestamp, '192.0.2.1' AS ip, clicks FROM ${rows}) TO '${dir}/dump.csv' CSV HEADER
    \copy (SELECT code, '', code, 'i', 1, at, url, host, title, clicks FROM ${rows}) TO '${dir}/table.csv' CSV`);
}

async function timePsql(site, command) {
  const start = performance.now();
  await site.sql(command);
  return { seconds: (performance.now() - start) / 1000 };
}

async function timeExport(site, format, path) {
  const file = fs.openSync(path, 'w');
  const figures = await timeCommand(site, ['export', '--format', format], {
    stdio: ['ignore', file, 'pipe'],
  });
  fs.closeSync(file);
  return figures;
}

export default {
  async import() {
    const [site, dir] = [await benchSite({ start: false }), temporaryDirectory('transfer')];
    const columns =
      'fold, spelling, code, kind, owner_id, created_at, long_url, host, title, imported_clicks';
    const intoEmptyTable = (load) => async () => {
      await site.sql('TRUNCATE links');
      const figures = await load();
      assert.equal(Number(await site.sql('SELECT count(*) FROM links')), ROWS);
      return figures;
    };
    await writeFiles(site, dir);
    const { psql, terse } = await alternate(
      {
        psql: intoEmptyTable(() =>
          timePsql(site, `\\copy links (${columns}) FROM '${dir}/table.csv' CSV`),
        ),
        terse: intoEmptyTable(() =>
          timeCommand(site, ['import', `${dir}/dump.csv`, '--owner', 'bench']),
        ),
      },
      { rounds: 1 },
    );
    report(`import ${figure(ROWS)} rows`, {
      value: terse.seconds,
      unit: 's',
      baseline: psql.seconds,
      against: '\\copy',
      atMost: [3],
    });
    report('import, peak memory', { value: terse.megabytes, unit: 'MB' });
  },

  async export() {
    const site = await benchSite({ links: ROWS, start: false });
    const path = `${temporaryDirectory('transfer')}/out`;
    const { psql, ...formats } = await alternate(
      {
        psql: () => timePsql(site, `\\copy (SELECT * FROM links ORDER BY fold) TO '${path}' CSV`),
        csv: () => timeExport(site, 'csv', path),
        jsonl: () => timeExport(site, 'jsonl', path),
      },
      { rounds: 1 },
    );
    for (const [format, { seconds, megabytes }] of Object.entries(formats)) {
      report(`export ${figure(ROWS)} links as ${format}`, {
        value: seconds,
        unit: 's',
        baseline: psql.seconds,
        against: '\\copy',
      });
      report(`export as ${format}, peak memory`, { value: megabytes, unit: 'MB' });
    }
  },
};
