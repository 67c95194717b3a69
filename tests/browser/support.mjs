// Opens the pages that heurpad saves in Chromium, offline. `CHROMIUM` and `HEURPAD` name the programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const heurpad = process.env.HEURPAD ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/heurpad");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const browser = await chromium.launch({ executablePath });
export const folder = mkdtempSync(join(tmpdir(), "heurpad-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Opens the page of the run or the document that some code gives. The test fails on any error or request.
 * @param {string} code
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
export async function withPage(code, use) {
  execFileSync(heurpad, ["-e", `save({ ${code} }, "run.html")`], { cwd: folder, stdio: "pipe" });
  const page = await browser.newPage({
    offline: true,
    viewport: { width: 1366, height: 768 },
    reducedMotion: "reduce",
  });
  const address = pathToFileURL(join(folder, "run.html")).href;
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() === address || trouble.push(request.url()));
  await page.goto(address);
  await use(page);
  await page.close();
  assert.deepEqual(trouble, []);
}

/**
 * Whether the page is no wider than its window.
 * @param {import("playwright-core").Page} page
 */
export const fits = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

/**
 * The size on the screen of the smallest words in any picture, in pixels.
 * @param {import("playwright-core").Page} page
 */
export const smallestText = (page) =>
  page.$$eval("svg text", (/** @type {SVGTextElement[]} */ texts) =>
    Math.min(
      ...texts.map((text) => {
        const { a, b } = text.getScreenCTM() ?? { a: 0, b: 0 };
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      }),
    ),
  );

/** The code of `scripts/romania.rhai`, which prints as it goes. */
export const ROMANIA = readFileSync(join(root, "scripts/romania.rhai"), "utf8");
