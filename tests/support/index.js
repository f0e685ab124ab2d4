// The test harness. tests/README.md describes it.
export { onExit, temporaryDirectory } from './cleanup.js';
export { BROWSER, keepAliveAgent, request } from './http.js';
export { BUILD, ROOT, sharedFile } from './paths.js';
export { Database, newDatabase, sharedPostgres, startPostgres } from './postgres.js';
export { Daemon, freePort, isListening, run, UNPRIVILEGED } from './processes.js';
export { example, SERVERS } from './servers.js';
export { startSite } from './site.js';
export { inParallel, sleep, waitUntil } from './wait.js';
