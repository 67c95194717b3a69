"use strict";
// Steps through the trace in the element `data`. A user's words reach the page only as `textContent`.

/**
 * @typedef {[label: string, place: number[]]} State
 *   Its place is a point of the map, or the cell of each piece.
 * @typedef {number | null} Cost
 * @typedef {[state: number, parent: number | null, born: number, gone: number | null, g: Cost, h: Cost, f: Cost]} TraceNode
 *   It is in the frontier after the step `born`, and no longer after the step `gone`.
 * @typedef {{ kind: "path", order: "oldest" | "newest" | "path" | "f", nodes: TraceNode[], passes: number[],
 *   steps: [node: number | null, bound: Cost][], goal: number | null, isCut: boolean }} PathStory
 * @typedef {{ kind: "local", moments: [iteration: number, value: Cost, temperature: Cost][] }} LocalStory
 * @typedef {{ kind: "map", radius: number, tiled: boolean, pen: number }} MapStage
 * @typedef {MapStage | { kind: "pieces", cols: number, cell: number, rim: number } | { kind: "words" }} Stage
 * @typedef {{ stage: Stage, story: PathStory | LocalStory, states: State[], solution: State[], ending: string }} Data
 * @typedef {{ status: string, state: State | undefined, path: State[], expanded: State[], frontier: State[],
 *   heading: string, rows: { cells: string[], isNew: boolean }[], more: number, share: number }} View
 *   The first row is the header, and `share` says how far across the charts the cursor is.
 */

const MAX_ROWS = 16;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
const { stage, story, states, solution, ending } = JSON.parse(byId("data").textContent ?? "");

/** @param {Cost} x */
const shown = (x) =>
  x === null
    ? ""
    : x.toLocaleString(
        "en",
        Number.isInteger(x) || Math.abs(x) >= 1 ? { maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 },
      );

/**
 * After the last expansion comes one more step, with the result.
 * @param {PathStory} story
 * @param {number} at
 * @returns {View}
 */
function pathView({ order, nodes, passes, steps, goal, isCut }, at) {
  const isEnd = at === steps.length;
  const step = Math.min(at, steps.length - 1);
  const [current, bound] = isEnd ? [goal, null] : steps[at];
  /** @param {number} node */
  const stateOf = (node) => states[nodes[node][0]];

  const line = [];
  for (let node = current; node !== null; node = nodes[node][1]) line.push(node);
  line.reverse();

  /** @param {number} node */
  const leaves = (node) => nodes[node][3] ?? (node === goal ? steps.length : steps.length + 1);
  const waiting = order === "path" ? [] : [...nodes.keys()].filter((n) => nodes[n][2] <= step && leaves(n) > at);
  if (order === "newest") waiting.reverse();
  if (order === "f") waiting.sort((a, b) => (nodes[a][6] ?? 0) - (nodes[b][6] ?? 0) || leaves(a) - leaves(b));

  const costs = ["g", "h", "f"]
    .map((name, i) => ({ name, at: 4 + i }))
    .filter((cost) => (nodes[0]?.[cost.at] ?? null) !== null);
  const listed = order === "path" ? [...line].reverse() : isEnd && isCut ? [] : waiting;
  const rows = listed.slice(0, MAX_ROWS).map((node) => ({
    cells: [stateOf(node)[0], ...costs.map((cost) => shown(nodes[node][cost.at]))],
    isNew: order === "path" ? node === current : nodes[node][2] === at,
  }));

  let status = "Before the first step.";
  if (isEnd) {
    status = ending;
  } else if (current !== null) {
    const parts = costs.map((cost) => `${cost.name} = ${shown(nodes[current][cost.at])}`);
    if (order === "path") parts.push(`within the bound ${shown(bound)}`);
    status = `Step ${shown(at)} of ${shown(steps.length - 1)}: expands ${stateOf(current)[0]}, with ${parts.join(", ")}.`;
  }
  const passStart = passes.findLast((first) => first <= step) ?? 0;
  return {
    status,
    state: isEnd ? solution.at(-1) : current === null ? solution[0] : stateOf(current),
    path: isEnd ? solution : line.map(stateOf),
    expanded: steps.slice(passStart, step + 1).flatMap(([node]) => (node === null ? [] : [stateOf(node)])),
    frontier: waiting.map(stateOf),
    heading:
      order === "path"
        ? "The current path, which is all that this search keeps"
        : isEnd && isCut
          ? "The last frontier is not in the trace"
          : `Frontier: ${shown(waiting.length)}, the next first`,
    rows: [{ cells: ["state", ...costs.map((cost) => cost.name)], isNew: false }, ...rows],
    more: listed.length - rows.length,
    share: 0,
  };
}

/**
 * @param {LocalStory} story
 * @param {number} at
 * @returns {View}
 */
function localView({ moments }, at) {
  const [iteration, value, temperature] = moments[at];
  const last = moments[moments.length - 1][0];
  const heat = temperature === null ? "" : `, at a temperature of ${shown(temperature)}`;
  const end = at === moments.length - 1 ? ` ${ending}` : "";
  return {
    status: `Iteration ${shown(iteration)} of ${shown(last)}: the value is ${shown(value) || "INF"}${heat}.${end}`,
    state: states[at],
    path: [],
    expanded: states.slice(0, at + 1),
    frontier: [],
    heading: "",
    rows: [],
    more: 0,
    share: last === 0 ? 0 : iteration / last,
  };
}

