// Gives each of the command line's jobs work to do, and checks the result.
import assert from 'node:assert/strict';

import { inParallel } from '../../support/index.js';
import { createLinks } from './traffic.js';

/** For an empty site with keep_expired_days = 0. */
export async function runEveryJob(site) {
  const links = await createLinks(site, 40);
  const status = async (code) => (await site.visit(code)).status;

  await inParallel(200, 4, (i) => site.visit(links[i % 40].code));
  await site.stats(links[0].code);
  await site.sql(`UPDATE links SET expires_at = now() - interval '1 minute'
                   WHERE code = '${links[1].code}'`);
  const runs = await inParallel(3, 3, () => site.terse(['cron']));
  assert.equal(runs.map(({ stdout, stderr }) => stdout + stderr).join(''), '');
  for (const job of ['rollup', 'expire', 'warm', 'notify', 'init']) await site.terse([job]);
  assert.equal(await site.sql('SELECT count(*) FROM click_batches'), '0');
  assert.equal((await site.stats(links[0].code)).total, 5);
  assert.equal(await site.sql('SELECT code FROM links WHERE long_url IS NULL'), links[1].code);
  await site.terse(['release', links[1].code]);
  assert.equal(await status(links[1].code), 404);

  const csv = site.writeFile('in.csv', 'code,longUrl\nmoved,https://www.bad.example/\n');
  await site.terse(['import', csv, '--owner', 'admin', '--yes']);
  assert.match((await site.terse(['export'])).stdout, /^"moved",.*bad\.example/m);
  await site.terse(['block', 'import', site.writeFile('blocked.txt', 'bad.example\n')]);
  assert.equal(await status('moved'), 410);
  await site.terse(['block', 'remove', 'bad.example']);
  assert.equal(await status('moved'), 302);
}
