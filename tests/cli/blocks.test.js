// The blocklist: `terse block`, and what it does to creates and to links that exist.
import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';

import { assertProblem, assertRedirect, assertStatus } from '../http/expect.js';
import { inParallel, sleep, startSite } from '../support/index.js';

const site = await startSite();
const otherHost = await startSite({ sharing: site });
after(() => Promise.all([site.stop(), otherHost.stop()]));
afterEach(() => site.sql('DELETE FROM blocked_domains; DELETE FROM unsettled_blocks'));

const block = (...args) => site.terse(['block', ...args]);
const tryCreate = (longUrl) => site.api('POST', '/v1/urls', { longUrl });
const importText = (input) => site.terse(['block', 'import', '-'], { input, check: false });
const listed = async () => (await block('list')).stdout.split('\n').filter(Boolean);
const numbered = (count, line) => Array.from({ length: count }, (_, i) => line(i));

async function assertStatuses(host, links, status) {
  for (const { code } of links) await assertStatus(host, code, status);
}

/** Links straight into the table, as many as a test of batches needs. `host` is SQL of `n`. */
function insertLinks(prefix, count, host) {
  return site.sql(`
    INSERT INTO links (fold, spelling, code, kind, owner_id, long_url, host)
    SELECT '${prefix}' || n, '', '${prefix}' || n, 'a', 1, 'https://' || ${host} || '/', ${host}
      FROM generate_series(1, ${count}) AS n`);
}

test('a block stops the links to a domain and its subdomains, and a remove brings them back', async () => {
  const createAll = (hosts) => Promise.all(hosts.map((host) => site.create(`https://${host}/`)));
  const meant = await createAll(['spam.example', 'a.b.SPAM.example:8443', 'spam.example.']);
  const others = await createAll(['myspam.example', 'no-spam.example', 'spam.example.org']);
  for (const host of [site, otherHost]) await assertStatuses(host, [...meant, ...others], 302);

  assert.match((await block('add', 'spam.example')).stdout, /1 new domain and stopped 3 links/);
  await assertStatuses(site, meant, 410);
  await sleep(1000);
  await assertStatuses(otherHost, meant, 410);
  for (const host of [site, otherHost]) await assertStatuses(host, others, 302);

  assert.match((await block('remove', 'spam.example')).stdout, /brought back 3 links/);
  await assertStatuses(site, meant, 302);
  await sleep(1000);
  await assertStatuses(otherHost, meant, 302);
});

test('no spelling of a blocked host gets through a create or an edit', async () => {
  await block('add', 'https://BÜCHER.example/any/page', '*.evil.example', '203.0.113.7');
  assert.deepEqual(await listed(), ['203.0.113.7', 'evil.example', 'xn--bcher-kva.example']);
  const { code } = await site.create('https://good.example/');

  for (const longUrl of [
    'https://xn--bcher-kva.example/',
    'bücher.example/neu',
    'https://www.EVIL.example./',
    'https://%65vil.example/',
    'https://evil。example/',
    `https://${'a.'.repeat(200)}evil.example/`,
    'http://3405803783/',
  ]) {
    assertProblem(await tryCreate(longUrl), 400, /blocked/);
    assertProblem(await site.api('PATCH', `/v1/urls/${code}`, { longUrl }), 400, /blocked/);
  }
  assertRedirect(await site.visit(code), 'https://good.example/');
});

test('a link stays stopped while another entry covers it', async () => {
  const { code } = await site.create('https://www.twice.example/');
  await block('add', 'twice.example', 'www.twice.example');

  const { stdout, stderr } = await block('remove', 'www.twice.example');
  assert.match(stdout, /0 links/);
  assert.match(stderr, /to twice\.example are blocked/);
  await assertStatus(site, code, 410);
  await block('remove', 'twice.example');
  await assertStatus(site, code, 302);
});

test('a stopped link opens again when it is pointed elsewhere', async () => {
  const { code } = await site.create('https://moved.example/');
  await block('add', 'moved.example');
  await site.api('PATCH', `/v1/urls/${code}`, { longUrl: 'https://good.example/' });
  assertRedirect(await site.visit(code), 'https://good.example/');
});

test('what is no domain, or is not listed, is an error that changes nothing', async () => {
  const add = await site.terse(['block', 'add', 'fine.example', 'not a domain'], { check: false });
  assert.equal(add.status, 1);
  assert.match(add.stderr, /"not a domain" is not a domain/);
  const remove = await site.terse(['block', 'remove', 'fine.example'], { check: false });
  assert.equal(remove.status, 1);
  assert.match(remove.stderr, /not on the blocklist/);
  assert.deepEqual(await listed(), []);
});

