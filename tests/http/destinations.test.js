// Every known hard destination, through the API and a real redirect. None is ever connected to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import { ROOT, sharedFile, startSite } from '../support/index.js';
import { assertProblem } from './expect.js';

const site = await startSite();
after(() => site.stop());

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

async function locationOf(created) {
  assert.equal(created.status, 201, created.text);
  const { status, location } = await site.visit(created.json.code);
  assert.equal(status, 302);
  assert.match(location, /^[\x21-\x7e]+$/);
  return location;
}

for (const { kind, input, expect, href } of readJson(`${ROOT}/tests/url-cases.json`)) {
  test(`${kind}: ${JSON.stringify(input.slice(0, 60))}`, async () => {
    for (const encoding of ['json', 'form']) {
      const reply = await site.api('POST', '/v1/urls', undefined, {
        [encoding]: { longUrl: input },
      });
      if (expect === 'refuse') assertProblem(reply, 400);
      else assert.equal(new URL(await locationOf(reply)).href, href);
    }
  });
}

/** Parsers change, so a Location is right if it is the expected text, or parses as that does. */
function isSameAddress(location, href, input) {
  const parse = (text) => (URL.canParse(text) ? new URL(text).href : text);
  return [href, parse(href), parse(input)].includes(parse(location));
}

function breaksOurRules({ input }) {
  const inside = input.replace(/^[\0- ]+|[\0- ]+$/g, '');
  return /\p{Cc}/u.test(inside) || input.includes('\0') || /^https?:[/\\]*[^/\\?#]*@/i.test(inside);
}

const wpt = sharedFile('data/wpt/urltestdata.json');

test(
  'the web platform’s URL tests',
  { skip: !wpt && 'the data set is absent' },
  async (context) => {
    const cases = readJson(wpt).filter(
      ({ base, input }) => base === null && /^[\0- ]*https?:/i.test(input),
    );
    const counts = { refusedLikeBrowsers: 0, landed: 0, refusedByOurRules: 0 };
    const wrong = [];
    for (const entry of cases) {
      const reply = await site.api('POST', '/v1/urls', { longUrl: entry.input });
      const isRefused = reply.status === 400;
      if (isRefused && entry.failure) counts.refusedLikeBrowsers++;
      else if (isRefused && breaksOurRules(entry)) counts.refusedByOurRules++;
      else if (
        !isRefused &&
        !entry.failure &&
        isSameAddress(await locationOf(reply), entry.href, entry.input)
      )
        counts.landed++;
      else
        wrong.push({
          input: entry.input,
          expected: entry.href,
          got: reply.json.longUrl ?? reply.json.detail,
        });
    }
    context.diagnostic(`${cases.length} cases: ${JSON.stringify(counts)}`);
    assert.deepEqual(wrong, []);
    assert.ok(counts.landed > 100);
  },
);
