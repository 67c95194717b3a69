"use strict";
// The buttons and keys that step through the trace.

/** A long list would slow each step, so only its start is made unasked. */
const ROWS_AT_REST = 300;
const ROWS_IN_PLAY = 40;

let step = 0;
let view = viewAt(0);
/** The request for the next frame, while the search or its solution plays. @type {number | null} */
let playing = null;

/** It names the trace, so that a new one at the same address starts from its beginning. */
const memoryKey = `heurpad ${location.pathname} ${document.title} ${byId("data").textContent?.length}`;

/**
 * Uses the memory that a tab keeps through a reload. A page in a sandboxed frame has none.
 * @template T
 * @param {(memory: Storage) => T} use
 */
function withMemory(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/**
 * @param {number} to
 * @param {number} most
 */
function show(to, most = ROWS_AT_REST) {
  step = Math.max(0, Math.min(lastStep, to));
  byId("scrub").value = `${step}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = `${step === 0}`;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = `${step === lastStep}`;
  view = viewAt(step);
  draw(view, most, (stop) => {
    setPlaying(null);
    showStop(stop);
    byId("stage").scrollIntoView({ block: "nearest" });
  });
  withMemory((memory) => memory.setItem(memoryKey, `${step}`));
}

/**
 * Puts a state of the path on the stage.
 * @param {number} stop
 */
function showStop(stop) {
  drawState(viewOfStop(view, stop));
  byId("path").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("path").querySelector(`[data-stop="${stop}"]`)?.setAttribute("aria-current", "step");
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

/**
 * Calls `advance` with the steps that are due, until it says that none are left.
 * @param {() => number} speed Steps in a second.
 * @param {(steps: number) => boolean} advance
 */
function animate(speed, advance) {
  let [before, owed] = [performance.now(), 0];
  const frame = () => {
    const now = performance.now();
    [before, owed] = [now, (owed % 1) + (Math.min(now - before, 250) / 1000) * speed()];
    setPlaying(owed < 1 || advance(Math.floor(owed)) ? requestAnimationFrame(frame) : null);
  };
  frame();
}

function playOrPause() {
  if (playing !== null) return jump(step);
  if (step === lastStep) show(0);
  animate(
    () => Number(byId("speed").value),
    (steps) => {
      show(step + steps, step + steps < lastStep ? ROWS_IN_PLAY : ROWS_AT_REST);
      return step < lastStep;
    },
  );
}

/** Goes along the solution, in at most twenty seconds. */
function replay() {
  const last = (view.route?.stops.length ?? 1) - 1;
  let stop = 0;
  showStop(stop);
  byId("stage").scrollIntoView({ block: "nearest" });
  animate(
    () => Math.max(3, last / 20),
    (steps) => {
      stop = Math.min(last, stop + steps);
      showStop(stop);
      return stop < last;
    },
  );
}

byId("first").onclick = () => jump(0);
byId("back").onclick = () => jump(step - 1);
byId("play").onclick = playOrPause;
byId("next").onclick = () => jump(step + 1);
byId("last").onclick = () => jump(lastStep);
byId("replay").onclick = replay;
byId("scrub").oninput = () => jump(Number(byId("scrub").value));
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, number>} */
  const targets = { ArrowLeft: step - stride, ArrowRight: step + stride, Home: 0, End: lastStep };
  // Space presses a button that has the focus, and opens the list of speeds.
  const takesSpace = event.target instanceof HTMLButtonElement || event.target === byId("speed");
  if (event.key === " " && !takesSpace) playOrPause();
  else if (event.key in targets) jump(targets[event.key]);
  else return;
  event.preventDefault();
};

byId("scrub").max = `${lastStep}`;
byId("speed").value = lastStep > 5000 ? "1000" : lastStep > 500 ? "100" : lastStep > 60 ? "10" : "3";
byId("legend").hidden = stage.kind !== "map" || story.kind !== "path";
byId("on-paths").hidden = story.kind === "attempts";
byId("backward").hidden = view.sides.length < 2;
document.body.className = stage.kind === "words" && stage.isVerbatim ? "verbatim" : stage.kind;
show(Number(withMemory((memory) => memory.getItem(memoryKey))));
