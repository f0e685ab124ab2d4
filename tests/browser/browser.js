// Chromium, and a tab that notes whatever goes wrong in it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';

import { HtmlValidate } from 'html-validate';
import { chromium } from 'playwright-core';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const VALIDATOR = new HtmlValidate({ extends: ['html-validate:standard'] });

export const DESKTOP = { width: 1200, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** The Chromium on PATH. It can reach nothing but this machine's loopback. */
export function launchBrowser() {
  const executablePath = process.env.PATH.split(':')
    .flatMap((folder) => [`${folder}/chromium`, `${folder}/chromium-browser`])
    .find((path) => fs.existsSync(path));
  assert.ok(executablePath, 'chromium is not on PATH');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

export class Tab {
  problems = [];
  #documents = new Set();
  #response;

  /** The options are those of Playwright's newContext(). */
  static async open(browser, site, options = {}) {
    const context = await browser.newContext({ viewport: DESKTOP, ...options });
    return new Tab(site, await context.newPage(), options.javaScriptEnabled ?? true);
  }

  constructor(site, page, hasScript) {
    Object.assign(this, { site, page, hasScript });
    page.on('request', (request) => {
      if (request.isNavigationRequest()) this.#documents.add(request.url());
    });
    page.on('response', (response) => {
      if (response.request().isNavigationRequest()) this.#response = response;
    });
    page.on('pageerror', (error) => this.problems.push(error.message));
    page.on('dialog', (dialog) => {
      this.problems.push(`a script opened a dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    page.on('console', (message) => {
      // Chromium logs a page's own 4xx status, which check() compares instead.
      const isStatus =
        message.text().startsWith('Failed to load resource') &&
        this.#documents.has(message.location().url);
      if (message.type() === 'error' && !isStatus) this.problems.push(message.text());
    });
  }

  get status() {
    return this.#response.status();
  }

  go(path) {
    return this.page.goto(this.site.url + path);
  }

  async #leaveBy(control) {
    await Promise.all([this.page.waitForEvent('load'), control.first().click()]);
  }

  press(name) {
    return this.#leaveBy(this.page.getByRole('button', { name, exact: true }));
  }

  follow(name) {
    return this.#leaveBy(this.page.getByRole('link', { name, exact: true }));
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async fill(values) {
    for (const [label, value] of Object.entries(values)) await this.field(label).fill(value);
  }

  unfold(summary) {
    return this.page.locator('summary', { hasText: summary }).first().click();
  }

  text(selector = 'main') {
    return this.page.locator(selector).first().innerText();
  }

  async signIn(key) {
    await this.go('/');
    await this.fill({ 'Your key': key });
    await this.press('Sign in');
  }

  /** The page is this one, is valid HTML, has logged no error, fits a phone, and is accessible. */
  async check(heading, status = 200) {
    assert.equal(await this.text('h1'), heading);
    assert.equal(this.status, status);
    await this.#validate();
    await this.page.setViewportSize(PHONE);
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, PHONE.width, `"${heading}" is wider than a phone`);
    await this.page.setViewportSize(DESKTOP);
    if (this.hasScript) {
      await this.page.evaluate(AXE);
      await this.#audit('dark', { runOnly: ['color-contrast', 'link-in-text-block'] });
      await this.#audit('light');
    }
    assert.deepEqual(this.problems, []);
  }

  /** The page as it was sent, since the browser's own copy has been repaired. */
  async #validate() {
    const { results } = await VALIDATOR.validateString(await this.#response.text());
    for (const { ruleId, selector, message } of results.flatMap(({ messages }) => messages)) {
      this.problems.push(`${ruleId}: ${selector}: ${message}`);
    }
  }

  async #audit(colorScheme, options) {
    await this.page.emulateMedia({ colorScheme });
    const { violations } = await this.page.evaluate(
      (options) => window.axe.run({ preload: false, resultTypes: ['violations'], ...options }),
      options,
    );
    for (const { id, nodes } of violations) {
      this.problems.push(`${colorScheme}: ${id}: ${nodes[0].html}: ${nodes[0].failureSummary}`);
    }
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.problems, []);
  }
}
