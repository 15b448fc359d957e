// Two panes under one framing, with their toolbar.
import { SOLID_VIEW, WHOLE_FRAMING, choiceFrom, keepInRange, settingsFrom } from "./view_state.js";
import { button, element, findAll } from "./dom.js";
import { PANE_CENTER, ZOOM_STEP, followGestures } from "./gestures.js";
import { Pane } from "./pane.js";
import { gravityOf, sharePose, viewsOf } from "./view_state.js";
import { makeScale } from "./ramp.js";
import { amendRoute } from "./route.js";

const WORST_ZOOM = 4;
const DEGREES_ACROSS_PANE = 200;
const PICTURE_HINT = "Drag or use the arrows to move; scroll, pinch or press + and − to zoom.";
const SOLID_HINT = "Drag or use the arrows to turn, and with Shift to move; scroll, pinch or press + and − to zoom.";

export class Viewer {
  /**
   * @param {Element} pictures A result's list of them, above which the viewer goes.
   * @param {string} name The result's.
   * @param {() => void} onChange Called once the address holds a new choice.
   */
  constructor(pictures, name, onChange) {
    this.name = name;
    this.onChange = onChange;
    /** @type {Variant[]} */
    this.variants = findAll("[data-variant]", pictures).map((each) => JSON.parse(each.dataset.variant ?? ""));
    this.choice = choiceFrom(new URLSearchParams(), this.variants);
    this.left = this.makePane("left");
    this.right = this.makePane("right");
    this.views = viewsOf(this.variants).map((view) => button(view, () => this.changeView(view)));
    this.wipe = button("Wipe", () => this.change({ wipe: this.choice.wipe === null ? 50 : null }));
    this.worst = button("Worst point", () => this.jumpToWorst(), "Go to the worst point (w)");
    this.divider = element("input", { type: "range", className: "divider", ariaLabel: "Divider", autocomplete: "off" });
    this.divider.oninput = () => this.change({ wipe: this.divider.valueAsNumber });
    this.panes = element("div", { className: "panes" }, ...this.left.parts, ...this.right.parts, this.divider);
    this.scale = element("div");
    this.hint = element("p", { className: "legend" });
    this.root = element("div", { className: "viewer" }, this.makeToolbar(), this.panes, this.scale, this.hint);
    if (this.views.length) pictures.prepend(this.root);
  }

  makeToolbar() {
    const group = (/** @type {string} */ ariaLabel, /** @type {HTMLElement[]} */ ...buttons) =>
      element("div", { role: "group", ariaLabel }, ...buttons);
    const out = button("−", () => this.zoomBy(1 / ZOOM_STEP, PANE_CENTER), "Zoom out (-)");
    const closer = button("+", () => this.zoomBy(ZOOM_STEP, PANE_CENTER), "Zoom in (+)");
    const whole = button("Fit", () => this.change(WHOLE_FRAMING), "Show all of it (0)");
    const parts = [group("View", ...this.views), group("Zoom", out, closer, whole), this.worst, this.wipe];
    return element("div", { className: "toolbar" }, ...parts);
  }

  /** @param {"left" | "right"} side */
  makePane(side) {
    const pane = new Pane(side, this.variants, (name) => this.change({ [side]: name }));
    followGestures(pane.stage, {
      zoomBy: (factor, about) => this.zoomBy(factor, about),
      drag: (by, panning) => this.drag(by, panning),
      inspect: (at) => [this.left, this.right].forEach((each) => each.inspect(at)),
      isWhole: () => this.choice.zoom === 1,
      reset: () => this.change(WHOLE_FRAMING),
      jumpToWorst: () => this.jumpToWorst(),
    });
    return pane;
  }

