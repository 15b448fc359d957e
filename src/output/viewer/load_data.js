// Reads the files that figure/viewer_data.c writes. They are scripts, since a page on file: can read nothing else.
import { element, urlOf } from "./dom.js";
import { smoothNormals } from "./vector.js";

// An angle's code is the top of its float's bits, counted from those of 2 ** -14 degrees.
export const NO_SAMPLE = 0;
export const EXCLUDED_SAMPLE = 1;
export const LEAST_CODE = 2;
const DROPPED_BITS = 15;
const LEAST_BITS = (127 - 14) << (23 - DROPPED_BITS);
const floatValue = new Float32Array(1);
const floatBits = new Int32Array(floatValue.buffer);

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MOST_CACHED = 8;

/** @type {Map<string, Promise<any>>} */
const cachedFiles = new Map();

/** @param {number} code */
export function degreesOfCode(code) {
  floatBits[0] = (code - LEAST_CODE + LEAST_BITS) << DROPPED_BITS;
  return floatValue[0];
}

/** @param {number} degrees */
export function codeOfDegrees(degrees) {
  floatValue[0] = degrees;
  return Math.max((floatBits[0] >> DROPPED_BITS) - LEAST_BITS, 0) + LEAST_CODE;
}

/** @param {number} degrees */
export function describeDegrees(degrees) {
  if (degrees < 0.0001) return "<0.0001°";
  return `${degrees.toFixed(degrees < 0.1 ? 4 : degrees < 1 ? 3 : 2)}°`;
}

/**
 * With no more digits than a code holds.
 * @param {number} code
 */
export function describeCode(code) {
  if (code === EXCLUDED_SAMPLE) return "not measured here";
  const degrees = degreesOfCode(code);
  return degrees < 0.01 ? describeDegrees(degrees) : `${degrees.toPrecision(3)}°`;
}

/**
 * @param {Omit<Angles, "vertices">} grid
 * @param {Place} at
 */
export function codeAt({ width, height, pixels }, { x, y }) {
  const inside = x >= 0 && x < 1 && y >= 0 && y < 1;
  return inside ? (pixels[Math.floor(y * height) * width + Math.floor(x * width)] ?? NO_SAMPLE) : NO_SAMPLE;
}

/**
 * The reverse of figure/number_packing.c.
 * @param {{count: number, stride: number, digits: string}} packed
 */
function unpack({ count, stride, digits }) {
  const worth = new Uint8Array(128);
  [...BASE64].forEach((digit, index) => (worth[digit.charCodeAt(0)] = index));
  let at = 0;
  function next() {
    let number = 0;
    for (let shift = 0; at < digits.length; shift += 5) {
      const digit = worth[digits.charCodeAt(at++)];
      number |= (digit & 31) << shift;
      if (digit < 32) break;
    }
    return number;
  }
  const values = new Int32Array(count);
  for (let index = 0, difference = 0; index < count && at < digits.length; ) {
    const number = next();
    if (number) difference = ((number - 1) >>> 1) ^ -((number - 1) & 1);
    for (const end = index + (number ? 1 : next()); index < end; index++)
      values[index] = difference + (index < stride ? 0 : values[index - stride]);
  }
  return values;
}

/**
 * @template Decoded
 * @param {string} path
 * @param {(data: any) => Decoded} decode
 * @returns {Promise<Decoded>}
 */
function loadFile(path, decode) {
  const loading =
    cachedFiles.get(path) ??
    new Promise((resolve, reject) => {
      const script = element("script", { src: urlOf(path) });
      script.onload = script.onerror = () => {
        const data = Reflect.get(script, "measured");
        script.remove();
        if (data) resolve(data);
        else reject(new Error(`${path} is missing or damaged; keep the report's folder together.`));
      };
      document.head.append(script);
    }).then(decode);
  cachedFiles.delete(path);
  cachedFiles.set(path, loading);
  for (const oldest of [...cachedFiles.keys()].slice(0, -MOST_CACHED)) cachedFiles.delete(oldest);
  return loading;
}

/**
 * @param {string} path
 * @returns {Promise<Angles>}
 */
export function loadAngles(path) {
  return loadFile(path, (data) => ({ ...data, pixels: unpack(data.pixels), vertices: unpack(data.vertices) }));
}

/**
 * @param {string} path
 * @returns {Promise<Surface>}
 */
export function loadSurface(path) {
  return loadFile(path, (data) => {
    // About the centre, so that fp32 serves a scene that is far from the origin.
    const positions = Float32Array.from(unpack(data.positions), (steps) => steps * data.step);
    const triangles = unpack(data.triangles);
    let radius = data.step;
    for (let i = 0; i < positions.length; i += 3)
      radius = Math.max(radius, Math.hypot(positions[i], positions[i + 1], positions[i + 2]));
    return { ...data, positions, triangles, radius, normals: smoothNormals(positions, triangles) };
  });
}
