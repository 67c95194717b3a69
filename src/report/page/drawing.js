"use strict";
// Puts a view on the page. A user's words reach it only as `textContent`.

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} text
 */
const element = (tag, text = "") => Object.assign(document.createElement(tag), { textContent: text });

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
 * Scrolls a picture that is wider than the page sideways, if a mark in it is out of sight.
 * @param {Element} mark
 */
function keepInSight(mark) {
  const frame = mark.closest(".picture");
  if (frame === null || frame.scrollWidth <= frame.clientWidth) return;
  const [{ left, right }, { x, width }] = [mark, frame].map((it) => it.getBoundingClientRect());
  if (left < x + 20 || right > x + width - 20) frame.scrollLeft += left - x - width / 2;
}

/** The expanded states and the frontier, of the forward side and of the backward one. */
const SIDE_COLORS = [
  ["#b5dbf3", "#fbd988"],
  ["#bfe6d2", "#efb9d8"],
];

/**
 * @param {MapStage} stage
 * @param {View} view
 */
function drawMap({ radius, tiled, pen }, view) {
  /** @type {(states: State[], color: string) => SVGPathElement} */
  const dots = (states, color) =>
    stroke(states.map((s) => `M${s[1]}h0`).join(""), color, 2 * radius, tiled ? "square" : "round");
  // A local search may jump, so its states make no line until they are a solution.
  const line = story.kind === "path" || view.route === solution ? (view.route?.stops ?? []).map((it) => it.state) : [];
  const path = stroke(line.length > 1 ? `M${line.map((state) => state[1]).join(" ")}` : "", "#0072b2", pen);
  const marks = [
    ...view.sides.map((side, n) => dots(side.expanded, SIDE_COLORS[n][0])),
    ...view.sides.map((side, n) => dots(side.frontier, SIDE_COLORS[n][1])),
  ];
  byId("marks").replaceChildren(...(tiled ? [...marks, path] : [path, dots(line, "#fff"), ...marks]));
  const [x, y] = view.state?.[1] ?? [0, 0];
  const r = Math.max(radius, 4);
  if (view.meeting !== undefined) {
    const [[left, top], reach] = [view.meeting[1], 1.7 * r];
    const diamond = `M${left - reach} ${top}l${reach} ${-reach} ${reach} ${reach} ${-reach} ${reach}z`;
    byId("marks").append(Object.assign(stroke(diamond, "#1f2933", 2), { id: "meeting" }));
  }
  byId("pointer").replaceChildren(
    stroke(`M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`, "#0072b2", 3),
  );
  keepInSight(byId("pointer"));
}

/**
 * Queens that are attacked are red, with a line to each attacker.
 * @param {BoardStage} stage
 * @param {number[]} cells
 */
function drawPieces({ kind, cols, cell: side, rim }, cells) {
  /** @type {NodeListOf<SVGElement>} */
  const pieces = document.querySelectorAll(".piece");
  /** @param {number} piece */
  const corner = (piece) => [cells[piece] % cols, Math.floor(cells[piece] / cols)].map((n) => rim + n * side);
  /** @type {Map<string, number>} */
  const lastOn = new Map();
  /** @type {number[][]} */
  const attacks = [];
  cells.forEach((cell, piece) => {
    const [x, y] = corner(piece);
    pieces[piece].style.transform = `translate(${x}px, ${y}px)`;
    for (const slope of kind === "queens" ? [-1, 0, 1] : []) {
      const line = `${slope} ${Math.floor(cell / cols) + slope * piece}`;
      const earlier = lastOn.get(line);
      if (earlier !== undefined) attacks.push([earlier, piece]);
      lastOn.set(line, piece);
    }
  });
  const attacked = new Set(attacks.flat());
  pieces.forEach((piece, index) => piece.classList.toggle("attacked", attacked.has(index)));
  const outline = attacks.map((pair) => `M${pair.map((piece) => corner(piece).map((c) => c + side / 2)).join(" ")}`);
  byId("marks").replaceChildren(stroke(outline.join(""), "#e69f00", Math.max(side / 20, 0.3)));
}

/**
 * Draws a view's state, and what describes it: the status line and the cursor on the charts.
 * @param {View} view
 */
