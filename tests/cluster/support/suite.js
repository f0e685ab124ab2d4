// Runs the tests of other folders on another kind of database.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';

import { ROOT, run } from '../../support/index.js';

export const NEW_DATABASE = `${ROOT}/tests/cluster/support/new-database`;

/** The test files whose paths begin so, behind lighttpd. `command` makes each site's database. */
export async function passesSuite(context, beginnings, command, env = {}) {
  const files = beginnings.flatMap((beginning) => {
    const [folder, start = ''] = beginning.split('/');
    return readdirSync(`${ROOT}/tests/${folder}`)
      .filter((name) => name.startsWith(start) && name.endsWith('.test.js'))
      .map((name) => `${ROOT}/tests/${folder}/${name}`);
  });
  const args = ['--test', '--test-reporter=spec', '--test-concurrency=3', ...files];
  const { status, stdout } = await run(process.execPath, args, {
    check: false,
    env: {
      // Inherited, this would make the inner runner run nothing.
      NODE_TEST_CONTEXT: undefined,
      TERSE_TEST_NEW_DATABASE: command,
      TERSE_TEST_SERVERS: 'lighttpd',
      ...env,
    },
  });
  assert.equal(status, 0, stdout);
  const passed = Number(/ pass (\d+)$/m.exec(stdout)[1]);
  assert.ok(passed > files.length, stdout);
  context.diagnostic(`${passed} tests of ${files.length} files passed`);
}
