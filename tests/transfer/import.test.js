// An import beside the links that are there, and beside other writers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { inParallel, run, startSite, waitUntil } from '../support/index.js';
import { exported, importText, linksByCode, refusals } from './helpers.js';

const site = await startSite({ config: { create_limit: 0 } });
after(() => site.stop());

const table = (...rows) => ['url,code', ...rows].join('\n');
const many = (count, row) => Array.from({ length: count }, (_, i) => row(i)).join('\n');
const opens = async (code) => (await site.visit(code, { method: 'HEAD' })).location;
const count = async (prefix) =>
  Number(await site.sql(`SELECT count(*) FROM links WHERE fold LIKE '${prefix}%'`));

test('a link opens at once, even where a 404 or another spelling was cached', async () => {
  await importText(site, table('example.com/lower,pair'));
  assert.equal((await site.visit('fresh')).status, 404);
  assert.equal(await opens('PAIR'), 'https://example.com/lower');
  await importText(site, table('example.com/fresh,fresh', 'example.com/upper,PAIR'));
  assert.equal(await opens('fresh'), 'https://example.com/fresh');
  assert.equal(await opens('PAIR'), 'https://example.com/upper');
  assert.equal(await opens('pair'), 'https://example.com/lower');
});

test("it takes no spelling of another owner's link, and no deleted code", async () => {
  await site.create({ longUrl: 'https://example.com/fair', customAlias: 'spring-fair' });
  await site.create({ longUrl: 'https://example.com/gone', customAlias: 'gone-away' });
  await site.api('DELETE', '/v1/urls/gone-away');
  await importText(site, table('example.com/sole,Sole'));
  const { code } = await site.create('https://example.com/generated');

  const taken = [
    'spring-fair',
    'SPRING-FAIR',
    'spring-fair.',
    'sole',
    code,
    `${code.toLowerCase()}.`,
    'gone-away',
    'GONE-AWAY',
  ];
  const result = await importText(
    site,
    table(...taken.map((c) => `example.org/,${c}`), `example.org/free,${code.toLowerCase()}`),
    '--owner',
    'other',
  );
  assert.deepEqual(
    Object.keys(refusals(result)),
    taken.map((_, i) => `${i + 2}`),
  );
  assert.equal(await opens('SPRING-FAIR'), 'https://example.com/fair');
  assert.equal(await opens('SOLE'), 'https://example.com/sole');
  assert.equal(await opens(`${code}.`), 'https://example.com/generated');
  assert.equal(await opens(code.toLowerCase()), 'https://example.org/free');
  assert.equal((await importText(site, table('example.com/,Gone-Away'))).status, 1);
});