test('cron stops a link that was being made as its domain was blocked', async () => {
  await block('add', 'late.example');
  await site.terse(['cron']);
  await insertLinks('late-', 1, "'late.example'");
  await assertStatus(site, 'late-1', 302);

  await site.sql('UPDATE unsettled_blocks SET due_at = now()');
  await site.terse(['cron']);
  await assertStatus(site, 'late-1', 410);
  assert.equal(await site.sql('SELECT count(*) FROM unsettled_blocks'), '0');
});

test('a remove that was interrupted is finished by running it again', async () => {
  const { code } = await site.create('https://half.example/');
  await block('add', 'half.example');
  await site.sql('DELETE FROM blocked_domains');
  await block('remove', 'half.example');
  await assertStatus(site, code, 302);
});

test('adds and removes at once leave links and list in agreement', async () => {
  await insertLinks('race-', 2500, "'race.example'");
  for (let round = 0; round < 3; round++) {
    await inParallel(6, 3, (i) =>
      site.terse(['block', (i + round) % 2 ? 'add' : 'remove', 'race.example'], { check: false }),
    );
    const stopped = await site.sql(
      "SELECT count(*) FROM links WHERE host = 'race.example' AND blocked",
    );
    assert.equal(Number(stopped), 2500 * (await listed()).length);
  }
});

const FORMS = {
  'a plain list': '# spam\n\na.example\n  B.example  # seen in May\n*.c.example\na.example',
  'Windows lines': '\ufeffa.example\r\nb.example\r\nc.example\r\n',
  'old Mac lines': 'a.example\rb.example\rc.example\r',
  'a hosts file': `127.0.0.1\tlocalhost localhost.localdomain myhost
    255.255.255.255 broadcasthost
    ::1 ip6-localhost ip6-loopback
    fe80::1%lo0 localhost
    ff02::1 ip6-allnodes
    0.0.0.0 0.0.0.0
    0.0.0.0 a.example b.example #two
    127.0.0.1 c.example`,
  URLs: `; a feed
    http://a.example/x,not.this?q=1#top
    https://user@b.example:8443/
    c.example/${'long'.repeat(9000)}`,
  'filter rules': '! Title\n||a.example^\n||b.example^\nnews.example##.advert\n||c.example^\n',
  'a table': '"a.example","phishing"\nb.example;2027-01-02\nc.example\tspam\n',
  'a table whose heading names the column': `Seen by;Note;URL
    x.example;"one; two";https://a.example/#top
    # none in May
    ;;b.example
    "y.example";spam;"c.example"`,
  'numbered and dated rows': `12345,http://a.example/x
    "3001","2027-01-02 10:00:00","https://b.example/","online"
    3. c.example`,
};

for (const [form, text] of Object.entries(FORMS)) {
  test(`import reads ${form}`, async () => {
    const { status, stderr } = await importText(text);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    assert.deepEqual(await listed(), ['a.example', 'b.example', 'c.example']);
  });
}

test('import names the lines it passes over, and takes no heading for a top-level domain', async () => {
  const lines = ['Link', 'a.example', '<html>', '@@||ok.example^', '||ok.example/ad', '*.zip'];
  lines.push('1.5', '198.51.100.0/24', 'spammer@mail.example', '203.0.113.7');
  const { status, stderr } = await importText(lines.join('\n'));
  assert.equal(status, 0);
  assert.deepEqual(stderr.match(/:\d+:/g), [':1:', ':3:', ':4:', ':5:', ':7:', ':8:', ':9:']);
  assert.deepEqual(await listed(), ['203.0.113.7', 'a.example', '*.zip']);
});

test('import refuses a file that is no list, and keeps nothing of it', async () => {
  const many = numbered(3000, (i) => `d${i}.example\n`).join('');
  for (const [input, cause] of [
    [Buffer.from('a.example\n', 'utf16le'), /UTF-8/],
    [`${many}\0`, /not plain text/],
    ['<html>\n<body>Not found</body>\n', /names no domain/],
    ['', /names no domain/],
  ]) {
    const { status, stderr } = await importText(input);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  const missing = await site.terse(['block', 'import', '/no/such/list'], { check: false });
  assert.match(missing.stderr, /\/no\/such\/list: No such file/);
  assert.deepEqual(await listed(), []);
});

test('a long list stops just its own links among thousands of hosts', async () => {
  await insertLinks('many-', 5000, "'www.d' || n || '.test'");
  await site.sql("UPDATE links SET blocked = false WHERE host NOT LIKE '%.test'");
  const domains = numbered(25_000, (i) => `d${2 * i}.test`);
  const path = site.writeFile('long.txt', [...domains, domains[0]].join('\n'));

  assert.match((await block('import', path)).stdout, /25000 new domains and stopped 2500 links/);
  assert.match((await block('import', path)).stdout, /0 new domains and stopped 0 links/);
  assert.deepEqual(await listed(), domains.sort());
  await assertStatus(site, 'many-4998', 410);
  await assertStatus(site, 'many-4999', 302);
  assertProblem(await tryCreate('https://d49998.test/'), 400, /d49998\.test/);
});
