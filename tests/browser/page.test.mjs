// The pages of traced runs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROMANIA, fits, smallestText, withPage } from "./support.mjs";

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

for (const search of ["bfs", "dfs", "ucs", "greedy", "astar", "focal", "anytime"]) {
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
    assert.match(await page.innerText("body > header"), /only the first 50000 expansions/);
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

/** The states of the path, each with its caption. @param {import("playwright-core").Page} page */
const path = async (page) =>
  (await page.locator("#path li").allInnerTexts()).map((text) => text.trim().replace(/\n+/g, "|"));

/** @param {import("playwright-core").Page} page */
const headings = (page) => page.locator("#lists h2").allInnerTexts();

/** @type {(page: import("playwright-core").Page, step: number) => Promise<void>} */
const goTo = (page, step) => page.locator("#scrub").fill(`${step}`);

test("a puzzle shows the path so far, and then the solution", () =>
  withPage(`astar(puzzle("1 2 3 / 4 5 6 / x 7 8"), #{ trace: true })`, async (page) => {
    await goTo(page, 2);
    assert.deepEqual(await path(page), ["1 2 3|4 5 6|x 7 8|g = 0", "1 2 3|4 5 6|7 x 8|g = 1"]);
    await page.click("#last");
    assert.equal(await page.innerText("#route h2"), "The solution");
    assert.deepEqual((await path(page)).slice(1), ["1 2 3|4 5 6|7 x 8|1: right", "1 2 3|4 5 6|7 8 x|2: right"]);
  }));

test("a problem in script shows its path as its `show` writes it, and replays it", () =>
  withPage(
    `bfs(problem(#{ start: 0, goal: 2, successors: |n| [step(n + 1, 'r')], show: |n| ["@  <b>", " @ <b>", "  @<b>"][n] + "\\nWWW" }), #{ trace: true })`,
    async (page) => {
      await goTo(page, 2);
      assert.equal(await page.textContent("#words"), " @ <b>\nWWW");
      assert.equal((await path(page)).length, 2);
      for (const place of ["#words", "#list td", "#path span"]) {
        const looks = await page.$eval(place, (it) => [
          getComputedStyle(it).fontFamily,
          getComputedStyle(it).whiteSpace,
        ]);
        assert.match(looks.join(" "), /monospace pre$/);
      }
      await page.click("#last");
      assert.deepEqual(await page.locator("#path small").allInnerTexts(), ["start", "1: r", "2: r"]);
      await page.click("#path button");
      assert.equal(await page.textContent("#words"), "@  <b>\nWWW");
      await page.click("#replay");
      await page.locator("#path li:last-child[aria-current]").waitFor();
      assert.equal(await page.textContent("#words"), "  @<b>\nWWW");
    },
  ));

for (const [run, first, last] of [
  [`ucs(${ROADS}, #{ trace: true })`, "s|start", "g|3"],
  [`bidirectional(${ROADS}, #{ trace: true })`, "s|start", "g|3"],
  [`rbfs(${ROADS}, zero, #{ trace: true })`, "s|start", "g|3"],
  [`anytime(${ROADS}, zero, #{ trace: true })`, "s|start", "g|3"],
  [`tabu(puzzle("12/x3"), #{ trace: true })`, "1 2|x 3|start", "1 2|3 x|1"],
  [`bfs(route(grid("S.G")), #{ trace: true })`, "[0, 0]|start", "[2, 0]|2"],
  [
    `astar(route(scene([[[1, 0], [3, 0], [2, 3]]]), [0, 1], [4, 1]), #{ trace: true })`,
    "[0.0, 1.0]|start",
    "[4.0, 1.0]|3",
  ],
  ["iddfs(problem(#{ start: 1, goal: 4, successors: |n| [2 * n] }), #{ trace: true })", "1|start", "4|2"],
  [`steepest_descent(puzzle("12/x3"), #{ trace: true })`, "1 2|x 3|start", "1 2|3 x|1"],
]) {
  test(`${run} ends with its solution`, () =>
    withPage(run, async (page) => {
      await page.click("#last");
      const states = await path(page);
      assert.equal(await page.innerText("#route h2"), "The solution");
      assert.ok(states[0] === first && states.at(-1)?.startsWith(last), `${states}`);
    }));
}

test("a search that fails shows no solution", () =>
  withPage(`bfs(route(grid("S.#G")), #{ trace: true })`, async (page) => {
    await page.click("#last");
    assert.ok(await page.isHidden("#route"));
  }));

test("all of a long frontier can be seen", () =>
  withPage(
    "bfs(problem(#{ start: 0, goal: 1, successors: |n| (1..=400).map(|n| n) }), #{ trace: true })",
    async (page) => {
      await page.click("#next");
      await page.getByText("Show the other 100").click();
      assert.equal((await rows(page)).length, 401);
      const last = page.locator("#list tr").last();
      await last.scrollIntoViewIfNeeded();
      assert.equal(await last.innerText(), "400\t1");
      assert.ok(((await last.boundingBox())?.y ?? NaN) < 768);
    },
  ));

test("all of a long path can be seen", () =>
  withPage(
    "ida_star(problem(#{ start: 0, goal: 30, successors: |n| [n + 1] }), |n| 30 - n, #{ trace: true })",
    async (page) => {
      await page.click("#last");
      assert.deepEqual([(await rows(page)).length, (await path(page)).length], [32, 31]);
    },
  ));

for (const heuristic of ["", ", straight_line"]) {
  test(`bidirectional${heuristic} keeps its sides apart, with the next state first`, () =>
    withPage(`bidirectional(route(grid("S...#.\\n.##...\\n.....G"))${heuristic}, #{ trace: true })`, async (page) => {
      assert.deepEqual(
        [await page.innerText("#list td"), await page.innerText("#second-list td")],
        ["[0, 0]", "[5, 2]"],
      );
      const seen = new Set();
      for (let step = 1; step < Number(await page.getAttribute("#scrub", "max")); step++) {
        const side = (await headings(page)).findIndex((heading) => heading.includes("(next)"));
        const head = await page.innerText(side === 0 ? "#list td" : "#second-list td");
        await page.keyboard.press("ArrowRight");
        assert.ok((await status(page)).includes(`expands ${head} ${["forward", "backward"][side]},`));
        assert.ok((await path(page))[0].startsWith(["[0, 0]", "[5, 2]"][side]));
        seen.add(side);
      }
      assert.equal(seen.size, 2);
    }));
}

test("IDA* announces each pass, and what went over the bound", () =>
  withPage(`ida_star(${ROADS}, zero, #{ trace: true })`, async (page) => {
    await goTo(page, 1);
    assert.match(await status(page), /^Pass 1 begins, with the bound 0\. Step 1 /);
    await goTo(page, 2);
    assert.match(
      await status(page),
      /^Pass 2 begins, with the bound 1\. In pass 1, 2 went over the bound 0; the least f among them was 1, at b\./,
    );
    assert.deepEqual(await page.locator("#second-list tr").allInnerTexts(), [
      "state\tg\th\tf",
      "b\t1\t0\t1",
      "a\t4\t0\t4",
    ]);
    await goTo(page, 3);
    assert.match(await status(page), /^Step 3 .* within the bound 1\.$/);
  }));

test("a weight is shown", () =>
  withPage(`astar(puzzle("724506831"), manhattan, #{ weight: 2, trace: true })`, async (page) => {
    await page.click("#next");
    assert.match(await status(page), /g = 0, h = 14, f = g \+ 2 × h = 28\.$/);
    assert.equal((await rows(page))[0], "state g h f = g + 2 × h");
  }));

/** The words of the stage, with their rectangles. @param {import("playwright-core").Page} page */
const labels = (page) =>
  page.$$eval("#stage text:not([aria-hidden])", (texts) =>
    texts.map((text) => ({ words: text.textContent, ...text.getBoundingClientRect().toJSON() })),
  );

for (const route of [`route(grid("....\\n....\\n.G.S"))`, "route(scene([[[0, 0], [1, 0], [0, 5]]]), [3, 2], [4, 4])"]) {
  test(`${route} has coordinates that lead to its start`, () =>
    withPage(`bfs(${route}, #{ trace: true })`, async (page) => {
      const [all, start] = [
        await labels(page),
        await page.$eval("#pointer", (it) => it.getBoundingClientRect().toJSON()),
      ];
      /** @type {(box: DOMRect, from: "left" | "top", to: "right" | "bottom") => boolean} */
      const isLevel = (box, from, to) => Math.abs(box[from] + box[to] - start[from] - start[to]) < 6;
      assert.ok(all.some((label) => label.words === "3" && isLevel(label, "left", "right")));
      assert.ok(all.some((label) => label.words === "2" && isLevel(label, "top", "bottom")));
    }));
}

test("no name hides a cost in Romania, at any width", () =>
  withPage(`${ROMANIA} astar(trip, #{ trace: true })`, async (page) => {
    const all = await labels(page);
    assert.equal(all.length, 20 + 23);
    for (const [n, a] of all.entries()) {
      for (const b of all.slice(0, n)) {
        const isApart = a.right <= b.left || b.right <= a.left || a.bottom <= b.top + 1 || b.bottom <= a.top + 1;
        assert.ok(isApart, `${a.words} and ${b.words}`);
      }
    }
    await page.setViewportSize({ width: 390, height: 844 });
    await page.click("#last");
    assert.ok((await fits(page)) && (await smallestText(page)) >= 9.9);
    const pointer = await page.locator("#pointer").boundingBox();
    assert.ok(pointer && pointer.x > 0 && pointer.x + pointer.width < 390);
  }));

test("attacks between queens are marked", () =>
  withPage("steepest_descent(queens([1, 3, 0, 0]), #{ trace: true })", async (page) => {
    const attacked = () =>
      page.$$eval(".piece", (all) => all.map((it) => getComputedStyle(it.children[0]).fill === "rgb(213, 94, 0)"));
    const lines = async () => (await page.getAttribute("#marks path", "d"))?.match(/M/g)?.length ?? 0;
    assert.deepEqual([await attacked(), await lines()], [[false, false, true, true], 1]);
    await page.click("#last");
    assert.deepEqual([await attacked(), await lines()], [[false, false, false, false], 0]);
    await page.setViewportSize({ width: 390, height: 844 });
    assert.ok((await fits(page)) && (await smallestText(page)) >= 9.9);
  }));

test("arrows step after a speed is chosen, Space presses a button, and a reload keeps the step", () =>
  withPage(`ucs(${ROADS}, #{ trace: true })`, async (page) => {
    await page.focus("#speed");
    await page.selectOption("#speed", "10");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await page.inputValue("#scrub"), await page.inputValue("#speed")], ["1", "10"]);
    await page.focus("#next");
    await page.keyboard.press("Space");
    assert.deepEqual([await page.inputValue("#scrub"), await page.innerText("#play")], ["2", "Play"]);
    await page.reload();
    assert.match(await status(page), /^Step 2 of 3/);
  }));