function drawState(view) {
  if (stage.kind === "map") drawMap(stage, view);
  else if (stage.kind === "words")
    byId("words").textContent = view.state?.[0] ?? "The states are too large to be kept.";
  else drawPieces(stage, view.state?.[1] ?? []);
  byId("status").textContent = view.status;
  for (const cursor of document.querySelectorAll(".cursor")) {
    cursor.setAttribute("visibility", view.share === null ? "hidden" : "visible");
    if (view.share === null) continue;
    const [left, right] = ["data-left", "data-right"].map((name) => Number(cursor.getAttribute(name)));
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${left + view.share * (right - left)}`);
    keepInSight(cursor);
  }
}

/**
 * Fills `parent` with the first `most` of some items, or the last. If there are more, it gives a button that adds them.
 * @param {HTMLElement} parent
 * @param {number} length
 * @param {number} most
 * @param {(index: number) => HTMLElement} item
 */
function fill(parent, length, most, item, isFromEnd = false) {
  let count = 0;
  const button = element("button");
  /** @param {number} end */
  const extend = (end) => {
    for (; count < Math.min(end, length); count++) {
      if (isFromEnd) parent.prepend(item(length - 1 - count));
      else parent.append(item(count));
    }
    const rest = length - count;
    button.textContent = `Show ${rest > 10 * count ? "more of " : ""}the ${isFromEnd ? "earlier" : "other"} ${shown(rest)}`;
    button.hidden = rest === 0;
  };
  extend(most);
  button.onclick = () => extend(11 * count);
  return button;
}

/**
 * @param {List} list
 * @param {number} index
 * @param {number} most
 */
function listSection({ heading, header, length, row }, index, most) {
  const [section, frame, table] = ["div", "div", "table"].map((tag) => element(tag));
  table.id = index === 0 ? "list" : "second-list";
  frame.className = "rows";
  /** @type {(tag: string, row: Row) => HTMLElement} */
  const line = (tag, { cells, isNew }) => {
    const line = element("tr");
    line.classList.toggle("new", isNew);
    line.append(...cells.map((text) => element(tag, text)));
    return line;
  };
  if (length > 0) table.append(line("th", { cells: header, isNew: false }));
  frame.append(
    table,
    fill(table, length, most, (index) => line("td", row(index))),
  );
  section.append(element("h2", heading), frame);
  return section;
}

/**
 * A board of tiles is written row above row.
 * @param {State} state
 */
function textOf([label, cells]) {
  if (stage.kind !== "tiles") return label;
  const width = `${cells.length}`.length;
  const tile = (/** @type {number} */ cell) => `${cells.indexOf(cell) + 1 || "x"}`.padStart(width);
  const end = (/** @type {number} */ cell) => ((cell + 1) % stage.cols === 0 ? "\n" : " ");
  return Array.from({ length: cells.length + 1 }, (_, cell) => tile(cell) + end(cell)).join("");
}

/**
 * @param {View} view
 * @param {number} most The most rows of a list, or states of a path, to make before the reader asks for more.
 * @param {(stop: number) => void} choose Called when a state of the path is pressed.
 */
function draw(view, most, choose) {
  drawState(view);
  byId("lists").replaceChildren(...view.lists.map((list, index) => listSection(list, index, most)));
  const { heading, stops } = view.route ?? { heading: "", stops: [] };
  byId("route").hidden = stops.length === 0;
  byId("route-heading").textContent = heading;
  byId("replay").hidden = view.route !== solution || stops.length < 2;
  byId("path").replaceChildren();
  /** @param {number} index */
  const card = (index) => {
    const [item, button] = [element("li"), element("button")];
    button.append(element("span", textOf(stops[index].state)), element("small", stops[index].caption));
    button.onclick = () => choose(index);
    item.dataset.stop = `${index}`;
    item.append(button);
    return item;
  };
  // A solution is read from its start. Of a path that is still growing, the latest states matter.
  const isGrowing = view.route !== solution;
  const more = fill(byId("path"), stops.length, most, card, isGrowing);
  byId("earlier").replaceChildren(...(isGrowing ? [more] : []));
  byId("more").replaceChildren(...(isGrowing ? [] : [more]));
  byId("cards").scrollTop = isGrowing ? byId("cards").scrollHeight : 0;
}
