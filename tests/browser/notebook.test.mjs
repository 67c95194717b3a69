// Notebooks in JupyterLab. `jupyter` must be on the PATH, with heurpad's wheel installed beside it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { browser, folder } from "./support.mjs";

// With settings of its own, this Jupyter has signed nothing.
const places = ["CONFIG", "DATA", "RUNTIME"].map((kind) => [`JUPYTER_${kind}_DIR`, join(folder, `.${kind}`)]);
const options = { cwd: folder, env: { ...process.env, ...Object.fromEntries(places) } };
const token = randomUUID();
const server = spawn(
  "jupyter",
  [
    "lab",
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    `--IdentityProvider.token=${token}`,
    "--expose-app-in-browser",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    ...(process.getuid?.() === 0 ? ["--allow-root"] : []),
  ],
  { ...options, stdio: "ignore" },
);
const about = join(folder, ".RUNTIME", `jpserver-${server.pid}.json`);
while (!existsSync(about) || !readFileSync(about, "utf8").trimEnd().endsWith("}")) {
  assert.equal(server.exitCode, null, "JupyterLab did not start");
  await setTimeout(200);
}
const { url } = JSON.parse(readFileSync(about, "utf8"));

/**
 * Runs some cells outside JupyterLab, and opens the notebook that was saved.
 * @param {string} name
 * @param {string[]} sources
 */
async function open(name, sources) {
  const cells = sources.map((source) => ({
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const metadata = { kernelspec: { name: "heurpad", display_name: "heurpad" } };
  writeFileSync(join(folder, name), JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  execFileSync("jupyter", ["execute", "--inplace", name], { ...options, stdio: "pipe" });
  const page = await browser.newPage({ viewport: { width: 1280, height: 3000 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${url}lab/tree/${name}?token=${token}&reset`);
  await page.getByText("heurpad | Idle").waitFor();
  return page;
}

test("JupyterLab", async (t) => {
  t.after(async () => {
    server.kill();
    await once(server, "exit");
  });

  await t.test("a notebook that is not trusted shows its pictures", async () => {
    const picture = `draw(astar(puzzle("x13425786")))`;
    const sources = [
      picture,
      `print(${picture});`,
      `document(["# A report", ${picture}])`,
      `astar(puzzle("x13425786"), #{ trace: true })`,
    ];
    const page = await open("handed-in.ipynb", sources);
    await page.locator(`[title*="0 of ${sources.length} code cells trusted"]`).waitFor();
    for (const [n, source] of sources.entries()) {
      const image = page.locator(".jp-Cell-outputArea").nth(n).locator("img");
      const width = await image.evaluate((/** @type {HTMLImageElement} */ it) => it.decode().then(() => it.width));
      assert.ok(width > 400 && width < 700, `${source} is ${width} wide`);
    }
    await page.close();
  });

  await t.test("a problem that is typed is indented and coloured, and runs", async () => {
    const code = `let p = problem(#{
    start: 1,
    goal: 16,
    successors: |n| {
        let next = [
            step(n + 1, "add {"),
        ];
        switch n % 2 {
            0 => next.push(step(n * 2, 'd')),
            _ => (),
        }
        next
    },
});
print(\`for \${bfs(p).steps} steps, if it's
solved\`);`;
    const page = await open("typed.ipynb", [""]);
    await page.click(".jp-Cell .cm-content");
    await page.keyboard.type(code.replace(/^ +/gm, ""));
    assert.deepEqual(await page.locator(".jp-Cell .cm-line").allTextContents(), code.split("\n"));
    /** @param {string} text */
    const color = (text) =>
      page
        .locator(".cm-line span", { hasText: text })
        .first()
        .evaluate((it) => getComputedStyle(it).color);
    const string = await color("add {");
    assert.deepEqual([await color("for"), await color("if it's"), await color("solved")], [string, string, string]);
    assert.notEqual(await color("switch"), string);
    assert.equal(await color("switch"), await color("let"));
    await page.keyboard.press("Shift+Enter");
    await page.locator(".jp-OutputArea", { hasText: "for 4 steps" }).waitFor();
    await page.close();
  });

  await t.test("a summary is a table in the theme's colours, with whole words", async () => {
    const page = await open("summary.ipynb", [
      "summarize(compare(random_puzzles(2, 3, 5), [astar, first_choice], manhattan))",
    ]);
    await page.evaluate(`jupyterapp.commands.execute("apputils:change-theme", { theme: "JupyterLab Dark" })`);
    await page.locator("body[data-jp-theme-light=false]").waitFor({ state: "attached" });
    await page.evaluate(`jupyterapp.commands.execute("notebook:run-all-cells")`);
    await page.locator(".heurpad style").first().waitFor({ state: "attached" });
    const cells = await page.$$eval(".heurpad :is(th, td)", (all) =>
      all.map((cell) => {
        const [text, { display, color }] = [document.createRange(), getComputedStyle(cell)];
        text.selectNodeContents(cell);
        const lines = new Set([...text.getClientRects()].map((box) => box.top)).size;
        const isWhole = lines <= (cell.textContent ?? "").split("_").length;
        return display === "table-cell" && isWhole && color.includes("255, 255, 255");
      }),
    );
    assert.ok(cells.length > 30 && cells.every(Boolean));
    await page.close();
  });
});
