// One HTTP request, sent as it is written: no redirect is followed and no path is normalised.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';

export const BROWSER =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) ' +
  'Chrome/131.0.0.0 Safari/537.36';

/** Drops an idle connection before a server does: one that closes as it is reused fails a request. */
export function keepAliveAgent() {
  return new http.Agent({ keepAlive: true, timeout: 2000 });
}

function encodeBody({ json, form, body }) {
  if (json !== undefined) return { type: 'application/json', bytes: JSON.stringify(json) };
  if (form === undefined) return { bytes: body };
  return { type: 'application/x-www-form-urlencoded', bytes: String(new URLSearchParams(form)) };
}

function mergeHeaders(defaults, given) {
  const byName = new Map();
  for (const [name, value] of [...Object.entries(defaults), ...Object.entries(given)]) {
    byName.set(name.toLowerCase(), [name, value]);
  }
  return Object.fromEntries([...byName.values()].filter(([, value]) => (value ?? null) !== null));
}

/**
 * Gives { status, headers, location, body, text, json }. Options: `method`; one of `json`, `form`
 * and `body`; `key`; `headers`, where null removes a default; `from`, a loopback address to send
 * from; `timeout`; and those of http.request(), such as `agent`.
 */
export async function request(url, options = {}) {
  const { key, from, headers = {}, timeout = 30_000, ...rest } = options;
  const [, origin, path] = /^(https?:\/\/[^/]+)(.*)$/s.exec(url);
  const { type, bytes } = encodeBody(options);
  const isChunked = Object.keys(headers).some((name) => /^transfer-encoding$/i.test(name));
  const defaults = {
    'User-Agent': BROWSER,
    'Content-Type': type,
    'Content-Length': bytes === undefined || isChunked ? null : Buffer.byteLength(bytes),
    Authorization: key ? `Bearer ${key}` : null,
  };
  // Given a URL, Node 18's https.request() ignores `path`.
  const { protocol, hostname, port } = urlToHttpOptions(new URL(origin));
  const outgoing = (protocol === 'https:' ? https : http).request({
    hostname,
    port,
    agent: false,
    ...rest,
    method: options.method ?? (bytes === undefined ? 'GET' : 'POST'),
    path: path || '/',
    headers: mergeHeaders(defaults, headers),
    localAddress: from,
    timeout,
  });
  outgoing.on('timeout', () => outgoing.destroy(new Error(`No reply from ${url}`)));
  // A server may answer and close before it has read the whole body.
  outgoing.on('error', () => {});
  outgoing.end(bytes);

  const [incoming] = await once(outgoing, 'response');
  const chunks = [];
  for await (const chunk of incoming) chunks.push(chunk);
  const body = Buffer.concat(chunks);
  const text = body.toString();
  const isJson = text !== '' && /\bjson\b/.test(incoming.headers['content-type']);
  return {
    status: incoming.statusCode,
    headers: incoming.headers,
    location: incoming.headers.location,
    body,
    text,
    json: isJson ? JSON.parse(text) : undefined,
  };
}
