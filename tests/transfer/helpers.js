import fs from 'node:fs';

import { ROOT } from '../support/index.js';

export const sample = (name) => fs.readFileSync(`${ROOT}/tests/transfer/samples/${name}`, 'utf8');

/** Imports text or bytes from standard input. It does not throw on a failure. */
export function importText(site, input, ...args) {
  const owner = args.includes('--owner') ? [] : ['--owner', 'admin'];
  return site.terse(['import', '-', ...owner, ...args], { input, check: false });
}

export async function exported(site, ...args) {
  return (await site.terse(['export', ...args], { maxBuffer: 1 << 28 })).stdout;
}

export const parseLines = (text) => text.trimEnd().split('\n').map(JSON.parse);

/** The links of a JSON Lines export, by code. */
export async function linksByCode(site, ...args) {
  const lines = parseLines(await exported(site, '--format', 'jsonl', ...args));
  return Object.fromEntries(lines.filter((l) => l.type === 'link').map((l) => [l.code, l]));
}

/** The causes that an import gave, by line. */
export function refusals({ stderr }) {
  const found = stderr.matchAll(/^line (\d+).*?: refused: (.*)$/gm);
  return Object.fromEntries([...found].map(([, line, cause]) => [line, cause]));
}
