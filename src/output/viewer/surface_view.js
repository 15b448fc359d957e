// One frame of the 3D view: the measured surface in parallel projection, coloured by error.
import { EXCLUDED_SAMPLE, NO_SAMPLE, codeOfDegrees, degreesOfCode } from "./load_data.js";
import { projectorFor } from "./projector.js";
import { colorsOfCodes } from "./ramp.js";
import { rasterize } from "./raster.js";
import { combine, cross, dot, normalize } from "./vector.js";

/** The share of the pane that the surface's bounding sphere fills. */
const FILLED_SHARE = 0.96;

/** A point counts as hidden this many radii behind what is drawn: fewer as it is zoomed, down to the least. */
const HIDDEN_DEPTH = 0.02;
const LEAST_DEPTH = 0.001;

/** The darkest that lighting makes a colour: enough to show shape, and little enough to leave the scale readable. */
const LEAST_LIGHT = 0.6;

/** @typedef {{side: number, framing: Framing, aim: Variant["worst"], mark: Vector | undefined}} Shot */

/**
 * Right, up and back: the camera's, or facing the point aimed at; then turned.
 * @param {Surface} surface
 * @param {Shot} shot
 */
function turnAxes({ axes }, { framing, aim }) {
  let [right, up, back] = axes;
  if (aim) {
    back = normalize(aim.want);
    right = normalize(cross(Math.abs(dot(up, back)) < 0.95 ? up : axes[2], back));
    up = cross(back, right);
  }
  const turn = (/** @type {Vector} */ from, /** @type {Vector} */ to, /** @type {number} */ degrees) => {
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    return [combine(cos, from, sin, to), combine(-sin, from, cos, to)];
  };
  [right, back] = turn(right, back, framing.yaw);
  [back, up] = turn(back, up, framing.pitch);
  return [right, up, back];
}

/**
 * Points about the surface's centre, as x and y in pixels and a depth in radii behind the pivot.
 * @param {ArrayLike<number>} positions
 * @param {Surface} surface
 * @param {Shot} shot
 */
function toScreen(positions, surface, shot) {
  const { side, framing, aim } = shot;
  const [right, up, back] = turnAxes(surface, shot);
  const pivot = aim ? combine(1, aim.position, -1, surface.center) : [0, 0, 0];
  const scale = (FILLED_SHARE * side * framing.zoom) / (2 * surface.radius);
  const origin = [framing.x, framing.y].map((middle) => side * (0.5 + (0.5 - middle) * framing.zoom));
  const points = new Float32Array(positions.length);
  const offset = new Float64Array(3);
  for (let i = 0; i < positions.length; i += 3) {
    for (let k = 0; k < 3; k++) offset[k] = positions[i + k] - pivot[k];
    points[i] = origin[0] + scale * dot(right, offset);
    points[i + 1] = origin[1] - scale * dot(up, offset);
    points[i + 2] = -dot(back, offset) / surface.radius;
  }
  return points;
}

/**
 * Each pixel's angle: between those of its triangle's vertices, or else from the picture that was measured.
 * @param {Surface} surface
 * @param {Angles} angles
 * @param {import("./raster.js").Coverage} coverage
 */
function findCodes(surface, angles, { first, second, third }) {
  const { triangles, positions } = surface;
  const { vertices } = angles;
  const projector = vertices.includes(NO_SAMPLE) ? projectorFor(surface, angles) : undefined;
  const codes = new Int32Array(first.length);
  for (let pixel = 0; pixel < first.length; pixel++) {
    if (first[pixel] < 0) continue;
    const a = triangles[first[pixel]];
    const b = triangles[first[pixel] + 1];
    const c = triangles[first[pixel] + 2];
    const u = second[pixel];
    const v = third[pixel];
    const t = 1 - u - v;
    const least = Math.min(vertices[a], vertices[b], vertices[c]);
    if (projector && least === NO_SAMPLE) {
      const x = t * positions[3 * a] + u * positions[3 * b] + v * positions[3 * c];
      const y = t * positions[3 * a + 1] + u * positions[3 * b + 1] + v * positions[3 * c + 1];
      const z = t * positions[3 * a + 2] + u * positions[3 * b + 2] + v * positions[3 * c + 2];
      codes[pixel] = projector(x, y, z, first[pixel]);
    } else if (least === EXCLUDED_SAMPLE) codes[pixel] = vertices[t > u && t > v ? a : u > v ? b : c];
    else {
      const atFirst = degreesOfCode(vertices[a]);
      const degrees = atFirst + u * (degreesOfCode(vertices[b]) - atFirst) + v * (degreesOfCode(vertices[c]) - atFirst);
      codes[pixel] = codeOfDegrees(Math.min(degrees, 180));
    }
  }
  return codes;
}

/**
 * @param {Int32Array} codes
 * @param {Surface} surface
 * @param {Shot} shot
 * @param {import("./raster.js").Coverage} coverage
 */
function shade(codes, surface, shot, { first, second, third }) {
  const { normals, triangles } = surface;
  const [right, up, back] = turnAxes(surface, shot);
  const lamp = normalize(combine(1, back, 0.4, combine(1, up, -1, right)));
  const lights = new Float32Array(normals.length / 3);
  for (let i = 0; i < normals.length; i += 3) {
    const facing = Math.abs(lamp[0] * normals[i] + lamp[1] * normals[i + 1] + lamp[2] * normals[i + 2]);
    lights[i / 3] = LEAST_LIGHT + (1 - LEAST_LIGHT) * facing;
  }
  const colors = colorsOfCodes();
  const picture = new ImageData(shot.side, shot.side);
  const { data } = picture;
  for (let pixel = 0; pixel < codes.length; pixel++) {
    if (first[pixel] < 0) continue;
    const light =
      (1 - second[pixel] - third[pixel]) * lights[triangles[first[pixel]]] +
      second[pixel] * lights[triangles[first[pixel] + 1]] +
      third[pixel] * lights[triangles[first[pixel] + 2]];
    for (let k = 0; k < 3; k++) data[4 * pixel + k] = light * colors[3 * codes[pixel] + k];
    data[4 * pixel + 3] = 255;
  }
  return picture;
}

/**
 * Whatever hides the point that is aimed at is cut away.
 * @param {Surface} surface
 * @param {Angles} angles
 * @param {Shot} shot
 */
export function paintSolid(surface, angles, shot) {
  const { side, aim } = shot;
  const slack = Math.max(HIDDEN_DEPTH / shot.framing.zoom, LEAST_DEPTH);
  const points = toScreen(surface.positions, surface, shot);
  let coverage = rasterize(points, surface.triangles, side, side);
  const locate = (/** @type {Vector} */ position) => {
    const [x, y, depth] = toScreen(combine(1, position, -1, surface.center), surface, shot);
    const inside = Math.min(x, y) >= 0 && Math.max(x, y) < side;
    const hidden = inside && depth > coverage.depth[Math.floor(y) * side + Math.floor(x)] + slack;
    return { x: x / side, y: y / side, hidden };
  };
  const unturned = !shot.framing.yaw && !shot.framing.pitch;
  if (aim && unturned && locate(aim.position).hidden)
    coverage = rasterize(points, surface.triangles, side, side, -slack);
  const codes = findCodes(surface, angles, coverage);
  return { picture: shade(codes, surface, shot, coverage), codes, mark: shot.mark && locate(shot.mark) };
}
