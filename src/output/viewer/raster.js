// Triangles to pixels, in script: the machines that read these reports often have no WebGL.

/**
 * For each pixel, the nearest triangle: where it starts among the indices (or -1), and its second and third weights.
 * @typedef {{first: Int32Array, second: Float32Array, third: Float32Array, depth: Float32Array}} Coverage
 */

/** Keeps a pixel on an edge from falling between two triangles. */
const EDGE_SLACK = -1e-5;

/**
 * @param {Float32Array} points x and y in pixels, and a depth that grows with distance. NaN drops a triangle.
 * @param {Int32Array} triangles
 * @param {number} width
 * @param {number} height
 * @param {number} nearest Nothing nearer is drawn.
 * @returns {Coverage}
 */
export function rasterize(points, triangles, width, height, nearest = -Infinity) {
  const first = new Int32Array(width * height).fill(-1);
  const [second, third, depth] = [0, 0, Infinity].map((value) => new Float32Array(width * height).fill(value));
  for (let index = 0; index < triangles.length; index += 3) {
    const a = 3 * triangles[index];
    const b = 3 * triangles[index + 1];
    const c = 3 * triangles[index + 2];
    const ax = points[a];
    const ay = points[a + 1];
    const bx = points[b] - ax;
    const by = points[b + 1] - ay;
    const cx = points[c] - ax;
    const cy = points[c + 1] - ay;
    const scale = 1 / (bx * cy - by * cx);
    const left = Math.max(Math.ceil(ax + Math.min(0, bx, cx) - 0.5), 0);
    const right = Math.min(ax + Math.max(0, bx, cx) - 0.5, width - 1);
    const bottom = Math.min(ay + Math.max(0, by, cy) - 0.5, height - 1);
    for (let y = Math.max(Math.ceil(ay + Math.min(0, by, cy) - 0.5), 0); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const u = ((x + 0.5 - ax) * cy - (y + 0.5 - ay) * cx) * scale;
        const v = ((y + 0.5 - ay) * bx - (x + 0.5 - ax) * by) * scale;
        if (!(u >= EDGE_SLACK && v >= EDGE_SLACK && 1 - u - v >= EDGE_SLACK)) continue;
        const z = (1 - u - v) * points[a + 2] + u * points[b + 2] + v * points[c + 2];
        const pixel = y * width + x;
        if (z >= depth[pixel] || z < nearest) continue;
        depth[pixel] = z;
        first[pixel] = index;
        second[pixel] = u;
        third[pixel] = v;
      }
    }
  }
  return { first, second, third, depth };
}
