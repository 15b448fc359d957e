// The little geometry that the 3D view needs.

/**
 * @param {ArrayLike<number>} a
 * @param {ArrayLike<number>} b
 */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * @param {Vector} a
 * @param {Vector} b
 * @returns {Vector}
 */
export function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/**
 * s a + t b
 * @param {number} s
 * @param {Vector} a
 * @param {number} t
 * @param {Vector} b
 * @returns {Vector}
 */
export function combine(s, a, t, b) {
  return [s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2]];
}

/** @param {Vector} a */
export function normalize(a) {
  return combine(1 / (Math.hypot(...a) || 1), a, 0, a);
}

/**
 * Unit normals, weighted by area. They only light the 3D view, so that its shape reads.
 * @param {Float32Array} positions
 * @param {Int32Array} triangles
 */
export function smoothNormals(positions, triangles) {
  const normals = new Float32Array(positions.length);
  const at = (/** @type {Float32Array} */ array, /** @type {number} */ vertex) =>
    /** @type {Vector} */ ([array[3 * vertex], array[3 * vertex + 1], array[3 * vertex + 2]]);
  for (let first = 0; first < triangles.length; first += 3) {
    const corner = at(positions, triangles[first]);
    const edge = (/** @type {number} */ k) => combine(1, at(positions, triangles[first + k]), -1, corner);
    const face = cross(edge(1), edge(2));
    for (let k = 0; k < 9; k++) normals[3 * triangles[first + Math.floor(k / 3)] + (k % 3)] += face[k % 3];
  }
  for (let vertex = 0; 3 * vertex < normals.length; vertex++) normals.set(normalize(at(normals, vertex)), 3 * vertex);
  return normals;
}
