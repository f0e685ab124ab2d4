const setting = (name, fallback) => Number(process.env[`BENCH_${name}`] || fallback);

export const SECONDS = setting('SECONDS', 4);
export const ROUNDS = setting('ROUNDS', 3);
const SCALE = setting('SCALE', 1);

/** A size of input, shrunk by SCALE for a trial run. */
export const scaled = (count) => Math.max(10, Math.round(count * SCALE));
