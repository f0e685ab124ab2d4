// What the replies of terse look like, for all the HTTP tests.
import assert from 'node:assert/strict';

import { sleep, waitUntil } from '../support/index.js';

export const DESTINATION = 'https://example.com/page';
export const PREVIEW_BOT = {
  'User-Agent': 'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)',
};

export function assertRedirect(reply, location = DESTINATION, status = 302) {
  assert.deepEqual({ status: reply.status, location: reply.location }, { status, location });
}

export function assertProblem(reply, status, detail = /\w/) {
  assert.equal(reply.status, status, reply.text);
  assert.match(reply.headers['content-type'], /^application\/problem\+json/);
  assert.equal(reply.json.status, status);
  assert.match(reply.json.detail, detail);
}

export async function assertStatus(site, code, status) {
  assert.equal((await site.visit(code)).status, status, `the status of /${code}`);
}

/** How many replies have each status, as in { 201: 1, 409: 49 }. */
export function countStatuses(replies) {
  const counts = {};
  for (const { status } of replies) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** Waits for a link's statistics to show just these counts, and returns them. */
export function statsReach(site, code, total, bots = 0) {
  return waitUntil(async () => {
    const stats = await site.stats(code);
    assert.deepEqual({ total: stats.total, bots: stats.bots }, { total, bots });
    return stats;
  });
}

/** A whole second that is at least `ms` ahead, in RFC 3339. */
export function soon(ms) {
  return new Date(Math.ceil((Date.now() + ms) / 1000) * 1000).toISOString();
}

export function sleepUntil(time) {
  return sleep(Math.max(0, Date.parse(time) - Date.now()) + 20);
}

/** Posts a form as a browser does from one of the site's own pages. */
export function postForm(site, path, form, { headers, ...options } = {}) {
  return site.request(path, {
    form,
    headers: {
      Origin: site.origin,
      'Sec-Fetch-Site': 'same-origin',
      Accept: 'text/html',
      ...headers,
    },
    ...options,
  });
}
