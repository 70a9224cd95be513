// Writes pages with the built `clpconc`, and opens them in the Chromium that is on the PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = resolve(import.meta.dirname, "../..");
const CLPCONC = resolve(ROOT, process.env.CLPCONC ?? "target/debug/clpconc");

const scratch = mkdtempSync(join(tmpdir(), "clpconc-"));
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  chromiumSandbox: process.getuid?.() !== 0,
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Runs a command in a new folder that holds these files.
 * @param {Record<string, string>} files
 * @param {string} command Its words, parted by spaces.
 * @returns {string} The address of its page.
 */
export function report(files, command) {
  const cwd = mkdtempSync(join(scratch, "page-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const words = [...command.split(" "), "-o", "page.html"];
  const { status, stderr, error } = spawnSync(CLPCONC, words, { cwd, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, error ?? stderr);
  return pathToFileURL(join(cwd, "page.html")).href;
}

/**
 * Hands a page to `use`. Meanwhile it may load nothing, and neither log nor throw.
 * @param {string} address
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 * @returns {Promise<void>}
 */
export async function visit(address, use, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const events = [];
  page.on("request", (request) => request.isNavigationRequest() || events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  await page.goto(address);
  await use(page);
  await page.close();
  assert.deepEqual(events, []);
}

/**
 * What the visible elements that match say, each with single spaces.
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<string[]>}
 */
export async function texts(page, selector) {
  const shown = await page.locator(selector).filter({ visible: true }).allInnerTexts();
  return shown.map((text) => text.replace(/\s+/g, " ").trim());
}

/**
 * Presses keys.
 * @param {Page} page
 * @param {string[]} keys
 * @returns {Promise<string | undefined>} The nearest anchor around the focus.
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return page.evaluate(() => document.activeElement?.closest("[id]")?.id);
}

/**
 * With all unfolded: the breaches of WCAG at level AA, and the links that lead nowhere.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export async function flaws(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] });
    const links = [...document.links].filter((it) => !document.getElementById(it.hash.slice(1)));
    return [
      ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ...links.map((link) => link.href),
    ];
  });
}
