// How fast alerts go out, and what they cost the rest.
import assert from 'node:assert/strict';

import { follow, subscriber } from '../alerts/support.js';
import { Daemon, freePort, run } from '../support/index.js';
import {
  alternate,
  benchSite,
  redirects,
  report,
  scaled,
  SECONDS,
  timeCommand,
  wrk,
} from './support/index.js';

const config = { create_limit: 0, notify_allow: ['127.0.0.1'] };
const seconds = Math.ceil(SECONDS / 2);

/** A process of its own that reads each request and answers 204; a GET gives the count of POSTs. */
async function withReceiver(site, work) {
  const port = freePort();
  const program = `let posts = 0;
    require('node:http').createServer((request, reply) => request.resume().on('end', () => {
      if (request.method === 'GET') reply.end(String(posts));
      else posts++, reply.writeHead(204).end();
    })).listen(${port}, '127.0.0.1')`;
  const receiver = new Daemon(process.execPath, ['-e', program], {
    log: `${site.dir}/receiver.log`,
  });
  await receiver.listening(port);
  await work(`http://127.0.0.1:${port}/`).finally(() => receiver.stop());
}

export default {
  async deliveries() {
    const site = await benchSite({ config });
    const count = scaled(20_000);
    await withReceiver(site, async (target) => {
      const posts = async () => Number(await (await fetch(target)).text());
      const owner = await subscriber(site, { channel: 'webhook', target });
      await owner.create('https://www.example.com/articles/2027/a-few-words?utm_source=newsletter');
      const body = await site.sql('DELETE FROM deliveries RETURNING body');
      const script = await site.writeFile(
        'post.lua',
        `wrk.method = "POST"\nwrk.body = [=[${body}]=]`,
      );

      const { ceiling, terse } = await alternate({
        async ceiling() {
          const { stdout } = await run('wrk', [
            '-t1',
            '-c64',
            `-d${seconds}s`,
            '-s',
            script,
            target,
          ]);
          return { rate: Number(/Requests\/sec:\s*(\S+)/.exec(stdout)[1]) };
        },
        async terse() {
          await site.sql(`
            INSERT INTO deliveries (subscription_id, kind, priority, message_id, body)
            SELECT ${owner.id}, 'link.created', 1, 'msg_' || md5(random()::text), '${body}'
              FROM generate_series(1, ${count})`);
          const before = await posts();
          const taken = await timeCommand(site, ['notify']);
          assert.equal((await posts()) - before, count);
          return { rate: count / taken.seconds, megabytes: taken.megabytes };
        },
      });
      report('webhook deliveries', {
        value: terse.rate,
        unit: '/s',
        baseline: ceiling.rate,
        against: 'wrk',
        atLeast: [0.1],
      });
    });
  },

  async creates() {
    const [plain, site] = [await benchSite({ config }), await benchSite({ config })];
    const owner = await subscriber(site, {
      channel: 'webhook',
      target: 'http://127.0.0.1:1/never-sent',
    });
    const creating = (on, key) => () =>
      wrk(on, { pattern: 'create', connections: 16, seconds, key });
    const { none, others, own } = await alternate({
      none: creating(plain, plain.ownerKey),
      others: creating(site, site.ownerKey),
      own: creating(site, owner.key),
    });
    const common = { unit: '/s', baseline: none.rate, against: 'no subscriptions' };
    report('creates, another owner subscribed', { value: others.rate, ...common, atLeast: [0.95] });
    report('creates by a subscribed owner', { value: own.rate, ...common });
  },

  async redirects() {
    const site = await benchSite({ links: 1000, warm: true, config });
    await withReceiver(site, async (target) => {
      const { none, subscribed } = await alternate({
        none: () => redirects(site, { seconds }),
        async subscribed() {
          const owner = await subscriber(
            site,
            { channel: 'webhook', target },
            { key: site.ownerKey },
          );
          const sender = follow(site);
          const figures = await redirects(site, { seconds }).finally(() => sender.stop());
          await owner.api('DELETE', owner.path);
          return figures;
        },
      });
      report('redirects, owner subscribed, notify --follow', {
        value: subscribed.rate,
        unit: '/s',
        baseline: none.rate,
        against: 'without',
      });
    });
  },
};