/**
 * @param {string} outline
 * @param {string} color
 * @param {number} width
 * @param {string} cap
 */
function stroke(outline, color, width, cap = "round") {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const looks = { d: outline, fill: "none", stroke: color, "stroke-width": `${width}`, "stroke-linecap": cap };
  for (const [name, value] of Object.entries(looks)) path.setAttribute(name, value);
  return path;
}

/**
 * @param {MapStage} stage
 * @param {View} view
 */
function drawMap({ radius, tiled, pen }, view) {
  /** @type {(states: State[], color: string) => SVGPathElement} */
  const dots = (states, color) =>
    stroke(states.map((s) => `M${s[1]}h0`).join(""), color, 2 * radius, tiled ? "square" : "round");
  const path = stroke(view.path.length > 1 ? `M${view.path.map((state) => state[1]).join(" ")}` : "", "#0072b2", pen);
  const marks = [dots(view.expanded, "#b5dbf3"), dots(view.frontier, "#fbd988")];
  byId("marks").replaceChildren(...(tiled ? [...marks, path] : [path, dots(view.path, "#fff"), ...marks]));
  const [x, y] = view.state?.[1] ?? [0, 0];
  const r = Math.max(radius, 4);
  byId("pointer").replaceChildren(
    stroke(`M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`, "#0072b2", 3),
  );
}

/** @param {View} view */
function draw(view) {
  if (stage.kind === "map") {
    drawMap(stage, view);
  } else if (stage.kind === "pieces") {
    /** @type {NodeListOf<SVGElement>} */
    const pieces = document.querySelectorAll(".piece");
    view.state?.[1].forEach((cell, piece) => {
      const [x, y] = [cell % stage.cols, Math.floor(cell / stage.cols)].map((n) => stage.rim + n * stage.cell);
      pieces[piece].style.transform = `translate(${x}px, ${y}px)`;
    });
  } else {
    byId("words").textContent = view.state?.[0] ?? "The states are too large to be kept.";
  }
  byId("status").textContent = view.status;
  byId("heading").textContent = view.heading;
  byId("more").textContent = view.more > 0 ? `and ${shown(view.more)} more` : "";
  byId("list").replaceChildren(
    ...view.rows.map(({ cells, isNew }, n) => {
      const row = document.createElement("tr");
      row.classList.toggle("new", isNew);
      for (const text of cells) row.appendChild(document.createElement(n === 0 ? "th" : "td")).textContent = text;
      return row;
    }),
  );
  for (const cursor of document.querySelectorAll(".cursor")) {
    const [left, right] = ["data-left", "data-right"].map((name) => Number(cursor.getAttribute(name)));
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${left + view.share * (right - left)}`);
  }
}

const lastStep = story.kind === "path" ? story.steps.length : story.moments.length - 1;
let step = 0;
/** The request for the next frame, while the search plays. @type {number | null} */
let playing = null;

/** @param {number} to */
function show(to) {
  step = Math.max(0, Math.min(lastStep, to));
  byId("scrub").value = `${step}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = `${step === 0}`;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = `${step === lastStep}`;
  draw(story.kind === "path" ? pathView(story, step) : localView(story, step));
}

/** @param {number | null} frame */
function setPlaying(frame) {
  if (playing !== null) cancelAnimationFrame(playing);
  playing = frame;
  byId("play").textContent = frame === null ? "Play" : "Pause";
  byId("status").ariaLive = frame === null ? "polite" : "off";
}

/** @param {number} to */
function jump(to) {
  setPlaying(null);
  show(to);
}

function playOrPause() {
  if (playing !== null) return setPlaying(null);
  if (step === lastStep) show(0);
  let [before, owed] = [performance.now(), 0];
  const advance = () => {
    const now = performance.now();
    [before, owed] = [now, (owed % 1) + (Math.min(now - before, 250) / 1000) * Number(byId("speed").value)];
    if (owed >= 1) show(step + Math.floor(owed));
    setPlaying(step === lastStep ? null : requestAnimationFrame(advance));
  };
  advance();
}

byId("first").onclick = () => jump(0);
byId("back").onclick = () => jump(step - 1);
byId("play").onclick = playOrPause;
byId("next").onclick = () => jump(step + 1);
byId("last").onclick = () => jump(lastStep);
byId("scrub").oninput = () => jump(Number(byId("scrub").value));
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === byId("speed")) return;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, number>} */
  const targets = { ArrowLeft: step - stride, ArrowRight: step + stride, Home: 0, End: lastStep };
  if (event.key === " ") playOrPause();
  else if (event.key in targets) jump(targets[event.key]);
  else return;
  event.preventDefault();
};
// Space would also press the button that has the focus, as it is let go.
document.onkeyup = (event) => {
  if (event.key === " " && event.target instanceof HTMLButtonElement) event.preventDefault();
};

byId("scrub").max = `${lastStep}`;
byId("speed").value = lastStep > 5000 ? "1000" : lastStep > 500 ? "100" : lastStep > 60 ? "10" : "3";
byId("legend").hidden = stage.kind !== "map" || story.kind !== "path";
show(0);
