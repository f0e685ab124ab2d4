// Local receivers for every channel, and a site that can reach nothing else.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

import { SMTPServer } from 'smtp-server';

import { Daemon, startSite } from '../support/index.js';

/** A site that may send to 127.0.0.1, and has neither the system's sendmail nor the real Twilio. */
export function alertSite({ config, ...options } = {}) {
  return startSite({
    ...options,
    config: {
      create_limit: 0,
      notify_allow: ['127.0.0.1'],
      sendmail: '/nonexistent/sendmail',
      twilio_api: 'http://twilio.invalid',
      ...config,
    },
  });
}

/** A new owner with one subscription, which has no quiet hours unless `fields` gives some. */
export async function subscriber(site, fields, { admin = false, key } = {}) {
  key ??= await site.addKey(
    `owner${Math.random().toString(36).slice(2)}`,
    ...(admin ? ['--admin'] : []),
  );
  const api = (method, path, json) => site.api(method, path, json, { key });
  const reply = await api('POST', '/v1/subscriptions', { quietHours: null, ...fields });
  assert.equal(reply.status, 201, reply.text);
  const path = `/v1/subscriptions/${reply.json.id}`;
  return {
    ...reply.json,
    key,
    api,
    path,
    create: (link = 'https://example.com/') => site.create(link, { key }),
    test: async () => assert.equal((await api('POST', `${path}/test`)).status, 202),
    state: async () => (await api('GET', path)).json,
    deadLetters: async () => (await api('GET', `${path}/dead-letters`)).json.deadLetters,
  };
}

/** Sends what is due, which must happen in silence. */
export async function notify(site, command = 'notify') {
  const { stdout, stderr } = await site.terse([command]);
  assert.equal(stdout + stderr, '');
}

/** `terse notify --follow`, with its `output()`. */
export function follow(site) {
  const log = `${site.dir}/follow-${Math.random()}.log`;
  const env = { TERSE_CONFIG: site.configPath };
  const daemon = new Daemon(site.tersePath, ['notify', '--follow'], { log, env });
  return Object.assign(daemon, { output: () => readFileSync(log, 'utf8') });
}

/** Makes it look as if that much time had passed for the limits, the retries and the leases. */
export function passTime(site, interval) {
  return site.sql(`
    UPDATE sent_messages SET at = at - interval '${interval}';
    UPDATE subscriptions SET paused_until = paused_until - interval '${interval}',
                             leased_until = leased_until - interval '${interval}';
    UPDATE held_events SET created_at = created_at - interval '${interval}';
    UPDATE deliveries SET created_at = created_at - interval '${interval}',
                          due_at = due_at - interval '${interval}',
                          failed_at = failed_at - interval '${interval}'`);
}

/**
 * Keeps each request in `received`. `answer(request)` may be replaced, and gives a status or
 * { status, headers, json }.
 */
export async function httpReceiver(answer = () => 204) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = await text(incoming).catch(() => null);
    if (body === null) return;
    const request = { method, url, headers, body, at: Date.now() };
    receiver.received.push(request);
    const given = await receiver.answer(request);
    const reply = typeof given === 'number' ? { status: given } : given;
    request.status = reply.status;
    outgoing.writeHead(reply.status, reply.headers).end(JSON.stringify(reply.json));
  });
  server.on('connection', (socket) => {
    receiver.connections++;
    socket.unref();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address();
  const receiver = {
    answer,
    port,
    url: `http://127.0.0.1:${port}`,
    connections: 0,
    received: [],
    events: () => receiver.received.map(({ body }) => JSON.parse(body)),
  };
  return receiver;
}

export const never = () => new Promise(() => {});

/** ntfy's publishing API: a POST to /TOPIC, with a text of at most 4,096 bytes. */
export function ntfyReceiver({ token } = {}) {
  const refuse = (status, code, error) => ({ status, json: { code, http: status, error } });
  return httpReceiver(({ method, url, headers, body }) => {
    if (method !== 'POST' || !/^\/[\w-]{1,64}$/.test(url))
      return refuse(404, 40401, 'page not found');
    if (token && headers.authorization !== `Bearer ${token}`)
      return refuse(403, 40301, 'forbidden');
    if (Buffer.byteLength(body) > 4096) return refuse(400, 40014, 'attachments not allowed');
    if (!/^[1-5]$/.test(headers.priority ?? '3')) return refuse(400, 40007, 'invalid priority');
    return { status: 200, json: { event: 'message', topic: url.slice(1), message: body } };
  });
}

export const twilioError = (status, code) => ({
  status,
  json: { code, message: 'Refused', status },
});

/** Twilio's Messages resource: a form, under the account's name and token. */
export function twilioReceiver({ account, token }) {
  return httpReceiver(({ method, url, headers, body }) => {
    const form = new URLSearchParams(body);
    if (headers.authorization !== `Basic ${btoa(`${account}:${token}`)}`)
      return twilioError(401, 20003);
    if (method !== 'POST' || url !== `/2010-04-01/Accounts/${account}/Messages.json`)
      return twilioError(404, 20404);
    if (headers['content-type'] !== 'application/x-www-form-urlencoded')
      return twilioError(400, 21604);
    if (!/^\+[1-9]\d+$/.test(form.get('To'))) return twilioError(400, 21211);
    if (!form.get('From')) return twilioError(400, 21603);
    if (form.get('Body').length > 1600) return twilioError(400, 21617);
    return { status: 201, json: { sid: 'SM0', status: 'queued' } };
  });
}

/** { headers, text } of a quoted-printable message. No header may come twice. */
export function parseMail(raw) {
  const [, head, body] = /^(.*?)\n\n(.*)$/s.exec(raw.replaceAll('\r\n', '\n'));
  const lines = head.split('\n').map((line) => /^([\w-]+): (.*)$/.exec(line));
  const headers = Object.fromEntries(lines.map(([, name, value]) => [name.toLowerCase(), value]));
  assert.equal(Object.keys(headers).length, lines.length);
  assert.match(body, /^([ -~]{0,76}\n)+$/);
  const escaped = body.replaceAll('=\n', '').replaceAll('%', '%25').replaceAll('=', '%');
  return { headers, text: decodeURIComponent(escaped) };
}

/** An SMTP server that wants a login. `refusals` maps a recipient to the code that it gets. */
export async function mailReceiver({ user, password }) {
  const refusal = (responseCode) => Object.assign(new Error('Refused'), { responseCode });
  const mails = [];
  const refusals = {};
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: (login, _, done) =>
      login.username === user && login.password === password
        ? done(null, { user })
        : done(refusal(535)),
    onRcptTo: ({ address }, _, done) => done(refusals[address] && refusal(refusals[address])),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      mails.push({ sender: envelope.mailFrom.address, recipients, raw: await text(stream) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `smtp://127.0.0.1:${server.server.address().port}`,
    refusals,
    to: (address) =>
      mails
        .filter(({ recipients }) => recipients.includes(address))
        .map((mail) => ({ ...mail, ...parseMail(mail.raw) })),
  };
}