test('a row is reported when the link is here without its protection', async () => {
  const result = await importText(site, 'url,code,max clicks\nexample.com/fresh,fresh,5');
  assert.match(refusals(result)[2], /without this row's/);
});

test('the blocklist applies', async () => {
  await site.terse(['block', 'add', 'bad.example']);
  const result = await importText(
    site,
    table('https://www.BAD.example/,b1', 'https://notbad.example/,b2', 'bad.example,'),
  );
  assert.deepEqual(Object.keys(refusals(result)), ['2', '4']);
  assert.match(refusals(result)[2], /bad\.example.*blocked/);
});

test('a row without a code gets one, unless its owner has that link', async () => {
  const own = await site.create('https://example.com/had');
  await site.create({ longUrl: 'https://example.com/new', maxClicks: 1 });
  const file = 'Link\nexample.com/had\nexample.com/new\nexample.com/new\n';
  const first = await importText(site, file);
  const [had, made, repeated] = first.stdout
    .trim()
    .split('\n')
    .map((line) => line.split('\t')[0]);
  assert.deepEqual([had, repeated], [own.shortUrl, made]);
  assert.equal(await opens(made.split('/').pop()), 'https://example.com/new');

  const second = await importText(site, file);
  assert.equal(second.stdout, first.stdout);
  assert.match(second.stderr, /0 imported, 3 already here/);
  assert.match((await importText(site, file, '--owner', 'other')).stderr, /2 imported/);
});

test('a dry run reports what the real one does, across batches, and writes nothing', async () => {
  const file = table(
    'example.com/codeless,',
    many(4100, (i) => `example.com/${i},dry-${i}`),
    'example.com/clash,dry-1',
    'example.com/2,dry-2',
    'example.com/codeless,',
    'example.com/,FRESH',
  );
  const state = async () =>
    (await exported(site, '--format', 'jsonl')) +
    (await site.sql('SELECT last_value, number FROM links_id_seq, change_counter'));
  const before = await state();
  const dry = await importText(site, file, '--owner', 'newcomer', '--dry-run');
  assert.equal(await state(), before);

  const real = await importText(site, file, '--owner', 'newcomer');
  assert.match(real.stderr, /4101 imported, 2 already here, 2 refused/);
  assert.equal(dry.stderr.replace(/ This was a dry run.*/, ''), real.stderr);
  assert.deepEqual([dry.status, real.status], [1, 1]);

  const afterwards = await state();
  await importText(site, file, '--owner', 'newcomer');
  assert.equal(await state(), afterwards);
});

test('a killed import is finished by running it again', async () => {
  // Its report fills the pipe that nobody reads, which holds it after the first batch.
  const file = table(
    many(5000, (i) => `example.com/cut/${i}/${'x'.repeat(200)},${i % 2 ? `cut-${i}` : ''}`),
  );
  const running = importText(site, file, '--owner', 'cut');
  running.child.stdout.pause();
  await waitUntil(async () => (await count('cut-')) > 0);
  running.child.kill('SIGKILL');
  running.child.stdout.resume();
  await running;
  assert.ok((await count('cut-')) < 2500);
  assert.equal((await importText(site, file, '--owner', 'cut')).status, 0);
  assert.equal(Object.keys(await linksByCode(site, '--owner', 'cut')).length, 5000);
});

test('imports and creates that race never give two links one code', async () => {
  const file = (who) => table(many(300, (i) => `example.com/${who},race-${i}`));
  const [one, two, replies] = await Promise.all([
    importText(site, file('one'), '--owner', 'one'),
    importText(site, file('two'), '--owner', 'two'),
    inParallel(300, 4, (i) =>
      site.api('POST', '/v1/urls', {
        longUrl: 'https://example.com/api',
        customAlias: `race-${i}`,
      }),
    ),
  ]);
  const imported = ({ stderr }) => Number(/(\d+) imported/.exec(stderr)[1]);
  const created = replies.filter((reply) => reply.status === 201).length;
  assert.equal(imported(one) + imported(two) + created, 300);
  assert.equal(await count('race-'), 300);
});

test('a batch that loses a code to an alias in flight is done again', async () => {
  const creating = site.sql(`BEGIN;
    INSERT INTO links (fold, spelling, code, kind, owner_id, long_url)
    SELECT 'flights', '', 'flights', 'a', id, 'https://example.com/alias' FROM owners WHERE name = 'one';
    DO $$ BEGIN
      FOR turn IN 1..2000 LOOP
        EXIT WHEN EXISTS (SELECT FROM pg_locks WHERE NOT granted AND transactionid::text = (txid_current() & 4294967295)::text);
        PERFORM pg_sleep(0.01);
      END LOOP;
    END $$;
    COMMIT;`);
  await waitUntil(
    async () =>
      (await site.sql(
        `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'DO %'`,
      )) === '1',
  );
  const result = await importText(
    site,
    table('example.com/late,Flights', 'example.com/,beside-flight'),
  );
  await creating;
  assert.match(result.stderr, /1 imported, 0 already here, 1 refused/);
  assert.equal(await opens('Flights'), 'https://example.com/alias');
});

test('on a terminal it asks, and draws a progress bar', async () => {
  const path = site.writeFile(
    'dub.csv',
    'Short link,Destination URL\nd.example/asked,example.com/\n',
  );
  const answer = (input) =>
    run('script', ['-qec', `${site.tersePath} import ${path} --owner admin`, '/dev/null'], {
      input,
      env: { TERSE_CONFIG: site.configPath },
      check: false,
    });
  assert.equal((await answer('n\n')).status, 1);
  assert.equal(await count('asked'), 0);
  assert.match((await answer('y\n')).stdout, /\[y\/N\][^]*\[#+\] 100%[^]*1 imported/);
});
