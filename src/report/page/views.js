"use strict";
// Works out what the page shows at each step of the trace in the element `data`.

/**
 * @typedef {[label: string, place: number[]]} State
 *   Its place is a point of the map, or the cell of each piece.
 * @typedef {number | null} Cost
 * @typedef {[state: number, parent: number | null, born: number, gone: number | null, g: Cost, h: Cost, f: Cost]} TraceNode
 *   It is in the frontier after the step `born`, and no longer after the step `gone`.
 * @typedef {[count: number, least: [state: number, g: Cost, h: Cost, f: Cost][]]} Overshoot
 *   The states that went over the bound in one pass.
 * @typedef {{ meetings: [step: number, state: number, cost: number][], lastBound: Cost, isSettled: boolean }} BothEnds
 *   Each meeting made a cheaper path. A search that is settled stopped by its own rule, when any path that it had not
 *   seen would cost `lastBound` or more; that is `null` if there could be no such path.
 * @typedef {object} PathStory
 * @property {"path"} kind
 * @property {TraceNode[]} nodes
 * @property {number[] | null} queue All nodes, the first to leave first; `null` if the search keeps only a path.
 * @property {[node: number | null, bound: Cost][]} steps
 * @property {number[]} passes The first step of each pass.
 * @property {"bound" | "depth limit" | null} limit What rises from one pass to the next.
 * @property {Overshoot[]} overshoots
 * @property {string | null} formula How f is worked out, if a weight has a part in it.
 * @property {number | null} focus Focal search takes only nodes whose f is within this many times the least.
 * @property {BothEnds | null} bothEnds
 * @property {number | null} goal
 * @property {boolean} isCut
 * @typedef {{ kind: "local", moments: [iteration: number, value: Cost, temperature: Cost][] }} LocalStory
 * @typedef {PathStory | LocalStory | AttemptStory} Story
 * @typedef {{ kind: "map", radius: number, tiled: boolean, pen: number }} MapStage
 * @typedef {{ kind: "tiles" | "queens", cols: number, cell: number, rim: number }} BoardStage
 * @typedef {MapStage | BoardStage | { kind: "words", isVerbatim: boolean }} Stage
 * @typedef {{ state: State, caption: string, about?: () => { status: string, share: number | null } }} Stop
 *   One state of a path. `about` gives what the page says while that state is on the stage.
 * @typedef {{ heading: string, stops: Stop[] }} Route
 * @typedef {{ stage: Stage, story: Story, states: State[], start: State, solution: Route | null,
 *   ending: string }} Data
 * @typedef {{ heading: string, header: string[], length: number, row: (index: number) => Row }} List
 * @typedef {{ cells: string[], isNew: boolean }} Row
 * @typedef {{ expanded: State[], frontier: State[] }} Side
 * @typedef {{ status: string, state: State | undefined, route: Route | null, sides: Side[], lists: List[],
 *   share: number | null, meeting?: State }} View
 *   `share` says how far across the charts the cursor is, if it has a place there.
 */

/** @type {Data} */
const { stage, story, states, start, solution, ending } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);

/** The costs and values of the trace, in order. */
const NUMBERS = Float64Array.from(
  new Set(
    story.kind === "path"
      ? [
          ...story.nodes.flatMap((node) => node.slice(4)),
          ...story.steps.map(([, bound]) => bound),
          ...(story.bothEnds?.meetings.map(([, , cost]) => cost) ?? []),
          story.bothEnds?.lastBound,
          ...story.overshoots.flatMap(([, least]) => least.flatMap((entry) => entry.slice(1))),
        ].flatMap((x) => x ?? [])
      : (story.kind === "local" ? story.moments : []).flatMap(([, value]) => value ?? []),
  ),
).sort();

/**
 * The nearest of `NUMBERS` on each side of a number. Sums that differ only by their rounding count as the same.
 * @param {number} x
 */
