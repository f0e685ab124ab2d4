// run.js [SUBJECT[.CASE]]...: runs the cases of the *.bench.js files here, and prints one table.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

import { printTable, progress, reportFailure } from './support/report.js';
import { ROUNDS, SECONDS } from './support/settings.js';
import { removeSites } from './support/sites.js';

async function findCases() {
  const cases = [];
  for (const file of readdirSync(new URL('.', import.meta.url)).sort()) {
    const [, subject] = /^(.*)\.bench\.js$/.exec(file) ?? [];
    if (!subject) continue;
    for (const [name, run] of Object.entries((await import(`./${file}`)).default)) {
      cases.push({ subject, name: `${subject}.${name}`, run });
    }
  }
  return cases;
}

function choose(cases, wanted) {
  const chosen = cases.filter(({ subject, name }) => [subject, name].includes(wanted));
  if (chosen.length > 0) return chosen;
  console.error(`No benchmark is called ${wanted}. There are:`);
  for (const { name } of cases) console.error(`  ${name}`);
  return process.exit(2);
}

const all = await findCases();
const wanted = process.argv.slice(2).flatMap((list) => list.split(','));

progress(`${cpus().length} cores of ${cpus()[0].model}; ${ROUNDS} rounds of ${SECONDS} s`);
for (const { name, run } of wanted.length > 0 ? wanted.flatMap((one) => choose(all, one)) : all) {
  progress(name);
  try {
    await run();
  } catch (error) {
    console.error(error);
    reportFailure(name);
    process.exitCode = 1;
  }
  await removeSites();
}
printTable();
process.exit();
