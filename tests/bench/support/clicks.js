// Shipped clicks, written by SQL in the form that fcgi/lib/core/tally.h describes.
import { seededCode } from '../../support/seed.js';

const THIS_QUARTER = 'floor(extract(epoch FROM now()) / 900)::int';

/** SQL for the names of one facet: `clicks` spread evenly over some of the values, by `n`. */
function facet(letter, values, shares, clicks) {
  const names = Array.from({ length: shares }, (_, i) => {
    const value = `(ARRAY['${values.join("','")}'])[1 + (n + ${i}) % ${values.length}]`;
    return `E'\\t${letter}' || ${value} || E'\\t${clicks / shares}'`;
  });
  return names.join(' || ');
}

/** `clicks` is a multiple of `variety`, the number of countries and of referrers in a line. */
function tally(quarter, clicks, variety) {
  const countries = 'US GB DE FR IN BR JP CA AU NL ES IT SE PL MX'.split(' ');
  const referrers = Array.from({ length: 40 }, (_, i) => `site${i}.example`);
  return [
    `(${quarter}) || E'\\tp\\t${clicks}'`,
    facet('c', countries, variety, clicks),
    facet('d', ['desktop', 'mobile', 'tablet'], 2, clicks),
    facet('w', ['Chrome', 'Safari', 'Firefox', 'Edge'], 2, clicks),
    facet('r', referrers, variety, clicks),
    "E'\\n'",
  ].join(' || ');
}

/** Gives the first seeded link and its owner about `clicks` clicks, over up to a year. */
export function seedHistory(site, clicks) {
  const quarters = Math.min(365 * 96, Math.ceil(clicks / 10));
  const each = Math.ceil(clicks / quarters / 10) * 10;
  return site.sql(`
    INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT sums.fold, sums.id, ${each}, ${tally(`${THIS_QUARTER} - n`, each, 10)}
      FROM links, generate_series(1, ${quarters}) n,
           LATERAL (VALUES (fold, id), ('OWNER ' || owner_id, -owner_id)) sums (fold, id)
     WHERE links.fold = lower('${seededCode(1)}');
    ANALYZE click_batches`);
}

/** Spreads `clicks` clicks of the last hours over all links, ten to a row. */
export function seedBatches(site, clicks) {
  const passes = Math.ceil(clicks / 10 / site.links);
  return site.sql(`
    INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT fold, id, 10, ${tally(`${THIS_QUARTER} - n`, 10, 2)}
      FROM generate_series(1, ${passes}) n, links
     LIMIT ${clicks / 10};
    ANALYZE click_batches`);
}
