// Links that do more: an expiry, a start, a click limit, a password, a forwarded query.
import assert from 'node:assert/strict';

import { inParallel } from '../support/index.js';
import {
  assertProblem,
  assertRedirect,
  assertStatus,
  countStatuses,
  DESTINATION,
  postForm,
  PREVIEW_BOT,
  sleepUntil,
  soon,
  statsReach,
} from './expect.js';
import { onEverySetup } from './setups.js';

const SECRET = 'https://hidden.example/tickets';

function assertHidden(reply) {
  assert.doesNotMatch(JSON.stringify(reply.headers) + reply.text, /hidden\.example/);
  assert.match(reply.headers['cache-control'], /no-store/);
}

async function assertHiddenFromOnlookers(site, code) {
  assertHidden(await site.request(`/${code}+`));
  assertHidden(await site.visit(code, { method: 'HEAD' }));
  assertHidden(await site.visit(code, { headers: PREVIEW_BOT }));
  assertHidden(await site.visit(code, { headers: { 'Sec-Purpose': 'prefetch' } }));
}

onEverySetup('link options', { edge_max_age: 60 }, (test) => {
  test('an expiry keeps its offset, and a date ends with its day in UTC', async (site) => {
    const expiry = async (expiresAt) =>
      (await site.create({ longUrl: DESTINATION, expiresAt })).expiresAt;
    assert.equal(await expiry('2095-03-01T12:00:00+05:30'), '2095-03-01T06:30:00Z');
    assert.equal(await expiry('2095-03-01T06:30:00Z'), '2095-03-01T06:30:00Z');
    const untilMidnight =
      Date.parse('2095-03-02T00:00:00Z') - Date.parse(await expiry('2095-03-01'));
    assert.ok(untilMidnight >= 0 && untilMidnight <= 1000);
  });

  test('a link starts and expires on time, and can be renewed', async (site) => {
    const ending = await site.create(DESTINATION);
    const starting = await site.create({ longUrl: SECRET, startsAt: '2095-01-01T00:00:00Z' });
    await assertStatus(site, starting.code, 404);
    await assertHiddenFromOnlookers(site, starting.code);

    const time = soon(6000);
    assert.equal(
      (await site.api('PATCH', `/v1/urls/${ending.code}`, { expiresAt: time })).status,
      200,
    );
    assertRedirect(await site.visit(ending.code));
    await site.api('PATCH', `/v1/urls/${starting.code}`, { startsAt: time });
    await sleepUntil(time);
    await assertStatus(site, ending.code, 410);
    assertRedirect(await site.visit(starting.code), SECRET);

    await site.terse(['cron']);
    await site.api('PATCH', `/v1/urls/${ending.code}`, { expiresAt: '2095-01-01' });
    assertRedirect(await site.visit(ending.code));
  });

  test('a click limit is exact under concurrency, and can be raised', async (site) => {
    const { code } = await site.create({ longUrl: SECRET, maxClicks: 7 });
    const replies = await inParallel(24, 8, () => site.visit(code));
    assert.deepEqual(countStatuses(replies), { 302: 7, 410: 17 });
    for (const reply of replies) assert.match(reply.headers['cache-control'], /no-store/);
    await statsReach(site, code, 7);

    await site.api('PATCH', `/v1/urls/${code}`, { maxClicks: 8 });
    assertRedirect(await site.visit(code), SECRET);
    await assertStatus(site, code, 410);
  });

  test('a bot neither uses up a click nor learns the destination, but gets a button', async (site) => {
    const { code } = await site.create({ longUrl: SECRET, maxClicks: 1 });
    await assertHiddenFromOnlookers(site, code);
    const page = await site.visit(code, { headers: PREVIEW_BOT });
    assert.equal(page.status, 200);
    assert.match(page.text, /<form[^>]*method="post"[^]*<button/i);

    assertRedirect(await postForm(site, `/${code}`, {}, { headers: PREVIEW_BOT }), SECRET, 303);
    await assertStatus(site, code, 410);
    assert.equal((await postForm(site, `/${code}`, {})).status, 410);
  });

  test('a password guards the destination, until it is removed', async (site) => {
    const password = 'sésame & 1+1';
    const link = await site.create({ longUrl: SECRET, password, maxClicks: 2 });
    assert.equal(link.hasPassword, true);
    await assertHiddenFromOnlookers(site, link.code);
    const prompt = await site.visit(link.code);
    assertHidden(prompt);
    assert.match(prompt.text, /name="password"/);

    for (const form of [{}, { password: 'wrong' }])
      assertHidden(await postForm(site, `/${link.code}`, form));
    assertRedirect(await postForm(site, `/${link.code}`, { password }), SECRET, 303);
    assert.ok(!(await site.sql('SELECT * FROM links')).includes('sésame'));

    const changed = await site.api('PATCH', `/v1/urls/${link.code}`, { password: null });
    assert.equal(changed.json.hasPassword, false);
    assertRedirect(await site.visit(link.code), SECRET);
    await assertStatus(site, link.code, 410);
  });

  test('a visit that meets a password newer than the cache is asked for it', async (site) => {
    const { code } = await site.create({ longUrl: SECRET, maxClicks: 1 });
    const ofLink = `WHERE code = '${code}'`;
    await site.sql(`UPDATE links SET password_hash = 'new' ${ofLink}`);
    const prompt = await site.visit(code);
    assert.equal(prompt.status, 200);
    assertHidden(prompt);
    assert.match(prompt.text, /name="password"/);
    assert.equal(Number(await site.sql(`SELECT used_clicks FROM links ${ofLink}`)), 0);
  });

  test('forwardQuery adds the query before the fragment, as it came', async (site) => {
    const query = 'a=%2f+b&ids[]=4&flag';
    for (const [longUrl, location] of [
      [DESTINATION, `${DESTINATION}?${query}`],
      [`${DESTINATION}?x=%7e#top`, `${DESTINATION}?x=%7e&${query}#top`],
      [`${DESTINATION}#a?b`, `${DESTINATION}?${query}#a?b`],
    ]) {
      const { code } = await site.create({ longUrl, forwardQuery: true });
      assertRedirect(await site.request(`/${code}?${query}`), location);
      assertRedirect(await site.visit(code), longUrl);
    }
  });

  test('a forwarded query that would make Location too long is refused', async (site) => {
    const longUrl = `${DESTINATION}/`.padEnd(7000, 'x');
    const { code } = await site.create({ longUrl, forwardQuery: true });
    const reply = await site.request(`/${code}?${'q'.repeat(2000)}`, {
      headers: { Accept: 'application/json' },
    });
    assert.ok(reply.status >= 400 && reply.status < 500, `the status is ${reply.status}`);
    assertProblem(reply, reply.status, /long/);
  });
});