test("the page works in a sandboxed frame", () =>
  withPage(`ucs(${ROADS}, #{ trace: true })`, async (page) => {
    await page.evaluate(
      (srcdoc) => {
        document.body.replaceChildren(
          Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc }),
        );
      },
      await page.content(),
    );
    await page.frameLocator("iframe").locator("#next").click();
    assert.match(await page.frameLocator("iframe").locator("#status").innerText(), /^Step 1/);
  }));

test("focal search lists the states within its weight first, by h", () => {
  const roads = `route(graph([["s", "a", 1], ["s", "b", 4], ["s", "c", 5], ["s", "d", 20], ["c", "g", 1]]), "s", "g")`;
  return withPage(
    `focal(${roads}, |v| #{ s: 4, a: 3, b: 2, c: 1, d: 0, g: 0 }[v], #{ weight: 2, trace: true })`,
    async (page) => {
      await page.click("#next");
      assert.deepEqual((await rows(page)).slice(1), ["c 5 1 6", "b 4 2 6", "a 1 3 4", "d 20 0 20"]);
      assert.match(await page.innerText("body > header"), /With the weight 2/);
    },
  );
});

test("the status line and the cursor follow a state of the path that is pressed", () =>
  withPage("simulated_annealing(queens([0, 0, 0, 0, 0, 0, 0, 0]), #{ max_steps: 20, trace: true })", async (page) => {
    const described = async () => [await status(page), await page.locator(".cursor").first().getAttribute("x1")];
    await goTo(page, 15);
    await page.locator("#path button").nth(2).click();
    const pressed = await described();
    const iteration = Number(pressed[0]?.match(/^Iteration (\d+)/)?.[1]);
    assert.ok(iteration >= 2 && iteration < 15);
    await goTo(page, iteration);
    assert.deepEqual([await described(), (await path(page)).length], [pressed, 3]);
  }));

