// The API's writes and the command line, on small and large inputs.
import {
  alternate,
  benchSite,
  figure,
  redirects,
  report,
  scaled,
  seededCode,
  seededUrl,
  timeCommand,
  timeRequests,
  wrk,
} from './support/index.js';

const [FEW, MANY] = [1000, scaled(1_000_000)];

const milliseconds = async (site, ...args) => ({
  ms: (await timeCommand(site, args)).seconds * 1000,
});

/** Each measure takes a site, and gives { ms }. */
async function compareSizes(measures, { warm = false } = {}) {
  const [few, many] = [await benchSite({ links: FEW }), await benchSite({ links: MANY })];
  if (warm) await Promise.all([few.terse(['cron']), many.terse(['cron'])]);
  for (const [what, measure] of Object.entries(measures)) {
    const contenders = { small: () => measure(few), large: () => measure(many) };
    const { small, large } = await alternate(contenders, { quiet: true });
    report(`${what}, ${figure(MANY)} links`, {
      value: large.ms,
      unit: 'ms',
      baseline: small.ms,
      against: `with ${figure(FEW)}`,
    });
  }
}

function timeWrites(site, method, path, json, status) {
  return timeRequests((agent) => site.api(method, path(), json, { agent }), { status });
}

const batchOf = (count) => ({
  links: Array.from({ length: count }, (_, i) => ({ longUrl: seededUrl(i) })),
});

let serial = 0;
const anotherLink = () => `/v1/urls/${seededCode(++serial)}`;
const batch = () => '/v1/urls/batch';

export default {
  api: () =>
    compareSizes({
      'a create': (site) => timeWrites(site, 'POST', () => '/v1/urls', batchOf(1).links[0], 201),
      'an edit': (site) => timeWrites(site, 'PATCH', anotherLink, { title: 'New' }, 200),
      'a delete': (site) => timeWrites(site, 'DELETE', anotherLink, undefined, 204),
      'a batch of 10': (site) => timeWrites(site, 'POST', batch, batchOf(10), 200),
      'a batch of 1,000': (site) => timeWrites(site, 'POST', batch, batchOf(1000), 200),
    }),

  line: () =>
    compareSizes(
      {
        'terse add': (site) => milliseconds(site, 'add', seededUrl(1)),
        'terse key list': (site) => milliseconds(site, 'key', 'list'),
        'terse block add': (site) => milliseconds(site, 'block', 'add', `d${++serial}.example`),
        'terse cron with nothing due': (site) => milliseconds(site, 'cron'),
      },
      { warm: true },
    ),

  async blocklist() {
    const options = { links: scaled(100_000), warm: true };
    const [plain, guarded] = [await benchSite(options), await benchSite(options)];
    const domains = Array.from({ length: MANY }, (_, i) => `spam-${(i * 7919) % MANY}.example\n`);
    const list = guarded.writeFile('domains.txt', domains.join(''));
    const load = await timeCommand(guarded, ['block', 'import', list]);
    report(`terse block import of ${figure(MANY)} domains`, { value: load.seconds, unit: 's' });
    report('its private memory', { value: load.megabytes, unit: 'MB' });

    const creates = (site) => wrk(site, { pattern: 'create', connections: 16 });
    for (const [what, measure] of Object.entries({ redirects, creates })) {
      const { none, all } = await alternate({
        none: () => measure(plain),
        all: () => measure(guarded),
      });
      report(`${what} with those domains blocked`, {
        value: all.rate,
        unit: '/s',
        baseline: none.rate,
        against: 'with none',
        atLeast: [0.9],
      });
    }
  },

  async warm() {
    const fill = async (links) => timeCommand(await benchSite({ links }), ['warm']);
    const tenth = scaled(100_000);
    const contenders = { small: () => fill(tenth), large: () => fill(MANY) };
    const { small, large } = await alternate(contenders, { rounds: 1 });
    report(`terse warm of ${figure(MANY)} links`, {
      value: large.seconds,
      unit: 's',
      baseline: small.seconds,
      against: `for ${figure(tenth)}`,
    });
    report('its private memory', { value: large.megabytes, unit: 'MB' });
  },
};
