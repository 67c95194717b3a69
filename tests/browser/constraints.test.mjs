// The page of a backtracking search.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withPage } from "./support.mjs";

/** @param {string} more Further fields of the problem. */
const search = (more) => `backtracking(csp(#{
    domains: #{ a: ["<i>", "x"], b: ["<i>", "x"], c: ["<i>"] },
    constraints: [all_different(["a", "b"]), all_different(["a", "c"])], ${more}
  }), #{ inference: "forward", trace: true })`;

test("the domains shrink, and come back when the search backtracks", () =>
  withPage(search(""), async (page) => {
    const domains = () => page.locator("#list td:last-child").allInnerTexts();
    assert.deepEqual(await domains(), ["<i> x", "<i> x", "<i>"]);
    await page.click("#next");
    assert.equal(await page.innerText("#status"), "Step 1 of 4: tries a = <i>, which empties the domain of c.");
    assert.deepEqual(await domains(), ["<i> (assigned)", "x", "(empty)"]);
    await page.click("#next");
    assert.deepEqual(await domains(), ["x (assigned)", "<i>", "<i>"]);
    assert.equal(await page.locator("#list tr.new").count(), 2);
    await page.keyboard.press("End");
    assert.equal(await page.innerText("#status"), "The end: solved.");
    assert.equal(await page.innerText("#words"), "a = x\nb = <i>\nc = <i>");
  }));

test("a problem's show is given the variables that have one value left", () =>
  withPage(search(`show: |it| it.values().map(|value| value ?? "?").join(" ")`), async (page) => {
    assert.equal(await page.innerText("#words"), "? ? <i>");
    await page.click("#next");
    assert.equal(await page.innerText("#words"), "<i> x ?");
  }));
