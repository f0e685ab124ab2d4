// Sanitizers write to standard error, which every server here passes on to its log. Reading the
// log therefore needs nothing from the back end's environment.
const REPORT = /(?:ERROR|WARNING|FATAL|SUMMARY): \w+Sanitizer|:\d+:\d+: runtime error: /;

/** Throws if the text holds a sanitizer's report, and fails the run even if that is caught. */
export function refuseSanitizerReport(text, source) {
  const start = text.search(REPORT);
  if (start < 0) return;
  process.exitCode = 1;
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const message = `A sanitizer reports on ${source}:\n${text.slice(lineStart, start + 8000)}`;
  console.error(message);
  throw new Error(message);
}
