// The description that the service gives of itself, against its routes and its real replies.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, test } from 'node:test';

import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

import { ROOT, startSite } from '../support/index.js';

const site = await startSite({
  folder: '/go',
  config: { public: true, create_limit: 2, notify_allow: ['127.0.0.1'] },
});
after(() => site.stop());

const document = (await site.request('/v1/openapi.json')).json;
const ajv = addFormats(new Ajv({ allowUnionTypes: true, keywords: Object.keys(document) }));
ajv.addSchema(document, 'openapi');

const operations = Object.entries(document.paths).flatMap(([path, item]) =>
  Object.keys(item)
    .filter((member) => member !== 'parameters')
    .map((method) => `${method.toUpperCase()} ${path}`),
);
const succeeded = new Set();

/** The member at a path of names, and its JSON pointer, through any $ref on the way. */
function find(...names) {
  let found = { value: document, pointer: '#' };
  for (const name of names) {
    const value = found.value[name];
    assert.ok(value, `${names.join(' ')} is not described`);
    const step = encodeURIComponent(`${name}`.replaceAll('/', '~1'));
    found =
      value.$ref && name !== 'schema'
        ? find(...value.$ref.split('/').slice(1))
        : { value, pointer: `${found.pointer}/${step}` };
  }
  return found;
}

function assertFits(value, ...names) {
  const validate = ajv.getSchema(`openapi${find(...names, 'schema').pointer}`);
  assert.ok(validate(value), `${ajv.errorsText(validate.errors)} in ${JSON.stringify(value)}`);
}

/** Calls an operation, and checks the reply, and the request if it was taken. */
async function check(operation, status, { at, query = {}, json, ...options } = {}) {
  const [method, path] = operation.split(' ');
  const target = `${path.replace(/{\w+}/, at)}?${new URLSearchParams(query)}`;
  const reply = await site.api(method, target, json, options);
  assert.equal(reply.status, status, `${operation}: ${reply.text}`);

  const names = ['paths', path, method.toLowerCase()];
  const response = [...names, 'responses', status];
  const type = reply.headers['content-type']?.split(';')[0];
  const { content, headers = {} } = find(...response).value;
  assert.ok(content ? type in content : reply.text === '', `${operation} ${status} is ${type}`);
  if (content?.[type].schema) assertFits(reply.json ?? reply.text, ...response, 'content', type);
  for (const [name, { required }] of Object.entries(headers)) {
    assert.ok(!required || reply.headers[name.toLowerCase()], name);
  }

  if (status < 300) {
    succeeded.add(operation);
    if (json) assertFits(json, ...names, 'requestBody', 'content', 'application/json');
    for (const name of Object.keys(query)) {
      assert.ok(
        find(...names, 'parameters').value.some((known) => known.name === name),
        name,
      );
    }
  }
  return reply.json;
}

test('it names this site, and just the routes that there are', () => {
  assert.match(document.openapi, /^3\.1\./);
  assert.deepEqual(
    document.servers.map(({ url }) => url),
    [site.baseUrl],
  );

  const folder = `${ROOT}/fcgi/handlers`;
  const sources = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, 'utf8'));
  const routes = [...sources.join('').matchAll(/{\s*(HTTP_[^,]+),\s*"(\/v1\/[^"]*)"/g)].flatMap(
    ([, methods, path]) => methods.match(/(?<=HTTP_)\w+/g).map((method) => `${method} ${path}`),
  );
  assert.deepEqual(
    operations.map((operation) => operation.replace(/{\w+}/, '*')).sort(),
    routes.filter((route) => !route.startsWith('ANY')).sort(),
  );
});

