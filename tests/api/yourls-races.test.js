// Clients that retry, or a plugin that fires twice, send one URL several times at once.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';

const site = await startSite({ config: { create_limit: 0 } });
after(() => site.stop());

async function shorten(signature, url) {
  const form = { signature, url, action: 'shorturl', format: 'json' };
  const reply = await site.request('/yourls-api.php', { form });
  assert.equal(reply.status, 200, reply.text);
  return reply.json;
}

test('simultaneous calls for one URL give each owner one link', async () => {
  const keys = [await site.addKey('alice'), await site.addKey('bob')];

  for (let round = 0; round < 10; round++) {
    const url = `https://example.com/${round}`;
    const calls = keys.map((key) => Promise.all([1, 2, 3, 4].map(() => shorten(key, url))));

    for (const answers of await Promise.all(calls)) {
      assert.equal(new Set(answers.map((answer) => answer.shorturl)).size, 1);
      assert.equal(answers.filter((answer) => answer.status === 'success').length, 1);
    }
  }
  assert.equal(await site.sql('SELECT count(*) FROM links'), '20');
});
