// Lays the angles that were measured at pixels back onto the surface, where the camera saw it.
import { EXCLUDED_SAMPLE, NO_SAMPLE } from "./load_data.js";
import { rasterize } from "./raster.js";

/** A point may lie this share of the surface's radius behind what its pixel shows, and still count as seen. */
const SEEN_DEPTH = 0.03;

/** @typedef {(x: number, y: number, z: number, triangle: number) => number} Projector */

/** @type {WeakMap<Angles, Projector>} */
const projectors = new WeakMap();

/**
 * @param {Surface} surface
 * @param {Angles} angles
 * @returns {Projector}
 */
function makeProjector({ positions, triangles, toClip, axes, radius }, { width, height, pixels }) {
  const [rowX, rowY, rowZ, rowW] = toClip;
  const back = axes[2];
  const projected = new Float32Array(3);
  /** @type {(x: number, y: number, z: number) => void} */
  function project(x, y, z) {
    const w = rowW[0] * x + rowW[1] * y + rowW[2] * z + rowW[3];
    const scale = w > 0 ? 0.5 / w : NaN;
    projected[0] = (0.5 + (rowX[0] * x + rowX[1] * y + rowX[2] * z + rowX[3]) * scale) * width;
    projected[1] = (0.5 - (rowY[0] * x + rowY[1] * y + rowY[2] * z + rowY[3]) * scale) * height;
    projected[2] = (rowZ[0] * x + rowZ[1] * y + rowZ[2] * z + rowZ[3]) * scale;
  }
  const points = new Float32Array(positions.length);
  const distances = new Float32Array(positions.length / 3);
  for (let i = 0; i < positions.length; i += 3) {
    project(positions[i], positions[i + 1], positions[i + 2]);
    points.set(projected, i);
    distances[i / 3] = -(back[0] * positions[i] + back[1] * positions[i + 1] + back[2] * positions[i + 2]);
  }
  const { first, second, third } = rasterize(points, triangles, width, height);
  return (x, y, z, triangle) => {
    project(x, y, z);
    if (!(projected[0] >= 0 && projected[0] < width && projected[1] >= 0 && projected[1] < height))
      return EXCLUDED_SAMPLE;
    const pixel = Math.floor(projected[1]) * width + Math.floor(projected[0]);
    const front = first[pixel];
    const nearest =
      (1 - second[pixel] - third[pixel]) * distances[triangles[front]] +
      second[pixel] * distances[triangles[front + 1]] +
      third[pixel] * distances[triangles[front + 2]];
    const behind = front >= 0 && -(back[0] * x + back[1] * y + back[2] * z) > nearest + SEEN_DEPTH * radius;
    return (behind && front !== triangle) || pixels[pixel] === NO_SAMPLE ? EXCLUDED_SAMPLE : pixels[pixel];
  };
}

/**
 * A function from a point of a triangle to its angle's code.
 * @param {Surface} surface
 * @param {Angles} angles
 */
export function projectorFor(surface, angles) {
  const projector = projectors.get(angles) ?? makeProjector(surface, angles);
  projectors.set(angles, projector);
  return projector;
}