test('links', async () => {
  const longUrl = 'https://example.com/{a}';
  const { code: at } = await check('POST /v1/urls', 201, { json: { longUrl, title: null } });
  const everything = {
    longUrl,
    customAlias: 'everything',
    title: 'A title',
    tags: ['a', 'b'],
    startsAt: '2098-01-01',
    expiresAt: '2099-01-01T12:00:00.5+05:30',
    maxClicks: 3,
    password: 'secret',
    forwardQuery: true,
  };
  assert.deepEqual(
    Object.keys(document.components.schemas.NewLink.properties),
    Object.keys(everything),
  );
  await check('POST /v1/urls', 201, { json: everything });
  await check('POST /v1/urls', 409, { json: everything });
  await check('POST /v1/urls', 201, { json: { longUrl }, headers: { Accept: 'text/plain' } });
  await check('POST /v1/urls', 400, { json: { longUrl: 'hello' } });
  await check('POST /v1/urls', 401, { json: { longUrl }, key: 'wrong' });
  await check('POST /v1/urls', 413, { json: { longUrl: 'x'.repeat(200_000) } });
  const anonymous = { json: { longUrl }, key: null };
  const { ownerKey: stranger } = await check('POST /v1/urls', 201, anonymous);
  await check('POST /v1/urls', 201, anonymous);
  await check('POST /v1/urls', 429, anonymous);
  await check('POST /v1/urls/batch', 200, { json: { links: [{ longUrl }, everything] } });
  await check('POST /v1/urls/batch', 400, { json: {} });

  const { next: cursor } = await check('GET /v1/urls', 200, { query: { limit: 1 } });
  await check('GET /v1/urls', 200, { query: { q: 'title', tag: 'a', cursor } });
  await check('GET /v1/urls', 400, { query: { limit: 'many' } });

  await site.visit(at, { headers: { Referer: 'https://news.example/' } });
  const query = { from: '2020-01-01', to: '2020-01-02', tz: 'Asia/Kolkata' };
  assert.equal((await check('GET /v1/urls/{code}/stats', 200, { at })).referrers.length, 1);
  await check('GET /v1/urls/{code}/stats', 200, { at, query });
  await check('GET /v1/urls/{code}/stats', 400, { at, query: { tz: 'Nowhere' } });

  const callAll = async (status, options, except = /^$/) => {
    for (const operation of operations) {
      if (!operation.includes('{code}') || except.test(operation)) continue;
      const json = operation.startsWith('PATCH') ? { title: 'New', expiresAt: null } : undefined;
      await check(operation, status, { at, json, ...options });
    }
  };
  await callAll(200, {}, /DELETE/);
  await callAll(401, { key: null }, /qr/);
  await callAll(403, { key: stranger }, /qr/);
  await callAll(404, { at: 'none' });
  await check('DELETE /v1/urls/{code}', 204, { at });
  await callAll(410);
});

test('subscriptions', async (context) => {
  const receiver = createServer((_, response) => response.writeHead(410).end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  context.after(() => receiver.close());
  const json = { channel: 'webhook', target: `http://127.0.0.1:${receiver.address().port}/` };
  const one = '/v1/subscriptions/{id}';

  const { id: at } = await check('POST /v1/subscriptions', 201, { json });
  await check('POST /v1/subscriptions', 400, { json: { ...json, channel: 'pigeon' } });
  await check('GET /v1/subscriptions', 200);
  await check(`POST ${one}/test`, 202, { at });
  await site.terse(['notify'], { check: false });
  assert.equal((await check(`GET ${one}/dead-letters`, 200, { at })).deadLetters.length, 1);
  await check(`GET ${one}`, 200, { at });
  await check(`PATCH ${one}`, 200, { at, json: { active: true, events: ['link.created'] } });
  await check(`POST ${one}/resend`, 202, { at, json: {} });
  await check(`DELETE ${one}`, 204, { at });
  await check(`GET ${one}`, 404, { at });
});

test('every operation has been seen to succeed', async () => {
  await check('GET /v1/openapi.json', 200, { key: null });
  assert.deepEqual([...succeeded].sort(), [...operations].sort());
});
