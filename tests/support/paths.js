import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../../..');
export const BUILD = resolve(ROOT, process.env.TERSE_BUILD ?? 'build');

/** The path of an optional public data set that is kept beside the checkout, or null. */
export function sharedFile(name) {
  const path = resolve(ROOT, '../shared', name);
  return existsSync(path) ? path : null;
}
