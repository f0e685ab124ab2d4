// Every page in a real browser, with JavaScript on and off.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { after, describe, test } from 'node:test';

import { BROWSER, run, startSite, waitUntil } from '../support/index.js';
import { launchBrowser, Tab } from './browser.js';

const MARKUP = `<img src=x onerror=alert(1)>"'&amp;`;

const browser = await launchBrowser();
const elsewhere = http.createServer((request, reply) => {
  reply.setHeader('Content-Type', 'text/html');
  reply.end('<h1>Arrived</h1>');
});
await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
const destination = `http://127.0.0.1:${elsewhere.address().port}/landing`;

after(async () => {
  await browser.close();
  elsewhere.close();
});

for (const javaScriptEnabled of [true, false]) {
  const site = await startSite({ folder: javaScriptEnabled ? '/go' : '' });
  const linkNamed = async (code) => (await site.api('GET', `/v1/urls/${code}`)).json;
  after(() => site.stop());

  async function openTab(t, key) {
    const tab = await Tab.open(browser, site, {
      javaScriptEnabled,
      userAgent: BROWSER,
      timezoneId: 'Asia/Kolkata',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    t.after(() => tab.close());
    if (key) await tab.signIn(key);
    return tab;
  }

  describe(javaScriptEnabled ? 'with JavaScript, in a subfolder' : 'without JavaScript', () => {
    test('signing in leads on to the page that was asked for', async (t) => {
      const tab = await openTab(t);
      await tab.go('/-/account');
      await tab.fill({ 'Your key': 'not a key' });
      await tab.press('Sign in');
      await tab.check('Sign in', 401);
      await tab.fill({ 'Your key': ` ${await site.addKey('ada')} ` });
      await tab.press('Sign in');
      await tab.check('Account');

      const bookmarklet = await tab.page.locator('.bookmarklet').getAttribute('href');
      await tab.page.goto(`${destination}?a=1&b=%20#c`);
      await Promise.all([tab.page.waitForEvent('load'), tab.page.evaluate(bookmarklet)]);
      assert.equal(await tab.field('Long address').inputValue(), `${destination}?a=1&b=%20#c`);

      await tab.follow('Account');
      await tab.press('Sign out');
      await tab.go('/-/links');
      assert.equal(tab.status, 401);
    });

    test('a link is made, visited, edited and deleted', async (t) => {
      const tab = await openTab(t, await site.addKey('grace'));
      await tab.check('Make it short.');
      await tab.unfold('Options');
      assert.equal(
        await tab.field('Time zone').inputValue(),
        javaScriptEnabled ? 'Asia/Kolkata' : 'UTC',
      );
      await tab.fill({
        'Long address': destination,
        'Custom alias': 'no',
        Title: MARKUP,
        Tags: `spring, ${MARKUP}`,
        Expires: '2099-03-01T12:00',
        'Time zone': 'Asia/Kolkata',
      });
      await tab.press('Shorten');
      await tab.check('Make it short.', 400);
      assert.match(await tab.text('.field:has(#customAlias) .error'), /4 to 30/);
      await tab.fill({ 'Custom alias': 'spring-sale' });
      await tab.press('Shorten');
      await tab.page.reload();
      await tab.check('Your link is ready.');

      const made = await linkNamed('spring-sale');
      assert.equal(made.expiresAt, '2099-03-01T06:30:00Z');
      assert.equal(made.title, MARKUP);
      const qr = site.writeFile('qr.png', await tab.page.locator('.qr svg').screenshot());
      assert.equal((await run('zbarimg', ['-q', '--raw', qr])).stdout.trim(), made.shortUrl);
      const copy = tab.page.getByRole('button', { name: 'Copy link' });
      assert.equal(await copy.isVisible(), javaScriptEnabled);
      if (javaScriptEnabled) {
        await copy.click();
        await tab.page.getByText('Copied', { exact: true }).waitFor();
        assert.equal(await tab.page.evaluate(() => navigator.clipboard.readText()), made.shortUrl);
      }

      await site.visit('spring-sale', { headers: { Referer: 'https://news.example/a' } });
      await site.visit('spring-sale', { headers: { 'User-Agent': 'curl/8' } });
      await tab.follow('Statistics');
      await tab.check(MARKUP);
      assert.deepEqual([await tab.text('#total'), await tab.text('#bots')], ['1', '1']);
      assert.match(await tab.text(), /news\.example/);
      await tab.follow('7 days');
      assert.equal(await tab.page.locator('.chart .bar').count(), 7);
      await tab.unfold('Asia/Kolkata');
      await tab.fill({ From: '2020-02-01', To: '2020-02-29', 'Time zone': 'Europe/Paris' });
      await tab.press('Show');
      assert.equal(await tab.page.locator('.chart .bar').count(), 29);
      assert.equal(await tab.text('#total'), '0');

      await tab.follow('Overview');
      await tab.check('Overview');
      assert.equal(await tab.text('#total'), '1');
      assert.match(await tab.text('.recent'), /spring-sale/);

      await tab.follow('Links');
      await tab.follow(MARKUP);
      await tab.check('My links');
      assert.equal(await tab.page.locator('.links li').count(), 1);
      await tab.follow('Edit spring-sale');
      await tab.check('Edit link');
      await tab.fill({ Title: 'Spring' });
      await tab.press('Save');
      assert.deepEqual(await linkNamed('spring-sale'), { ...made, title: 'Spring', clicks: 1 });

      await tab.follow('Delete');
      await tab.check('Delete this link?');
      await tab.press('Delete');
      assert.match(await tab.text(), /No links yet/);
      await tab.go('/spring-sale');
      await tab.check('This link has ended', 410);
      await tab.go('/never-made');
      await tab.check('Nothing here', 404);
    });

    test('the right password leads on to another site', async (t) => {
      const { code } = await site.create({ longUrl: destination, password: 'open sesame' });
      const tab = await openTab(t);
      await tab.go(`/${code}+`);
      assert.ok(!(await tab.page.content()).includes('landing'));
      await tab.follow('Continue');
      await tab.check('Enter the password');
      await tab.fill({ Password: 'wrong' });
      await tab.press('Open the link');
      assert.match(await tab.text('.error'), /password/);
      await tab.fill({ Password: 'open sesame' });
      await tab.press('Open the link');
      assert.equal(tab.page.url(), destination);
    });

    test('a scanner gets a button before a limited link', async (t) => {
      const { code } = await site.create({ longUrl: destination, maxClicks: 1 });
      const tab = await openTab(t);
      await tab.page.setExtraHTTPHeaders({ Purpose: 'prefetch' });
      await tab.go(`/${code}`);
      await tab.check('Open this link');
      await tab.page.setExtraHTTPHeaders({});
      await tab.press('Open the link');
      assert.equal(tab.page.url(), destination);
    });

    test('a visitor reports a link, and an admin blocks its domain', async (t) => {
      const { code } = await site.create(`https://www.spam.example/${'long'.repeat(60)}`);
      const visitor = await openTab(t);
      await visitor.go(`/${code}+`);
      await visitor.check('Where this link goes');
      await visitor.follow('Report this link');
      await visitor.check('Report this link');
      await visitor.fill({ 'What is wrong with it?': MARKUP });
      await visitor.press('Send the report');
      await visitor.check('Thank you');

      const admin = await openTab(t, site.adminKey);
      await admin.follow('Admin');
      await admin.unfold('Stronger measures');
      await admin.check('Reports');
      assert.equal(await admin.text('blockquote'), MARKUP);
      await admin.fill({ 'Stop every link to this domain': 'spam.example' });
      await admin.press('Block domain');
      assert.equal((await site.visit(code)).status, 410);
      await admin.follow('Blocklist');
      await admin.check('Blocklist');
      await admin.press('Unblock spam.example');
      assert.equal((await site.visit(code)).status, 302);

      await admin.follow('Import');
      await admin.check('Import');
      await admin.field('File').setInputFiles({
        name: 'links.csv',
        mimeType: 'text/csv',
        buffer: Buffer.from('url,code\nhello,<b>odd</b>\nexample.com/uploaded,\n'),
      });
      await admin.press('Dry run');
      await admin.check('Import');
      assert.match(await admin.text(), /1 imported[^]*<b>odd<\/b>[^]*example.com\/uploaded/);
      await admin.follow('Alerts');
      await admin.check('Alerts');
    });

    test('in public mode the first link signs in and shows the key once', async (t) => {
      await site.restart({ public: true });
      const tab = await openTab(t);
      await tab.go('/');
      await tab.fill({ 'Long address': 'example.com/first' });
      await tab.press('Shorten');
      await tab.check('Your link is ready.');
      const key = await tab.text('#new-key');
      await tab.page.reload();
      assert.ok(!(await tab.page.content()).includes(key));
      await tab.follow('Links');
      assert.match(await tab.text(), /example\.com\/first/);
      const { json } = await site.api('GET', '/v1/urls', undefined, { key });
      assert.equal(json.links.length, 1);
    });

    test('a limit and an outage have pages of their own', async (t) => {
      const tab = await openTab(t);
      await site.restart({ public: true });
      const key = 'wrong'.repeat(8);
      await waitUntil(async () => (await site.request('/', { key })).status === 429);
      await tab.go('/-/sign-in');
      await tab.fill({ 'Your key': key });
      await tab.press('Sign in');
      await tab.check('A short pause, please', 429);

      await site.restart({ database: `host=${site.dir}` });
      await tab.go('/never-seen');
      await tab.check('Back in a moment', 503);
    });
  });
}
