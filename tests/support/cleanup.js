// Undoes what a test file started, however it ends.
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';

const pending = [];

/** Runs a synchronous function when the process ends, latest first. Returns a way to cancel. */
export function onExit(undo) {
  const entry = { undo };
  pending.push(entry);
  return () => {
    entry.undo = () => {};
  };
}

/** A folder that any user can enter, removed on exit. It is in /tmp to keep socket paths short. */
export function temporaryDirectory(name = 'test') {
  const path = mkdtempSync(`/tmp/terse-${name}-`);
  chmodSync(path, 0o755);
  onExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

process.on('exit', () => {
  while (pending.length > 0) {
    try {
      pending.pop().undo();
    } catch (error) {
      console.error(error);
      process.exitCode = 1;
    }
  }
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
