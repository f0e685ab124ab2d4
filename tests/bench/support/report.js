// The table that ends a run.
const rows = [];

/** 1234567 is "1,234,567", and 0.12345 is "0.123". */
export function figure(number) {
  const digits =
    Math.abs(number) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return number.toLocaleString('en-US', digits);
}

export function progress(text) {
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${text}`);
}

function verdict(judged, { atLeast, atMost }) {
  const goals = atLeast ?? atMost;
  if (!goals) return '';
  const [must, aim] = goals.map((goal) => (atLeast ? judged >= goal : judged <= goal));
  if (!must) return 'MISSED';
  return aim === false ? 'reached' : 'met';
}

/**
 * Adds a row. `baseline` is a figure in the same unit, which `against` names. `atLeast` or `atMost`
 * is [must reach, aim]: of the ratio if there is a baseline, else of the value.
 */
export function report(what, { value, unit = '', baseline, against = '', ...goals }) {
  const ratio = baseline === undefined ? undefined : value / baseline;
  const [must = '', aim = ''] = (goals.atLeast ?? goals.atMost ?? []).map(
    (goal) => `${goals.atLeast ? '≥' : '≤'} ${goal}`,
  );
  const row = [
    what,
    `${figure(value)} ${unit}`,
    ratio === undefined ? '' : `${figure(baseline)} ${against}`,
    ratio?.toFixed(2) ?? '',
    must,
    aim,
    verdict(ratio ?? value, goals),
  ];
  rows.push(row);
  progress(`= ${row.filter(Boolean).join(' | ')}`);
}

export function reportFailure(what) {
  rows.push([what, '', '', '', '', '', 'FAILED']);
}

export function printTable() {
  const head = ['what', 'terse', 'baseline', 'ratio', 'must', 'aim', 'result'];
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  console.log();
  for (const row of [head, widths.map((width) => '-'.repeat(width)), ...rows]) {
    console.log(`| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`);
  }
}
