// One side of the viewer: its menu, its picture or surface, its marks, and the angle under the pointer.
import { SOLID_VIEW, WHOLE_FRAMING } from "./view_state.js";
import { element, percent, urlOf } from "./dom.js";
import { NO_SAMPLE, codeAt, describeCode, describeDegrees, loadAngles, loadSurface } from "./load_data.js";
import { paintSolid } from "./surface_view.js";

/** The surface is drawn by script, which has to keep up with a drag. */
const MOST_CANVAS_SIDE = 720;

/**
 * @param {HTMLElement} mark
 * @param {Place | null | undefined} at
 */
function putMark(mark, at) {
  mark.hidden = !at;
  if (at) Object.assign(mark.style, { left: percent(at.x), top: percent(at.y) });
}

/** @param {Variant} variant */
function menuEntry({ name, status, max }) {
  const facts = [status === "pass" ? "" : status, max === undefined ? "" : `max ${describeDegrees(max)}`];
  return element("option", { value: name }, [name, ...facts].filter(Boolean).join(" · "));
}

export class Pane {
  /**
   * @param {string} side
   * @param {Variant[]} variants
   * @param {(name: string) => void} onChoose
   */
  constructor(side, variants, onChoose) {
    const ariaLabel = `Variant on the ${side}`;
    this.menu = element("select", { ariaLabel, autocomplete: "off" }, ...variants.map(menuEntry));
    this.menu.hidden = variants.length < 2;
    this.menu.onchange = () => onChoose(this.menu.value);
    this.image = element("img", { draggable: false, onload: () => this.fitToImage() });
    this.canvas = element("canvas");
    this.ring = element("span", { className: "ring" });
    this.cross = element("span", { className: "cross", hidden: true });
    this.stage = element("div", { tabIndex: 0, role: "application" }, this.image, this.canvas, this.ring, this.cross);
    this.angle = element("output", { ariaLive: "off" });
    this.link = element("a", { title: "Open this picture by itself" });
    const readout = element("p", {}, this.angle, this.link);
    this.parts = Object.entries({ menu: this.menu, stage: this.stage, readout }).map(([name, part]) =>
      Object.assign(part, { className: `${name} ${side}` }),
    );
    /** @type {{variant?: Variant, view: string, framing: Framing, target?: Variant}} */
    this.shown = { view: "", framing: WHOLE_FRAMING };
    /** @type {{angles?: Angles, surface?: Surface, painted?: Omit<Angles, "vertices">, problem?: string}} */
    this.data = {};
    /** @type {Place | null} */
    this.inspected = null;
    this.frame = 0;
  }

  /**
   * @param {Variant} variant
   * @param {string} view
   * @param {Framing} framing
   * @param {Variant} target Whose worst point the surface is aimed at.
   */
  show(variant, view, framing, target) {
    const changed = variant !== this.shown.variant || view !== this.shown.view;
    this.shown = { variant, view, framing, target };
    if (changed) this.load(variant, view);
    if (view === SOLID_VIEW) this.requestPaint();
    else this.placeImage(variant);
    this.inspect(this.inspected);
  }

  /**
   * @param {Variant} variant
   * @param {string} view
   */
  async load(variant, view) {
    const { angles, surface, [view]: path } = variant.pictures;
    const data = (this.data = /** @type {Pane["data"]} */ ({}));
    this.menu.value = variant.name;
    this.stage.ariaLabel = this.image.alt = `${variant.name}, ${view}`;
    this.image.hidden = this.link.hidden = !path;
    this.canvas.hidden = this.ring.hidden = true;
    this.link.textContent = `Open ${view}`;
    if (path) this.image.src = this.link.href = urlOf(path);
    if (view === SOLID_VIEW) this.stage.style.setProperty("--aspect", "1");
    try {
      if (angles) data.angles = await loadAngles(angles);
      if (surface && view === SOLID_VIEW) data.surface = await loadSurface(surface);
    } catch (problem) {
      data.problem = problem instanceof Error ? problem.message : `${problem}`;
    }
    this.requestPaint();
    this.inspect(this.inspected);
  }

  fitToImage() {
    const { naturalWidth, naturalHeight } = this.image;
    if (!this.image.hidden) this.stage.style.setProperty("--aspect", `${naturalWidth / naturalHeight}`);
  }

  /** @param {Variant} variant */
  placeImage({ mark }) {
    const { x, y, zoom } = this.shown.framing;
    const inPane = (/** @type {Place} */ at) => ({ x: 0.5 + (at.x - x) * zoom, y: 0.5 + (at.y - y) * zoom });
    const corner = inPane({ x: 0, y: 0 });
    Object.assign(this.image.style, { left: percent(corner.x), top: percent(corner.y), width: percent(zoom) });
    putMark(this.ring, mark && inPane(mark));
    this.ring.classList.toggle("behind", Boolean(mark?.hidden));
  }

  requestPaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paint();
    });
  }

  paint() {
    const { angles, surface } = this.data;
    const { variant, framing, target } = this.shown;
    if (!angles || !surface) return;
    const side = Math.min(Math.round(this.stage.clientWidth * devicePixelRatio), MOST_CANVAS_SIDE) || 1;
    const aim = framing.aimed ? target?.worst : undefined;
    const shot = { side, framing, aim, mark: variant?.worst?.position };
    const { picture, codes, mark } = paintSolid(surface, angles, shot);
    Object.assign(this.canvas, { width: side, height: side, hidden: false });
    this.canvas.getContext("2d")?.putImageData(picture, 0, 0);
    this.data.painted = { width: side, height: side, pixels: codes };
    putMark(this.ring, variant?.mark && mark);
    this.ring.classList.toggle("behind", Boolean(mark?.hidden));
    this.inspect(this.inspected);
  }

  /** @param {Place} at In the pane. */
  codeUnder(at) {
    const { x, y, zoom } = this.shown.framing;
    if (this.shown.view === SOLID_VIEW) return this.data.painted ? codeAt(this.data.painted, at) : NO_SAMPLE;
    const inPicture = { x: x + (at.x - 0.5) / zoom, y: y + (at.y - 0.5) / zoom };
    return this.data.angles ? codeAt(this.data.angles, inPicture) : NO_SAMPLE;
  }

  /** What the readout says when the pointer is not on the surface. */
  restingText() {
    const { variant, view } = this.shown;
    if (!variant?.pictures[view === SOLID_VIEW ? "surface" : view]) return `This variant has no ${view} view.`;
    if (variant.max === undefined || !variant.mark) return "";
    const behind = variant.mark.hidden && view !== SOLID_VIEW;
    return `◯ worst: ${describeDegrees(variant.max)}${behind ? ", not seen from here" : ""}`;
  }

  /** @param {Place | null} at In the pane. */
  inspect(at) {
    this.inspected = at;
    putMark(this.cross, at);
    const code = at ? this.codeUnder(at) : NO_SAMPLE;
    this.angle.className = code === NO_SAMPLE ? "" : "live";
    this.angle.value = this.data.problem ?? (code === NO_SAMPLE ? this.restingText() : describeCode(code));
  }
}
