// Mouse, touch and keys on a pane, as changes of framing. Distances are shares of the pane's size.

/**
 * @typedef {object} Controls
 * @property {(factor: number, about: Place) => void} zoomBy
 * @property {(by: Place, panning: boolean) => void} drag Turns a surface unless `panning`.
 * @property {(at: Place | null) => void} inspect
 * @property {() => boolean} isWhole Whether it is zoomed all the way out.
 * @property {() => void} reset
 * @property {() => void} jumpToWorst
 */

export const PANE_CENTER = { x: 0.5, y: 0.5 };
export const ZOOM_STEP = 2;
const KEY_STEP = 0.08;

/** A wheel that was scrolling the page this recently goes on doing so when a pane slides under it. */
const SCROLLING_MILLISECONDS = 400;
let lastScroll = -Infinity;
addEventListener("scroll", (event) => (lastScroll = event.timeStamp));

/**
 * @param {HTMLElement} stage
 * @param {MouseEvent} event
 * @returns {Place}
 */
function placeOf(stage, event) {
  const box = stage.getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

/**
 * @param {HTMLElement} stage
 * @param {Controls} controls
 */
function followPointers(stage, controls) {
  /** @type {Map<number, Place>} */
  const held = new Map();
  stage.onpointerdown = (event) => {
    if (event.button) return;
    held.set(event.pointerId, placeOf(stage, event));
    stage.setPointerCapture(event.pointerId);
    controls.inspect(placeOf(stage, event));
  };
  stage.onpointermove = (event) => {
    const now = placeOf(stage, event);
    const before = held.get(event.pointerId);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    controls.inspect(now);
    if (!before) return;
    held.set(event.pointerId, now);
    const by = { x: (now.x - before.x) / held.size, y: (now.y - before.y) / held.size };
    controls.drag(by, event.shiftKey || Boolean(other));
    if (!other) return;
    const gap = (/** @type {Place} */ at) => Math.hypot(at.x - other.x, at.y - other.y) || 1;
    controls.zoomBy(gap(now) / gap(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
  };
  stage.onpointerup = stage.onpointercancel = (event) => held.delete(event.pointerId);
  stage.onpointerleave = (event) => event.pointerType === "mouse" && controls.inspect(null);
}

/**
 * @param {HTMLElement} stage
 * @param {Controls} controls
 */
function followWheel(stage, controls) {
  stage.onwheel = (event) => {
    const scrolling = event.timeStamp - lastScroll < SCROLLING_MILLISECONDS || (controls.isWhole() && event.deltaY > 0);
    if (scrolling && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
    controls.zoomBy(2 ** (-pixels / 240), placeOf(stage, event));
  };
}

/**
 * With the keys, the angle is read at the pane's centre.
 * @param {HTMLElement} stage
 * @param {Controls} controls
 */
function followKeys(stage, controls) {
  stage.onkeydown = (event) => {
    const move = (/** @type {number} */ x, /** @type {number} */ y) => () => controls.drag({ x, y }, event.shiftKey);
    const zoomIn = () => controls.zoomBy(ZOOM_STEP, PANE_CENTER);
    const action = {
      ArrowLeft: move(KEY_STEP, 0),
      ArrowRight: move(-KEY_STEP, 0),
      ArrowUp: move(0, KEY_STEP),
      ArrowDown: move(0, -KEY_STEP),
      "+": zoomIn,
      "=": zoomIn,
      "-": () => controls.zoomBy(1 / ZOOM_STEP, PANE_CENTER),
      0: controls.reset,
      w: controls.jumpToWorst,
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    controls.inspect(PANE_CENTER);
    action();
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Controls} controls
 */
export function followGestures(stage, controls) {
  followPointers(stage, controls);
  followWheel(stage, controls);
  followKeys(stage, controls);
  stage.ondblclick = (event) => controls.zoomBy(ZOOM_STEP, placeOf(stage, event));
}