function neighbors(x) {
  /** @param {number} limit */
  const countBelow = (limit) => {
    let [low, high] = [0, NUMBERS.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (NUMBERS[middle] < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const slack = Math.abs(x) * 1e-12;
  return [NUMBERS[countBelow(x - slack) - 1], NUMBERS[countBelow(x + slack)]].filter((it) => it !== undefined);
}

/** By the number of decimals. */
const FORMATS = Array.from(
  { length: 21 },
  (_, digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }),
);

/**
 * A number with two decimals or three digits, and more if it would look like one of `others`.
 * @param {number} x
 * @param {number[]} others
 */
function rounded(x, others = []) {
  if (Number.isInteger(x)) return FORMATS[0].format(x + 0);
  const least = Math.max(2, 2 - Math.floor(Math.log10(Math.abs(x))));
  const format = FORMATS.slice(least).find((it) => others.every((other) => it.format(other) !== it.format(x)));
  return format?.format(x) ?? `${x}`;
}

/**
 * A number that can be told from every other in the trace.
 * @param {Cost} x
 */
const shown = (x) => (x === null ? "" : rounded(x, Number.isInteger(x) ? [] : neighbors(x)));

/**
 * A state inside a sentence. One of several lines is left to the stage.
 * @param {State} state
 */
const named = ([label]) => (label.includes("\n") ? "the state shown" : label);

/**
 * What is said at the first step of a pass, and the states that ended the pass before.
 * @param {PathStory} story
 * @param {number} at
 * @returns {{ news: string, lists: List[] }}
 */
function newPass({ passes, steps, limit, overshoots }, at) {
  const pass = passes.findLastIndex((first) => first <= at);
  if (limit === null || pass < 0) return { news: "", lists: [] };
  let news = passes[pass] === at ? `Pass ${pass + 1} begins, with the ${limit} ${shown(steps[at][1])}. ` : "";
  const [count, least] = overshoots[pass - 1] ?? [0, []];
  if (count === 0) return { news, lists: [] };
  const before = shown(steps[passes[pass] - 1][1]);
  if (news !== "") {
    const [label] = states[least[0][0]];
    news += `In pass ${pass}, ${shown(count)} went over the bound ${before}; the least f among them was `;
    news += `${shown(least[0][3])}${label.includes("\n") ? "" : `, at ${label}`}. `;
  }
  const part = count > least.length ? `the ${least.length} of least f` : "the least f first";
  /** @param {number} index */
  const row = (index) => {
    const [state, ...costs] = least[index];
    return { cells: [states[state][0], ...costs.map(shown)], isNew: false };
  };
  const heading = `Over the bound ${before} in pass ${pass}: ${shown(count)}, ${part}`;
  return { news, lists: [{ heading, header: ["state", "g", "h", "f"], length: least.length, row }] };
}

/**
 * Where the sides of a search have met by a step, and why it goes on or stops.
 * @param {PathStory} story
 * @param {number} at
 * @returns {{ news: string, meeting?: State }}
 */
function meetingAt({ bothEnds, steps, isCut }, at) {
  if (bothEnds === null || at === 0 || (isCut && at === steps.length)) return { news: "" };
  const best = bothEnds.meetings.findLast(([step]) => step <= at);
  if (best === undefined) return { news: at < steps.length ? " The sides have not met." : "" };
  const [step, meeting, cost] = [best[0], states[best[1]], shown(best[2])];
  const place = meeting[0].replace(/\n+$/, "").replaceAll("\n", " / ");
  let news = ` The sides ${step === at ? "meet" : "met"} at ${place}, `;
  news += at < steps.length ? `and the best path so far costs ${cost}.` : `on a path that costs ${cost}.`;
  if (at + 1 < steps.length) news += ` A path not yet seen might cost as little as ${shown(steps[at + 1][1])}.`;
  else if (bothEnds.lastBound !== null)
    news += ` The search stops, since any path not yet seen costs at least ${shown(bothEnds.lastBound)}.`;
  else if (bothEnds.isSettled) news += " The search stops, since one side has no state left.";
  return { news, meeting };
}

/**
 * After the last expansion comes one more step, with the result.
 * @param {PathStory} story
 * @returns {(at: number) => View}
 */
function pathViews(story) {
  const { nodes, queue, passes, steps, limit, formula, focus, goal, isCut } = story;
  /** @param {number} node */
  const stateOf = (node) => states[nodes[node][0]];

  // A search from both ends has two roots, the start first.
  /** @type {number[]} */
  const sideOf = [];
  for (const [, parent] of nodes) sideOf.push(parent === null ? Number(queue && sideOf.length > 0) : sideOf[parent]);
  const sides = sideOf.includes(1) ? ["Forward", "Backward"] : [""];

  const costs = ["g", "h", "f"]
    .map((name, i) => ({ name: name === "f" && formula ? `f = ${formula}` : name, at: 4 + i }))
    .filter((cost) => (nodes[0]?.[cost.at] ?? null) !== null);

  /** @type {(heading: string, listed: number[], isNew: (node: number) => boolean) => List} */
  const list = (heading, listed, isNew) => ({
    heading,
    header: ["state", ...costs.map((cost) => cost.name)],
    length: listed.length,
    row: (index) => ({
      cells: [stateOf(listed[index])[0], ...costs.map((cost) => shown(nodes[listed[index]][cost.at]))],
      isNew: isNew(listed[index]),
    }),
  });

  /** @param {number} node */
  const costsOf = (node) => costs.map((cost) => `${cost.name} = ${shown(nodes[node][cost.at])}`);

  /** @type {(node: number, at: number) => Stop} */
  const stopAt = (node, at) => ({
    state: stateOf(node),
    caption: `g = ${shown(nodes[node][4])}`,
    about: () => ({
      status: `On the path of step ${shown(at)}: ${named(stateOf(node))}, with ${costsOf(node).join(", ")}.`,
      share: null,
    }),
  });

  /**
   * The frontier after a step, the next first.
   * @param {number} at
   */
  function waitingAfter(at) {
    const taken = at === steps.length && sides.length === 1 ? goal : null;
    const all = (queue ?? []).filter((n) => nodes[n][2] <= at && (nodes[n][3] ?? Infinity) > at && n !== taken);
    const [next, bound] = steps[at + 1] ?? [sides.length === 1 && !isCut ? goal : null, steps.at(-1)?.[1] ?? null];
    /** @param {number} node */
    const f = (node) => nodes[node][6] ?? 0;
    if (focus !== null) {
      const most =
        focus *
        Math.max(
          bound ?? 0,
          all.reduce((least, node) => Math.min(least, f(node)), Infinity),
        );
      all.sort((a, b) => (f(a) <= most ? 0 : f(a)) - (f(b) <= most ? 0 : f(b)));
    }
    // A search may pass over the head of its frontier, as when that can no longer improve on a solution.
    return next !== null && all.includes(next) ? [next, ...all.filter((node) => node !== next)] : all;
  }

  return (at) => {
    const isEnd = at === steps.length;
    const step = Math.min(at, steps.length - 1);
    const [current, bound] = isEnd ? [goal, null] : steps[at];
    const line = [];
    for (let node = current; node !== null; node = nodes[node][1]) line.push(node);
    const waiting = isEnd && isCut ? [] : waitingAfter(at);
    const pass = isEnd ? { news: "", lists: [] } : newPass(story, at);

    let status = isEnd ? ending : "Before the first step.";
    let route = isEnd ? solution : { heading: "The path so far", stops: [{ state: start, caption: "start" }] };
    if (!isEnd && current !== null) {
      const parts = costsOf(current);
      if (limit !== null) parts.push(`within the ${limit} ${shown(bound)}`);
      const side = sides.length === 1 ? "" : ` ${sides[sideOf[current]].toLowerCase()}`;
      status = `${pass.news}Step ${shown(at)} of ${shown(steps.length - 1)}: `;
      status += `expands ${named(stateOf(current))}${side}, with ${parts.join(", ")}.`;
      route = {
        heading: sideOf[current] === 0 ? "The path so far" : "The path so far, backward from the goal",
        stops: line.map((node) => stopAt(node, at)).reverse(),
      };
    }

    const done = steps.slice(passes.findLast((first) => first <= step) ?? 0, step + 1).flatMap(([node]) => node ?? []);
    /** @type {(all: number[], side: number) => number[]} */
    const on = (all, side) => all.filter((node) => sideOf[node] === side);
    /** @type {(name: string, side: number) => List} */
    const frontier = (name, side) => {
      const own = on(waiting, side);
      const turn = name && sideOf[steps[at + 1]?.[0] ?? -1] === side ? " (next)" : "";
      const heading = name
        ? `${name} frontier: ${shown(own.length)}${turn}`
        : `Frontier: ${shown(own.length)}, the next first`;
      return list(heading, own, (node) => nodes[node][2] === at);
    };
    let lists = sides.map(frontier);
    if (queue === null)
      lists = [list("The current path, the last state first", line, (n) => n === current), ...pass.lists];
    if (isEnd && isCut) lists = [list("The last steps are not in the trace", [], () => false)];
    const { news, meeting } = meetingAt(story, at);
    return {
      status: status + news,
      meeting,
      state: route?.stops.at(-1)?.state ?? start,
      route,
      sides: sides.map((_, side) => ({
        expanded: on(done, side).map(stateOf),
        frontier: on(waiting, side).map(stateOf),
      })),
      lists,
      share: null,
    };
  };
}

/**
 * @param {LocalStory} story
 * @returns {(at: number) => View}
 */
function localViews({ moments }) {
  const last = moments[moments.length - 1][0];
  // The moments at which it stood somewhere new.
  const moves = [...states.keys()].filter((at) => at === 0 || `${states[at]}` !== `${states[at - 1]}`);

  /** @param {number} at */
  function about(at) {
    const [iteration, value, temperature] = moments[at];
    const heat = temperature === null ? "" : `, at a temperature of ${rounded(temperature)}`;
    const status = `Iteration ${shown(iteration)} of ${shown(last)}: the value is ${shown(value) || "INF"}${heat}.`;
    return { status, share: last === 0 ? 0 : iteration / last };
  }

  const stops = moves.map((at) => ({
    state: states[at],
    caption: `value ${shown(moments[at][1]) || "INF"}`,
    about: () => about(at),
  }));
  // The path of a search that began again, or whose trace was thinned, is not the list of its moves.
  if (solution?.stops.every((stop, n) => `${stop.state}` === `${stops[n]?.state}`))
    solution.stops.forEach((stop, n) => (stop.about = stops[n].about));

  return (at) => {
    const [{ status, share }, isEnd] = [about(at), at === moments.length - 1];
    const soFar = stops.slice(0, moves.findLastIndex((move) => move <= at) + 1);
    return {
      status: isEnd ? `${status} ${ending}` : status,
      state: states[at],
      route: (isEnd && solution) || (soFar.length > 0 ? { heading: "The states so far", stops: soFar } : null),
      sides: [{ expanded: states.slice(0, at + 1), frontier: [] }],
      lists: [],
      share,
    };
  };
}

/**
 * A view with one state of its path on the stage.
 * @param {View} view
 * @param {number} index
 * @returns {View}
 */
function viewOfStop(view, index) {
  const stops = view.route?.stops ?? [];
  const { state, caption, about } = stops[index];
  const place =
    index === 0 ? "The start" : `After move ${caption.replace(/: (.*)/s, " ($1)")} of ${shown(stops.length - 1)}`;
  return { ...view, state, ...(about?.() ?? { status: `${place}: ${named(state)}.`, share: null }) };
}

/** @returns {[(at: number) => View, number]} */
function viewsAndLastStep() {
  if (story.kind === "attempts") return [attemptViews(story), story.attempts.length + 1];
  return story.kind === "path" ? [pathViews(story), story.steps.length] : [localViews(story), story.moments.length - 1];
}

const [viewAt, lastStep] = viewsAndLastStep();
