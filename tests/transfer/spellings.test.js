// Cells and columns that could be misread without a word.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';
import { importText, linksByCode, refusals } from './helpers.js';

const site = await startSite({ start: false });
after(() => site.stop());

const table = (header, ...rows) =>
  [`url,code,${header}`, ...rows.map((row) => `example.com,${row}`)].join('\n');

test('a dotted date is day first, unless the file or --dates says otherwise', async () => {
  await importText(site, table('date', 'usual,01.02.2024'));
  await importText(site, table('date', 'shown,01.02.2024', 'proof,01.31.2024'));
  const told = table('date', 'told,01.02.2024', 'contrary,31.01.2024');
  const result = await importText(site, told, '--dates', 'month-first');
  assert.match(refusals(result)[3], /does not have the month first/);
  await importText(
    site,
    'Link,Destination URL,Date Created\nb.ly/dots,example.com,01.02.2024\nb.ly/us,example.com,1/2/24',
  );

  const links = await linksByCode(site);
  const days = ['usual', 'shown', 'proof', 'told', 'dots', 'us'].map((code) =>
    links[code].createdAt.slice(5, 10),
  );
  assert.deepEqual(days, ['02-01', '01-02', '01-31', '01-02', '02-01', '01-02']);
});

test('a word for nothing becomes no password, limit or date', async () => {
  const file = table(
    'title,password,expires,clicks,max clicks',
    'NULL,NULL,NULL,NULL,NULL,NULL',
    'dump,\\N,\\N,\\N,\\N,\\N',
    'none,None,N/A,never,3,unlimited',
  );
  const result = await importText(site, file);
  assert.equal(result.status, 0, result.stderr);
  assert.match(result.stderr, /^line 4 \(none\): note: The password "N\/A" is taken to mean none/);

  const { NULL, dump, none } = await linksByCode(site);
  assert.deepEqual([NULL.title, dump.title, none.title], [null, null, 'None']);
  for (const link of [NULL, dump, none])
    assert.equal(link.passwordHash ?? link.expiresAt ?? link.maxClicks, undefined);
});

test('a status closes a link, or is named if it is not known', async () => {
  const statuses = ['off', '0', 'Closed', 'live', '1', 'draft'];
  const result = await importText(site, table('status', ...statuses.map((s) => `is-${s},${s}`)));
  assert.match(result.stderr, /line 7 .*"draft" is not known/);

  const links = await linksByCode(site);
  const closed = statuses.filter((status) => links[`is-${status}`].disabled);
  assert.deepEqual(closed, ['off', '0', 'Closed']);
});

test('a column that is left out is named, whatever the format', async () => {
  const files = [
    'keyword,url,ip,passcode\nadded,example.com,::1,x',
    'Short link,Destination URL,Leads,passcode\nd.ub/added2,example.com,0,x',
    '{"url":"example.com","code":"plain"}\n{"url":"example.com","code":"added3","passcode":"x"}',
  ];
  for (const file of files)
    assert.match((await importText(site, file, '--yes')).stderr, /ignored: passcode\.$/m);
});

test('a code that starts with a host loses it only on evidence', async () => {
  const shared = await importText(site, table('title', 'bit.ly/one', 'https://Bit.ly/two/b'));
  assert.match(shared.stderr, /note: Every code starts with bit\.ly\//);
  const mixed = table(
    'domain,short link',
    'bit.ly/doubt',
    '/node.js/intro',
    'v1.2/notes',
    's.example/three,s.example',
    'vue.js/four,,https://s.example/vue.js/four',
  );
  assert.deepEqual(Object.keys(refusals(await importText(site, mixed))), ['2']);
  const alone = await importText(site, table('title', 'bit.ly/doubt'));
  assert.match(refusals(alone)[2], /https:\/\/bit\.ly\/doubt.* \/bit\.ly\/doubt/);
  await importText(site, 'keyword,url,ip\na.bc/d,example.com,::1\na.bc/e,example.com,::1');

  const links = await linksByCode(site);
  const codes = ['one', 'two/b', 'node.js/intro', 'v1.2/notes', 'three', 'vue.js/four', 'a.bc/d'];
  for (const code of codes) assert.ok(links[code], code);
});
