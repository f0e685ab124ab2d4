// Our reading of URLs against a real WHATWG parser's, Node's. None is ever connected to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { domainToUnicode } from 'node:url';

import { sharedFile, startSite } from '../support/index.js';

const site = await startSite();
after(() => site.stop());

/** Not URL.canParse, which in Node 20 misreads Latin-1 text once it has been optimised. */
function hrefOf(text, base) {
  try {
    return new URL(text, base).href;
  } catch {
    return undefined;
  }
}

/** Why we may refuse what a browser takes: when a rule applies, and what our message then says. */
const RULES = {
  user: [({ href }) => /^https?:\/\/[^/]*@/.test(href), /user name/],
  control: [({ input }) => /\p{Cc}/u.test(input.replace(/^[\0- ]+|[\0- ]+$/g, '')), /control/],
  nul: [({ input }) => input.includes('\0'), /NUL/],
  // libidn2 has no mode for a symbol and ß or ς in one label; the nearest gives another host.
  idnGap: [
    ({ href }) => /(?=[^.]*☃)[^.]*[ßς]/.test(domainToUnicode(new URL(href).hostname)),
    /xn--/,
  ],
};

/** JSON with a NUL is refused whole, so those go one at a time. */
async function shortenAll(inputs) {
  const links = inputs.map((input) => ({ longUrl: input.includes('\0') ? '' : input }));
  const { results } = (await site.api('POST', '/v1/urls/batch', { links })).json;
  for (const [i, longUrl] of inputs.entries()) {
    if (longUrl.includes('\0')) results[i] = (await site.api('POST', '/v1/urls', { longUrl })).json;
  }
  return results;
}

function verdict(entry, { longUrl, detail }) {
  if (longUrl === undefined) {
    if (entry.href === undefined) return 'refusedLikeBrowsers';
    const fits = ([applies, message]) => message.test(detail) && applies(entry);
    return Object.keys(RULES).find((name) => fits(RULES[name]));
  }
  if (entry.href === undefined) return undefined;
  // The standard moves on, so the expected href is read by the same parser. Where that is too old
  // to take the URL at all, it must have come through unchanged.
  const wanted = [hrefOf(entry.href), hrefOf(entry.input)].filter(Boolean);
  if (wanted.length === 0) return longUrl === entry.input ? 'unchanged' : undefined;
  return wanted.includes(hrefOf(longUrl, 'https://sho.rt/resolved-against')) ? 'landed' : undefined;
}

async function compare(context, cases) {
  const counts = {};
  const wrong = [];
  for (let first = 0; first < cases.length; first += 1000) {
    const batch = cases.slice(first, first + 1000);
    for (const [i, result] of (await shortenAll(batch.map(({ input }) => input))).entries()) {
      const name = verdict(batch[i], result);
      if (name) counts[name] = (counts[name] ?? 0) + 1;
      else wrong.push([batch[i].input, batch[i].href, result.longUrl ?? result.detail]);
    }
  }
  context.diagnostic(`${cases.length} cases: ${JSON.stringify(counts)}`);
  assert.deepEqual(wrong, []);
  assert.ok(counts.landed > cases.length / 4);
}

const wpt = sharedFile('data/wpt/urltestdata.json');

test('each refusal of a web platform case has its rule', { skip: !wpt }, (context) =>
  compare(
    context,
    JSON.parse(readFileSync(wpt, 'utf8')).filter(
      ({ base, input }) => base === null && /^[\0- ]*https?:/i.test(input),
    ),
  ),
);

test('random URLs land where a browser would', (context) => {
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
  const pick = (pieces) => pieces[below(pieces.length)];
  const some = (pieces, most) =>
    Array.from({ length: 1 + below(most) }, () => pick(pieces)).join('');
  const starts = ['https://', 'http://', 'HTTP:', 'https:/', 'http:\\\\', 'https:///'];
  const names = 'a B . . .example - 0 1 255 0x7f 09 ü ß ς É ☃ 文 。 Ａ %41 %2e %c3%bc \u00ad'.split(
    ' ',
  );
  const odd = '[::1] [1::1.2.3.4] [ : :80 :0443 :65536 @ u@ | ^ < % ／'.split(' ');
  const rest = [...'/\\?#. "\'<>`{}[]|^%é🎉;=&@:+a', '..', '%2e', '%2F', '\t', '\u0085x', '\u202e'];

  const inputs = Array.from({ length: 4000 }, () => {
    const authority = below(4) ? some(names, 5) : some([...names, ...odd, ...odd], 3);
    return `${pick(starts)}${authority}${pick([...'/\\?#'])}${some(rest, 8)}`;
  });
  return compare(
    context,
    inputs.map((input) => ({ input, href: hrefOf(input) })),
  );
});
