"use strict";
// Works out what the page shows at each step of a backtracking search.

/**
 * @typedef {[variable: number, left: string]} Narrowing
 * @typedef {[depth: number, variable: number, value: string, label: string, result: string, narrowed: Narrowing[]]} Attempt
 *   `depth` variables were assigned before it. `result` ends the sentence that tells of it.
 * @typedef {object} AttemptStory
 *   The page's `states` are empty, or else what `show` makes of the start and of each attempt.
 * @property {"attempts"} kind
 * @property {string[]} variables
 * @property {string[]} domains Those before the first attempt.
 * @property {Attempt[]} attempts
 * @property {boolean} isCut
 */

/**
 * After the last attempt comes one more step, with the result.
 * @param {AttemptStory} story
 * @returns {(at: number) => View}
 */
function attemptViews({ variables, domains, attempts, isCut }) {
  /** The latest attempt at each depth. @type {number[]} */
  const latest = [];
  const parents = attempts.map(([depth], at) => {
    latest[depth] = at;
    return latest[depth - 1] ?? -1;
  });

  return (at) => {
    const isEnd = at > attempts.length;
    const current = Math.min(at, attempts.length) - 1;
    /** @type {Attempt[]} */
    const path = [];
    for (let attempt = current; attempt >= 0; attempt = parents[attempt]) path.push(attempts[attempt]);
    path.reverse();

    const cells = [...domains];
    for (const [, variable, value, , , narrowed] of path) {
      for (const [other, left] of narrowed) cells[other] = left;
      cells[variable] = `${value} (assigned)`;
    }
    const last = isEnd ? undefined : path.at(-1);
    const changed = new Set(last ? [last[1], ...last[5].map(([variable]) => variable)] : []);
    let status = isEnd ? ending : "Before the first step.";
    if (last) {
      const back = last[0] < (attempts[current - 1]?.[0] ?? 0) ? "backtracks, and " : "";
      status = `Step ${shown(at)} of ${shown(attempts.length)}: ${back}tries ${last[3]}, ${last[4]}.`;
    }
    const heading = isEnd ? `Domains after the last step${isCut ? " in the trace" : ""}` : "Domains";
    /** @type {(variable: number) => Row} */
    const row = (variable) => ({ cells: [variables[variable], cells[variable]], isNew: changed.has(variable) });
    /** @type {State} */
    const assignment = [path.map((attempt) => attempt[3]).join("\n") || "Nothing is assigned.", []];
    return {
      status,
      state: (isEnd && solution?.stops[0].state) || (states[current + 1] ?? assignment),
      route: null,
      sides: [],
      lists: [{ heading, header: ["variable", "values"], length: variables.length, row }],
      share: null,
    };
  };
}
