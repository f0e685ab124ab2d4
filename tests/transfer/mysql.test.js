// The table of YOURLS as MySQL's tools write it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';
import { importText, linksByCode } from './helpers.js';

const site = await startSite({ start: false });
after(() => site.stop());

const URL = 'https://example.com/';
const cells = (code, title) => [code, URL, title, '2020-01-02 03:04:05', '::1', '4'];
const bare = (separator) => (code, title) => cells(code, title).join(separator);
const quoted = (separator) => (code, title) => `"${cells(code, title).join(`"${separator}"`)}"`;
const HEADER = 'keyword\turl\ttitle\ttimestamp\tip\tclicks\n';
const TITLE = '"A", b c C:\\new';

const DUMPS = {
  batch: [bare('\t'), '"A",\\tb\\nc C:\\\\new', HEADER],
  capitals: [bare('\t'), '"A",\\tb\\nc C:\\\\new', HEADER.toUpperCase()],
  outfile: [bare('\t'), '"A",\\\tb\\\nc C:\\\\new'],
  commas: [bare(','), '\\"A\\"\\, b\\\nc C:\\\\new'],
  enclosed: [quoted(';'), '\\"A\\", b\\\nc C:\\\\new'],
  phpmyadmin: [quoted(','), '""A"", b\nc C:\\new'],
};

for (const [name, [row, title, header = '']] of Object.entries(DUMPS)) {
  test(`a title comes through a dump of the kind ${name}`, async () => {
    const result = await importText(
      site,
      `${header}${row(name, title)}\n${row(`${name}2`, '\\N')}`,
    );
    assert.match(result.stderr, /YOURLS: 2 imported, 0 already here, 0 refused/);
    assert.equal(/note: .*MySQL's escapes/.test(result.stderr), name !== 'phpmyadmin');
    const links = await linksByCode(site);
    assert.deepEqual([links[name].title, links[name].clicks], [TITLE, 4]);
    assert.equal(links[`${name}2`].title, null);
  });
}

test('backslashes stay where one is no escape, and in a spreadsheet', async () => {
  const row = bare('\t');
  await importText(site, `${HEADER}${row('raw', 'C:\\new')}\n${row('proof', 'C:\\Users')}`);
  await importText(site, `url\tcode\ttitle\n${URL}\tsheet\tC:\\new`);
  await importText(site, quoted(',')('doubled', 'a \\""b\\"" c'));
  await importText(site, quoted(',')('last', 'C:\\'));
  const { raw, sheet, doubled, last } = await linksByCode(site);
  assert.equal(last.title, 'C:\\');
  assert.deepEqual([raw.title, sheet.title, doubled.title], ['C:\\new', 'C:\\new', 'a \\"b\\" c']);
});

test('a dump that cannot be read says what to export', async () => {
  const sql = '-- MySQL dump\nINSERT INTO `yourls_url` (`keyword`, `url`, `title`) VALUES\n';
  assert.match((await importText(site, sql)).stderr, /SQL dump.*CSV or JSON/);
  const log = `"1","2020-01-02 03:04:05","a","${URL}","curl","::1","DE"`;
  assert.match((await importText(site, log)).stderr, /only the table of links/);
});
