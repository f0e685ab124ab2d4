import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Calls `check` until it neither throws nor gives a falsy value, and returns what it gave. */
export async function waitUntil(check, { timeout = 15_000, interval = 25, what = check } = {}) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const isLastTry = Date.now() >= deadline;
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (isLastTry) {
      throw new Error(`Waited ${timeout} ms for ${what}\n${cause?.message ?? ''}`, { cause });
    }
    await sleep(interval);
  }
}

/** Calls `task(0)` to `task(count - 1)`, `clients` at a time, and returns the results in order. */
export async function inParallel(count, clients, task) {
  const results = new Array(count);
  let next = 0;
  async function client() {
    while (next < count) {
      const index = next++;
      results[index] = await task(index);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  return results;
}
