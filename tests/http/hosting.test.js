// What tends to break with the web server, the subfolder or the proxy.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';

import { inParallel, keepAliveAgent, request, waitUntil } from '../support/index.js';
import { assertRedirect, assertStatus, countStatuses, DESTINATION, statsReach } from './expect.js';
import { onEverySetup } from './setups.js';

function addressesIn(page, pageUrl) {
  const attributes = [...page.matchAll(/\b(href|src|action)="([^"#]+)"/g)];
  return attributes.map(([, name, value]) => ({
    name,
    url: new URL(value.replaceAll('&amp;', '&'), pageUrl),
  }));
}

onEverySetup('hosting', {}, (test) => {
  test('pages refer to nothing outside base_url, and what they load is there', async (site) => {
    const home = await site.request('/');
    assert.equal(home.status, 200);
    assert.match(home.text, /type="password"/);

    const loaded = new Set();
    for (const path of ['/', '/deep/unknown/path']) {
      const page = await site.request(path, { headers: { Accept: 'text/html' } });
      for (const { name, url } of addressesIn(page.text, site.url + path)) {
        assert.ok(url.href.startsWith(`${site.url}/`), `${path} refers to ${url}`);
        if (name !== 'action') loaded.add(url.href.slice(site.url.length));
      }
    }
    assert.ok([...loaded].some((path) => path.includes('.css')));
    for (const path of loaded) assert.ok((await site.request(path)).status < 400, path);
  });

  test('the address without its final slash leads to the home page', async (site) => {
    const { status, location } = await site.request('');
    if (status !== 200) assert.equal(new URL(location, site.url).href, `${site.url}/`);
  });

  test('short links are built from base_url, whatever the Host header says', async (site) => {
    const headers = { Host: 'other.example', 'X-Forwarded-Host': 'other.example' };
    const { code, shortUrl } = await site.create(DESTINATION, { headers, servername: '' });
    assert.equal(shortUrl, `${site.url}/${code}`);
  });

  test('neither the config file, state_dir nor the program can be downloaded', async (site) => {
    const files = [
      site.configPath,
      site.backendPath,
      `${site.documentRoot}${site.folder}/.htaccess`,
    ];
    files.push(...readdirSync(site.stateDir).map((name) => `${site.stateDir}/${name}`));
    const paths = files.flatMap((file) => [
      `/${relative(site.dir, file)}`,
      `/${relative(site.documentRoot, file)}`,
      `/${relative(site.documentRoot, file).replaceAll('..', '%2e%2e')}`,
    ]);
    for (const path of new Set(paths)) {
      const { status } = await request(site.origin + path, { ca: site.certificate });
      assert.ok(status >= 400 && status < 500, `${path} gave ${status}`);
    }
    assert.equal(statSync(site.stateDir).mode & 0o077, 0);
  });

  test('a binary reply arrives whole', async (site) => {
    const { code } = await site.create(DESTINATION);
    const { headers, body } = await site.api('GET', `/v1/urls/${code}/qr.png`);
    assert.equal(headers['content-type'], 'image/png');
    assert.equal(body.toString('latin1', 1, 4), 'PNG');
    assert.equal(body.toString('latin1', body.length - 8, body.length - 4), 'IEND');
  });

  test('metrics are for an admin', async (site) => {
    assert.equal((await site.request('/-/metrics')).status, 401);
    assert.match((await site.api('GET', '/-/metrics')).text, /^# TYPE terse_/m);
  });

  test('kept connections carry many requests, and an idle one holds up no other', async (site) => {
    const { code } = await site.create(DESTINATION);
    const agent = site.tlsPort ? false : keepAliveAgent();
    const replies = await inParallel(60, 6, (i) =>
      i % 3
        ? site.visit(code, { agent })
        : site.api('GET', `/v1/urls/${code}`, undefined, { agent }),
    );
    assert.deepEqual(countStatuses(replies), { 200: 20, 302: 40 });
    assertRedirect(await site.visit(code));
    await statsReach(site, code, 41);
    if (agent) agent.destroy();
  });

  test('counts and deletes stay exact as processes come and go', async (site) => {
    const [kept, deleted] = [await site.create(DESTINATION), await site.create(DESTINATION)];
    const clickBoth = () => inParallel(20, 2, (i) => site.visit([kept, deleted][i % 2].code));

    assert.deepEqual(countStatuses(await clickBoth()), { 302: 20 });
    await site.restart();
    assert.deepEqual(countStatuses(await clickBoth()), { 302: 20 });
    await site.api('DELETE', `/v1/urls/${deleted.code}`);
    assert.deepEqual(countStatuses(await clickBoth()), { 302: 10, 410: 10 });
    await site.stop('SIGKILL');
    await site.start();
    await assertStatus(site, deleted.code, 410);
    await statsReach(site, kept.code, 30);

    assert.deepEqual(await site.terse(['cron']), {
      status: 0,
      signal: null,
      stdout: '',
      stderr: '',
    });
    assert.equal((await site.stats(kept.code)).total, 30);
  });

  test('base_url may end in a slash', async (site) => {
    await site.restart({ base_url: `${site.url}/` });
    const { code, shortUrl } = await site.create(DESTINATION);
    assert.equal(shortUrl, `${site.url}/${code}`);
    assertRedirect(await site.visit(code));
  });

  test('a broken config shows visitors 503, and the operator its line', async (site) => {
    await site.restart({ colour: 'red' });
    const reply = await site.request('/');
    assert.equal(reply.status, 503);
    assert.doesNotMatch(reply.text, /colour|terse\.conf/);
    const line = readFileSync(site.configPath, 'utf8').split('\n').indexOf('colour = "red"') + 1;
    await waitUntil(() => new RegExp(`terse\\.conf\\D+${line}\\b.*colour`).test(site.log()));
  });
});
