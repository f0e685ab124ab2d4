// A search finds a link by whatever its owner has at hand.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';

const site = await startSite({ config: { base_url: 'https://sho.rt' } });
after(() => site.stop());

const LONG = `https://example.com/campaign?${'utm_term=spring&'.repeat(30)}`;
const DESTINATIONS = {
  books: 'https://bücher.example/neu',
  city: 'https://ru.example.org/wiki/Нижний_Новгород',
  plan: 'https://example.com/annual plan/blå.pdf',
  long: LONG,
};
for (const [customAlias, longUrl] of Object.entries(DESTINATIONS)) {
  await site.create({ customAlias, longUrl });
}
const imported = site.writeFile('links.csv', 'url,code\nhttps://example.com/menu,café\n');
await site.terse(['import', imported, '--owner', 'admin', '--yes']);

async function found(q) {
  const { json } = await site.api('GET', `/v1/urls?${new URLSearchParams({ q })}`);
  return json.links.map(({ code }) => code);
}

test('a destination is found as it was typed, whole or in part', async () => {
  const parts = [
    ['books', 'Bücher'],
    ['books', 'bücher.example/neu'],
    ['city', 'Новгород'],
    ['plan', 'annual plan'],
    ['plan', 'blå.pdf'],
  ];
  for (const [code, q] of [...Object.entries(DESTINATIONS), ...parts]) {
    assert.deepEqual(await found(q), [code], q);
  }
  assert.deepEqual(await found('http://bücher.example'), []);
});

test('a short link is found as it is copied, and as the pages show it', async () => {
  for (const q of ['https://sho.rt/caf%C3%A9', 'https://sho.rt/café', 'sho.rt/café']) {
    assert.deepEqual(await found(q), ['café'], q);
  }
  for (const q of ['sho.rt/%ff', 'sho.rt/%00']) assert.deepEqual(await found(q), [], q);
});
