// Documents that are saved as HTML, on a wide screen, on a phone and on paper.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fits, smallestText, withPage } from "./support.mjs";

const RUNS = "let runs = compare(random_puzzles(2, 3, 5), [astar, greedy], [misplaced, manhattan]);";

// An A4 page is about 700 pixels wide within its margins.
for (const [width, media] of /** @type {const} */ ([
  [1366, "screen"],
  [390, "screen"],
  [700, "print"],
])) {
  test(`every column of a summary can be seen with its row's name, at ${width} pixels in ${media}`, () =>
    withPage(`${RUNS} document([summarize(runs), table(["n", "square"], [[2, 4]])])`, async (page) => {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ media });
      const cells = await page.$$eval("td", (all) =>
        all.map((cell) => {
          const [own, row] = [cell, cell.parentElement ?? cell].map((it) => it.getBoundingClientRect());
          const frame = cell.closest(".table") ?? cell;
          const header = frame.querySelectorAll("th")[/** @type {HTMLTableCellElement} */ (cell).cellIndex];
          const label = getComputedStyle(cell, "::before").content;
          const text = document.createRange();
          text.selectNodeContents(cell);
          return {
            isWhole: own.left >= 0 && own.right <= Math.min(innerWidth, frame.getBoundingClientRect().right + 1),
            isUnbroken: text.getClientRects().length <= 1,
            isNamed: header.checkVisibility() || label === `"${header.textContent}"`,
            isWithItsRow: row.height < innerHeight / 2,
          };
        }),
      );
      assert.ok(cells.length > 40 && (await fits(page)));
      assert.deepEqual(
        cells.filter((cell) => Object.values(cell).includes(false)),
        [],
      );
      assert.ok(await page.getByRole("columnheader", { name: "square" }).isVisible());
    }));
}

test("on a phone, plots and maps can be read, and a long address wraps", () => {
  const address = `https://example.org/${"a_long_name".repeat(20)}`;
  const parts = `plot(runs, #{ x: "steps", y: "expanded" }), draw(route(scene([[[1, 0], [9, 0], [2, 3]]]), [0, 1], [10, 1])),
    "See <${address}>", "- ${address}", table(["source"], [["${address}"]])`;
  return withPage(`${RUNS} document([${parts}])`, async (page) => {
    await page.setViewportSize({ width: 390, height: 844 });
    assert.ok((await fits(page)) && (await smallestText(page)) >= 9.9);
    assert.equal(await page.getAttribute("a", "href"), address);
    assert.ok(await page.$eval(".table", (frame) => frame.scrollWidth <= frame.clientWidth));
    // On paper nothing scrolls.
    await page.emulateMedia({ media: "print" });
    assert.ok(await page.$$eval(".picture", (all) => all.every((frame) => frame.scrollWidth <= frame.clientWidth)));
  });
});

test("on a laptop, a summary is a table", () =>
  withPage(
    `${RUNS} document([summarize(compare(random_puzzles(2, 3, 5), [astar, first_choice], manhattan))])`,
    async (page) => {
      await page.setViewportSize({ width: 1280, height: 720 });
      assert.ok(await page.getByRole("columnheader", { name: "heuristic" }).isVisible());
      assert.ok((await fits(page)) && (await page.$eval("table", (it) => getComputedStyle(it).display)) === "table");
    },
  ));

/** @param {import("playwright-core").Page} page */
const scrolling = (page) =>
  page.$$eval(".picture", (all) =>
    all.map((frame) => ({
      scrolls: frame.scrollWidth > frame.clientWidth + 1,
      saysSo: parseFloat(getComputedStyle(frame, "::after").paddingBottom) > 0,
    })),
  );

for (const problem of [
  `puzzle("724506831")`,
  "problem(#{ start: 0, goal: 20, successors: |n| [n + 1], show: |n| `state ${n}` })",
]) {
  test(`on a phone, the strip of ${problem} wraps`, () =>
    withPage(`document([draw(astar(${problem}), #{ title: "Twenty moves" })])`, async (page) => {
      await page.setViewportSize({ width: 390, height: 844 });
      assert.deepEqual(await scrolling(page), Array(21).fill({ scrolls: false, saysSo: false }));
      const tops = await page.$$eval("svg", (all) => all.map((it) => it.getBoundingClientRect().top));
      assert.ok((await fits(page)) && tops[0] === tops[2]);
      assert.match(await page.innerText("figure"), /^Twenty moves.*solved in 20 steps/s);
    }));
}

test("a picture that scrolls says so", () =>
  withPage(`document([draw(alpha_beta(tictactoe("xox.o.x..")))])`, async (page) => {
    assert.deepEqual(await scrolling(page), [{ scrolls: false, saysSo: false }]);
    await page.setViewportSize({ width: 390, height: 844 });
    assert.deepEqual(await scrolling(page), [{ scrolls: true, saysSo: true }]);
  }));
