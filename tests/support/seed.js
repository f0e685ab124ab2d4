// Many links at once, written by SQL, and what a site has counted.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

// An odd factor makes a one-to-one map of 24 bits, which scatters the codes as real ones are.
const FACTOR = 10368889;
const CODES = 2 ** 24;

/** The code of the seeded link `number`, from 1. */
export function seededCode(number) {
  return `B${((number * FACTOR) % CODES).toString(16).padStart(6, '0')}`;
}

/** Its destination, of 50 to 290 bytes and about 120 on average. */
export function seededUrl(number) {
  const slug = 'a-few-words-'.repeat(number % 20 === 0 ? 15 : number % 7);
  const query = number % 2 ? '?utm_source=newsletter&utm_medium=email&utm_campaign=january' : '';
  return `https://www.site${number % 1000}.example/articles/2027/${slug}${number}${query}`;
}

/**
 * Adds links 1 to `count` for an owner, made over the last year. Every second one has the title
 * "Article N", and every tenth the tag "tag0" to "tag9". No cache learns of them.
 */
export function seedLinks(site, count, owner = 'admin') {
  return site.sql(`
    INSERT INTO links (fold, spelling, code, kind, owner_id, created_at, long_url, host, title, tags)
    SELECT lower(code), code, code, 'g', (SELECT id FROM owners WHERE name = '${owner}'),
           now() - interval '365 days' * (1 - n::float / ${count}),
           'https://' || host || '/articles/2027/'
             || repeat('a-few-words-', CASE WHEN n % 20 = 0 THEN 15 ELSE n % 7 END) || n
             || repeat('?utm_source=newsletter&utm_medium=email&utm_campaign=january', n % 2),
           host,
           CASE WHEN n % 2 = 0 THEN 'Article ' || n END,
           CASE WHEN n % 10 = 0 THEN ARRAY['tag' || n / 10 % 10] ELSE '{}' END
      FROM generate_series(1, ${count}) n,
           LATERAL (SELECT 'B' || lpad(to_hex(n::bigint * ${FACTOR} % ${CODES}), 6, '0') AS code,
                           'www.site' || n % 1000 || '.example' AS host) made`);
}

/** The clicks by people that the database has of all links, rolled up or not. */
export async function countedClicks(site) {
  const sum = (table) => `(SELECT coalesce(sum(clicks), 0) FROM ${table} WHERE link_id > 0)`;
  return Number(await site.sql(`SELECT ${sum('click_batches')} + ${sum('click_totals')}`));
}

/** Reads /-/metrics, and gives `(name, ...labels)`: the sum of the series that have those labels. */
export async function readMetrics(site) {
  const reply = await site.api('GET', '/-/metrics');
  assert.equal(reply.status, 200, reply.text);
  const series = [...reply.text.matchAll(/^(\w+)(\{.*\})? (\S+)$/gm)];
  return (name, ...labels) =>
    series
      .filter(([, found, has = '']) => found === name && labels.every((one) => has.includes(one)))
      .reduce((sum, [, , , value]) => sum + Number(value), 0);
}

/** A process's own memory in megabytes, without the pages of files; 0 once it has ended. */
export function privateMegabytes(pid) {
  try {
    return /^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))[1] / 1024;
  } catch {
    return 0;
  }
}
