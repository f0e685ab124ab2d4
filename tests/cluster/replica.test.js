// Reads on a streaming replica, which may lag, hang or die.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';

import { sleep, startPostgres, startSite, waitUntil } from '../support/index.js';
import { startReplica } from './support/replica.js';
import { createLinks } from './support/traffic.js';

const settings = { log_statement: 'all' };
const primary = await startPostgres({ settings });
const writer = await startSite({ postgres: primary });
const replica = await startReplica(primary, settings);
const reader = await startSite({
  sharing: writer,
  config: {
    replica: `host=127.0.0.1 port=${replica.port} user=terse dbname=${writer.database.name}`,
  },
});

/** What each server logs while `work` runs. */
async function logsOf(work) {
  const starts = [primary, replica].map((server) => server.log().length);
  await work();
  return { onPrimary: primary.log().slice(starts[0]), onReplica: replica.log().slice(starts[1]) };
}

async function assertOpens({ code, longUrl }) {
  const reply = await reader.visit(code);
  assert.deepEqual([reply.status, reply.location], [302, longUrl]);
}

/** Passes once a miss is served by the replica alone. */
function replicaInUse() {
  return waitUntil(
    async () => {
      const link = await writer.create('https://example.com/miss');
      await replica.catchUp();
      const { onPrimary, onReplica } = await logsOf(() => assertOpens(link));
      const fold = link.code.toLowerCase();
      return onReplica.includes(fold) && !onPrimary.includes(fold);
    },
    { timeout: 45_000, interval: 200, what: 'a miss to go to the replica' },
  );
}

test('misses go to the replica', replicaInUse);

test('statistics are read from the replica', async () => {
  const link = await writer.create('https://example.com/read');
  await assertOpens(link);
  assert.equal((await reader.stats(link.code)).total, 1);
  await writer.terse(['rollup']);
  await waitUntil(async () => {
    await replica.catchUp();
    const { onPrimary, onReplica } = await logsOf(async () => {
      assert.equal((await reader.stats(link.code)).total, 1);
    });
    return onReplica.includes('click_days') && !onPrimary.includes('click_days');
  });
});

test('with replay paused, nothing stale is served', async (context) => {
  const [deleted, edited, deletedUnseen, counted] = await createLinks(writer, 4);
  await replica.catchUp();
  await assertOpens(deleted);
  await replica.pause();
  context.after(() => replica.resume());

  await context.test('a new link opens', async () => {
    await assertOpens(await writer.create('https://example.com/newer'));
  });

  await context.test('statistics are current', async () => {
    await assertOpens(counted);
    await waitUntil(async () => (await reader.stats(counted.code)).total === 1, { timeout: 5000 });
  });

  await writer.api('DELETE', `/v1/urls/${deleted.code}`);
  await writer.api('DELETE', `/v1/urls/${deletedUnseen.code}`);
  await writer.api('PATCH', `/v1/urls/${edited.code}`, { longUrl: 'https://example.com/edited' });
  await sleep(1000);

  async function assertCurrent() {
    assert.equal((await reader.visit(deleted.code)).status, 410);
    assert.equal((await reader.visit(deletedUnseen.code)).status, 410);
    await assertOpens({ code: edited.code, longUrl: 'https://example.com/edited' });
  }
  await context.test('a deleted link stays deleted, cached or not', assertCurrent);
  await context.test('and on a host that starts afresh', async () => {
    await reader.stop();
    rmSync(reader.stateDir, { recursive: true });
    await reader.start();
    await assertCurrent();
  });
});

for (const [state, begin, end] of [
  ['dead', 'crash', 'start'],
  ['silent', 'freeze', 'thaw'],
]) {
  test(`a ${state} replica is skipped, and used again when it is back`, async () => {
    await replicaInUse();
    const links = await createLinks(writer, 20);
    await replica[begin]();
    try {
      for (const link of links) await assertOpens(link);
      assert.equal((await reader.stats(links[0].code)).total, 1);
    } finally {
      await replica[end]();
    }
    await replicaInUse();
  });
}
