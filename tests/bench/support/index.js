// What a benchmark is written with. ../README.md describes it.
export { seededCode, seededUrl } from '../../support/seed.js';
export * from './measure.js';
export { figure, progress, report } from './report.js';
export * from './settings.js';
export { baseline, baselineSite, benchPostgres, benchSite } from './sites.js';