test("the status line names a pressed state of a path, or of the solution", () =>
  withPage(`ucs(${ROADS}, #{ trace: true })`, async (page) => {
    await goTo(page, 3);
    await page.locator("#path button").nth(1).click();
    assert.equal(await status(page), "On the path of step 3: b, with g = 1, f = 1.");
    await page.click("#last");
    await page.locator("#path button").nth(2).click();
    assert.equal(await status(page), "After move 2 of 3: a.");
  }));

test("late in a long annealing, the latest states are in view, and queens do not lag behind their lines", () =>
  withPage("simulated_annealing(random_queens(20), #{ t0: 50, max_steps: 4000, trace: true })", async (page) => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await goTo(page, 3000);
    assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
    const [card, frame] = [
      await page.locator("#path li").last().boundingBox(),
      await page.locator("#cards").boundingBox(),
    ];
    assert.ok(card && frame && card.y >= frame.y && card.y + card.height <= frame.y + frame.height + 1);
    const board = await page.innerHTML("#stage");
    await page.locator("#path button").last().click();
    assert.equal(await page.innerHTML("#stage"), board);
    await page.click("#earlier button");
    assert.equal(await page.getAttribute("#path li", "data-stop"), "0");
  }));

for (const [low, high] of [
  ["1.001", "1.004"],
  ["250.00001", "250.00004"],
  ["0.010001", "0.010004"],
]) {
  const roads = `route(graph([["s", "a", ${low}], ["s", "g", ${high}]]), "s", "g")`;
  test(`the costs ${low} and ${high} can be told apart`, () =>
    withPage(`ida_star(${roads}, zero, #{ trace: true })`, async (page) => {
      await goTo(page, 4);
      const news = `over the bound ${low}; the least f among them was ${high}`;
      assert.ok((await status(page)).includes(news), await status(page));
      const words = (await labels(page)).map((label) => label.words);
      assert.ok(words.includes(low) && words.includes(high), `${words}`);
    }));
}

test("bidirectional says where the sides met, what the best path costs, and why it stops", () =>
  withPage(`${ROMANIA} bidirectional(trip, #{ trace: true })`, async (page) => {
    const said = [];
    for (let step = 1; step <= Number(await page.getAttribute("#scrub", "max")); step++) {
      await goTo(page, step);
      said.push(await status(page));
      assert.equal(await page.locator("#meeting").count(), said.at(-1)?.includes("have not met") ? 0 : 1);
    }
    assert.match(said[0], /The sides have not met\.$/);
    assert.match(
      said.join("\n"),
      /meet at Fagaras, and the best path so far costs 450\. A path not yet seen might cost/,
    );
    assert.match(
      said.at(-1) ?? "",
      /met at Rimnicu.*costs 418\. The search stops, since any path not yet seen costs at least 4\d\d/,
    );
  }));
