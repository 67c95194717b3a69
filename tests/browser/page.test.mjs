// Steps through the pages of traced runs in Chromium, offline. `CHROMIUM` and `HEURPAD` name the programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const heurpad = process.env.HEURPAD ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/heurpad");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const folder = mkdtempSync(join(tmpdir(), "heurpad-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Opens the page of the run that some code gives. The test fails on any error or request.
 * @param {string} code
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
async function withPage(code, use) {
  execFileSync(heurpad, ["-e", `save(${code}, "run.html")`], { cwd: folder, stdio: "pipe" });
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce" });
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

/** @param {import("playwright-core").Page} page */
const status = (page) => page.innerText("#status");

/** @param {import("playwright-core").Page} page */
const rows = async (page) => (await page.locator("#list tr").allInnerTexts()).map((row) => row.replaceAll("\t", " "));

const ROADS = `route(graph([["s", "a", 4], ["s", "b", 1], ["b", "a", 1], ["a", "g", 4]]))`;

test("mouse and keyboard step through the frontier", () =>
  withPage(`astar(${ROADS}, |v| if v == "b" { 2 } else { 0 }, #{ trace: true })`, async (page) => {
    assert.deepEqual(await rows(page), ["state g h f", "s 0 0 0"]);
    await page.click("#next");
    assert.equal(await status(page), "Step 1 of 3: expands s, with g = 0, h = 0, f = 0.");
    assert.deepEqual(await rows(page), ["state g h f", "b 1 2 3", "a 4 0 4"]);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await rows(page), ["state g h f", "a 2 0 2"]);
    await page.keyboard.press("End");
    assert.equal(await status(page), "The end: solved in 3 steps, at a cost of 6.");
    await page.click("#back");
    assert.deepEqual(await rows(page), ["state g h f", "g 6 0 6"]);
    await page.locator("#scrub").fill("2");
    assert.match(await status(page), /^Step 2 of 3: expands b/);
    await page.keyboard.press("ArrowLeft");
    assert.match(await status(page), /^Step 1 of 3/);
    await page.keyboard.press("Space");
    await page.getByText("The end").waitFor();
    assert.equal(await page.innerText("#play"), "Play");
  }));

for (const search of ["bfs", "dfs", "ucs", "greedy", "astar"]) {
  test(`${search} expands the state at the head of the frontier`, () =>
    withPage(`${search}(route(grid("S...#\\n.##..\\n....G")), #{ trace: true })`, async (page) => {
      for (let step = 1; step < Number(await page.getAttribute("#scrub", "max")); step++) {
        const head = await page.innerText("#list td");
        await page.keyboard.press("ArrowRight");
        assert.ok((await status(page)).includes(`expands ${head},`));
        const expanded = await page.locator("#marks path").first().getAttribute("d");
        assert.equal(expanded?.match(/M/g)?.length, step);
      }
    }));
}

test("tiles move on the board", () =>
  withPage(`ida_star(puzzle("1 2 3 / 4 5 6 / x 7 8"), #{ trace: true })`, async (page) => {
    const place = async () => (await page.locator(".piece").nth(7).boundingBox())?.x ?? NaN;
    const before = await place();
    await page.click("#last");
    assert.ok((await place()) < before);
    assert.deepEqual((await rows(page)).slice(1, 3), ["1 2 3 / 4 5 6 / 7 8 x 2 0 2", "1 2 3 / 4 5 6 / 7 x 8 1 1 2"]);
  }));

test("annealing shows its value and temperature", () =>
  withPage("simulated_annealing(queens([0, 0, 0, 0, 0, 0, 0, 0]), #{ max_steps: 20, trace: true })", async (page) => {
    assert.equal(await status(page), "Iteration 0 of 20: the value is 28.");
    const cursor = async () => Number(await page.locator(".cursor").last().getAttribute("x1"));
    const before = await cursor();
    await page.keyboard.press("Shift+ArrowRight");
    assert.match(await status(page), /^Iteration 10 of 20: .* temperature of 2.2\.$/);
    assert.ok((await cursor()) > before);
  }));

test("a trace that reached its cap says so", () =>
  withPage(`bfs(puzzle("867254301"), #{ trace: true })`, async (page) => {
    assert.match(await page.innerText("header"), /only the first 50000 expansions/);
    await page.keyboard.press("End");
    assert.equal(await status(page), "The end: solved in 31 steps.");
  }));

for (const run of [
  `astar(puzzle("213456780"), #{ trace: true })`,
  `first_choice(puzzle("213456780"), #{ trace: true })`,
  `bidirectional(${ROADS}, #{ trace: true })`,
  `steepest_descent(route(scene([[[1, 0], [3, 0], [2, 2]]]), [0, 1], [4, 1]), #{ trace: true })`,
  "min_conflicts(5000, #{ trace: true })",
]) {
  test(`${run} can be played`, () =>
    withPage(run, async (page) => {
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("End");
      assert.match(await status(page), /The end/);
    }));
}

test("a user's text stays text", () => {
  const name = "</script><!--<img src=x onerror=console.log(1)>";
  const problem = `problem(#{ start: "${name}", goal: "end", successors: |s| ["end"] })`;
  return withPage(`astar(${problem}, named("${name}", zero), #{ trace: true })`, async (page) => {
    assert.equal(await page.innerText("#words"), name);
    assert.equal(await page.innerText("#list td"), name);
    assert.ok((await page.title()).includes(name));
  });
});