  /** Scrolls to the pictures, unless they are on the screen already. */
  reveal() {
    const { top, bottom } = this.panes.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) this.root.scrollIntoView();
  }

  remove() {
    this.root.remove();
  }

  /** @param {URLSearchParams} settings */
  show(settings) {
    this.choice = choiceFrom(settings, this.variants);
    this.draw();
  }

  /** @param {Partial<Choice>} changes */
  change(changes) {
    this.choice = keepInRange({ ...this.choice, ...changes });
    amendRoute(settingsFrom(this.choice), this.name);
    this.onChange();
    this.draw();
  }

  /**
   * Pictures keep their framing from view to view, but it means nothing to the surface.
   * @param {string} view
   */
  changeView(view) {
    const alike = (view === SOLID_VIEW) === (this.choice.view === SOLID_VIEW);
    this.change({ ...(alike ? {} : WHOLE_FRAMING), view });
  }

  /**
   * @param {number} factor
   * @param {Place} about What is there in the pane stays there.
   */
  zoomBy(factor, about) {
    const { x, y, zoom: before } = this.choice;
    const { zoom } = keepInRange({ ...this.choice, zoom: before * factor });
    const shift = 1 / before - 1 / zoom;
    this.change({ zoom, x: x + (about.x - 0.5) * shift, y: y + (about.y - 0.5) * shift });
  }

  /**
   * @param {Place} by
   * @param {boolean} panning
   */
  drag(by, panning) {
    const { x, y, zoom, yaw, pitch, view } = this.choice;
    if (view !== SOLID_VIEW || panning) this.change({ x: x - by.x / zoom, y: y - by.y / zoom });
    else this.change({ yaw: yaw + by.x * DEGREES_ACROSS_PANE, pitch: pitch + by.y * DEGREES_ACROSS_PANE });
  }

  /** @param {"left" | "right"} side */
  variantOn(side) {
    return /** @type {Variant} */ (this.variants.find(({ name }) => name === this.choice[side]));
  }

  /** Of the two on show, the one that fails, or else has the greater error. */
  worseVariant() {
    const [left, right] = [this.variantOn("left"), this.variantOn("right")];
    return gravityOf(left) > gravityOf(right) ? left : right;
  }

  jumpToWorst() {
    const { mark, pictures } = this.worseVariant();
    if (pictures.surface && (this.choice.view === SOLID_VIEW || mark?.hidden))
      this.change({ ...WHOLE_FRAMING, view: SOLID_VIEW, aimed: true });
    else if (mark) this.change({ zoom: Math.max(this.choice.zoom, WORST_ZOOM), x: mark.x, y: mark.y });
  }

  draw() {
    const { choice } = this;
    const [left, right, worse] = [this.variantOn("left"), this.variantOn("right"), this.worseVariant()];
    const solid = choice.view === SOLID_VIEW;
    // A variant that stands beside itself has its first view on the left, to compare the others with.
    const leftView = left !== right || solid ? choice.view : (viewsOf(this.variants)[0] ?? "");
    const single = this.variants.length === 1 && leftView === choice.view;
    this.wipe.disabled = single || !sharePose(left, right);
    this.wipe.title = this.wipe.disabled ? "This needs two pictures of one pose" : "Lay one over the other";
    const wiped = choice.wipe !== null && !this.wipe.disabled;
    this.wipe.ariaPressed = `${wiped}`;
    this.worst.disabled = !worse.mark;
    for (const each of this.views) each.ariaPressed = `${each.textContent === choice.view}`;
    this.divider.value = `${choice.wipe ?? 50}`;
    this.panes.style.setProperty("--divider", `${this.divider.value}%`);
    this.panes.className = `panes ${single ? "single" : wiped ? "wiped" : "pair"} ${choice.zoom > 1 ? "zoomed" : ""}`;
    if (!single) this.left.show(left, leftView, choice, sharePose(left, worse) ? worse : left);
    this.right.show(right, choice.view, choice, sharePose(right, worse) ? worse : right);
    const scaled = solid || [leftView, choice.view].includes("error");
    const tolerance = left.tolerance === right.tolerance ? right.tolerance : undefined;
    this.scale.replaceChildren(scaled ? makeScale(tolerance) : "");
    this.hint.textContent = solid ? SOLID_HINT : PICTURE_HINT;
  }
}
