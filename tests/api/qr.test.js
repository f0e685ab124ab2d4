// A QR code is right if a scanner reads the short URL from it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { run, startSite } from '../support/index.js';

const site = await startSite({ folder: '/Go' });
after(() => site.stop());

async function scan(code, extension, type) {
  const reply = await site.api('GET', `/v1/urls/${encodeURIComponent(code)}/qr.${extension}`);
  assert.equal(reply.status, 200, reply.text);
  assert.equal(reply.headers['content-type'].split(';')[0], type);

  const file = site.writeFile(`qr.${extension}`, reply.body);
  const picture = extension === 'png' ? file : `${file}.png`;
  if (picture !== file) await run('rsvg-convert', ['--output', picture, file]);
  return (await run('zbarimg', ['--quiet', '--raw', '--nodbus', picture])).stdout.trim();
}

async function imported(code) {
  const file = site.writeFile('links.csv', `keyword,url\n${code},https://example.com/\n`);
  await site.terse(['import', file, '--owner', 'admin']);
  return (await site.api('GET', `/v1/urls/${encodeURIComponent(code)}`)).json;
}

for (const [kind, make] of Object.entries({
  'a generated code': () => site.create('example.com'),
  'an alias': () => site.create({ longUrl: 'example.com', customAlias: 'Spring_Fair-2035' }),
  'the longest imported code': () => imported('文'.repeat(85)),
})) {
  test(kind, async () => {
    const { code, shortUrl } = await make();
    assert.equal(await scan(code, 'png', 'image/png'), shortUrl);
    assert.equal(await scan(code, 'svg', 'image/svg+xml'), shortUrl);
  });
}
