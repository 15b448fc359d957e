// The colour scale of errors, which is that of the pictures.
import { clamp } from "./view_state.js";
import { element, percent } from "./dom.js";
import { LEAST_CODE, degreesOfCode } from "./load_data.js";
import { combine } from "./vector.js";

const EXCLUDED_COLOR = [150, 150, 150];
const SCALE_TICKS = [0.001, 0.01, 0.1, 1, 10, 180];

/** @type {Ramp} */
const ramp = JSON.parse(document.body.dataset.ramp ?? "");

/** @type {Uint8Array | undefined} */
let codeColors;

/**
 * From 0 to 1.
 * @param {number} degrees
 */
function rampPosition(degrees) {
  return clamp(Math.log(degrees / ramp.least) / Math.log(ramp.most / ramp.least), 0, 1);
}

/** @param {number} degrees */
function rampColor(degrees) {
  const along = rampPosition(degrees) * (ramp.colors.length - 1);
  const lower = Math.min(Math.floor(along), ramp.colors.length - 2);
  return combine(lower + 1 - along, ramp.colors[lower], along - lower, ramp.colors[lower + 1]);
}

/** Red, green and blue for each angle's code. */
export function colorsOfCodes() {
  if (codeColors) return codeColors;
  const colors = Array(LEAST_CODE).fill(EXCLUDED_COLOR);
  while (degreesOfCode(colors.length) <= ramp.most) colors.push(rampColor(degreesOfCode(colors.length)));
  return (codeColors = Uint8Array.from(colors.flat()));
}

/** @param {number | undefined} tolerance */
export function makeScale(tolerance) {
  const label = (/** @type {string} */ className, /** @type {number} */ degrees, /** @type {string} */ text) => {
    const made = element("span", { className }, text);
    made.style.setProperty("--at", percent(rampPosition(degrees)));
    return made;
  };
  const ticks = SCALE_TICKS.map((degrees, index) => label("tick", degrees, `${index ? "" : "≤"}${degrees}°`));
  const bar = element("div", { className: "bar" }, ...ticks);
  bar.style.background = `linear-gradient(to right, ${ramp.colors.map((color) => `rgb(${color})`)})`;
  if (tolerance) bar.append(label("tolerance", tolerance, `tolerance ${Number(tolerance.toPrecision(4))}°`));
  const key = element("span", { className: "key" }, "not measured");
  return element("div", { className: "scale", role: "img", ariaLabel: "The colours of errors" }, bar, key);
}
