// The settings pages, in a browser.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { Webhook } from 'standardwebhooks';

import { launchBrowser, Tab } from '../browser/browser.js';
import { alertSite, httpReceiver, mailReceiver, notify } from './support.js';

const smtp = await mailReceiver({ user: 'mailer', password: 'secret' });
const site = await alertSite({
  folder: '/go',
  config: { smtp_url: smtp.url, smtp_user: 'mailer', smtp_password: 'secret' },
});
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), site.stop()]));

async function signedIn(name, options) {
  const key = await site.addKey(name);
  const tab = await Tab.open(browser, site, options);
  await tab.signIn(key);
  await tab.follow('Alerts');
  const saved = async () =>
    (await site.api('GET', '/v1/subscriptions', undefined, { key })).json.subscriptions;
  return { tab, saved };
}

test('email alerts are set up, tried and ended', async () => {
  const { tab, saved } = await signedIn('ann', { timezoneId: 'Europe/Berlin' });
  await tab.follow('Add Email');
  await tab.fill({ 'Email address': 'ann"><b>', 'Quiet from': '23:00' });
  await tab.field('Daily digest').check();
  await tab.field('Link created').uncheck();
  await tab.press('Subscribe');
  await tab.check('Email alerts', 400);
  assert.match(await tab.text('.error'), /one email address/);
  assert.equal(await tab.field('Email address').inputValue(), 'ann"><b>');

  await tab.fill({ 'Email address': 'ann@example.com' });
  await tab.press('Subscribe');
  const [{ timeZone, quietHours, events }] = await saved();
  assert.deepEqual([timeZone, quietHours], ['Europe/Berlin', { from: '23:00', to: '08:00' }]);
  assert.ok(events.includes('digest.daily') && !events.includes('link.created'));

  await tab.press('Send a test');
  await notify(site);
  await tab.follow('All alerts');
  await tab.check('Alerts');
  assert.match(await tab.text(), /Last delivered/);

  await tab.page.goto(smtp.to('ann@example.com')[0].headers['list-unsubscribe'].slice(1, -1));
  await tab.press('Unsubscribe');
  assert.equal(await tab.text('h1'), 'Unsubscribed');
  assert.deepEqual(await saved(), []);
  await tab.close();
});

test("a webhook's dead letter is seen and resent, without JavaScript", async () => {
  const receiver = await httpReceiver(() => 410);
  const { tab, saved } = await signedIn('bob', { javaScriptEnabled: false });
  await tab.follow('Add Webhook');
  await tab.fill({ URL: receiver.url });
  await tab.press('Subscribe');
  const secret = await tab.text('.secret');
  await tab.press('Send a test');
  await notify(site);
  await tab.follow('See if it has arrived');
  await tab.check('Webhook alerts');
  assert.match(await tab.text(), /Off: The receiver answered 410.*Undelivered/s);

  receiver.answer = () => 200;
  await tab.field('Send these alerts').check();
  await tab.press('Save');
  await tab.press('Resend');
  await notify(site);
  const { body, headers } = receiver.received[1];
  assert.equal(new Webhook(secret).verify(body, headers).type, 'test');

  await tab.unfold('Remove this subscription');
  await tab.press('Remove');
  assert.deepEqual(await saved(), []);
  await tab.close();
});
