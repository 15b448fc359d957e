// Browser half of the Gerstner job. Scene constants match peer_moderngl.py.
import * as THREE from '/three.module.js';

const SIZE = 512, SEG = 256, SIDE = SEG + 1, TIME = 1.3;
const WAVES = [[1, 0, 8, 0.30], [0.6, 0.8, 4.7, 0.22], [-0.7, 0.5, 2.3, 0.16]]; // dir, length, steepness
const RAMP = [[0, 0, 4], [87, 16, 110], [188, 55, 84], [249, 142, 9], [252, 255, 164]]; // 0.01..100 deg, log
/** @type {Record<string, string>} */
const METHODS = {
  stale: 'normal',
  analytic: 'normalize(cross(tx, ty))',
  fd: 'normalize(cross(at(position + vec3(.01,0,0)) - p, at(position + vec3(0,.01,0)) - p))',
};
/** @param {string} method */
const vertexShader = method => `
uniform float uTime; uniform bool uCapture;
out vec3 vNormal, vView; out vec2 vRest;
void wave(vec2 p, vec2 dir, float len, float steep, inout vec3 q, inout vec3 tx, inout vec3 ty) {
  float k = 6.283185307179586 / len, c = sqrt(9.8 / k), a = steep / k;
  vec2 d = normalize(dir);
  float f = k * (dot(d, p) - c * uTime), sf = sin(f), cf = cos(f);
  q += vec3(d * a * cf, a * sf);
  vec3 g = a * k * vec3(-d * sf, cf);
  tx += d.x * g; ty += d.y * g;
}
vec3 surface(vec3 p, out vec3 tx, out vec3 ty) {
  vec3 q = vec3(0); tx = vec3(1,0,0); ty = vec3(0,1,0);
  ${WAVES.map(w => w.map(x => x.toFixed(2))).map(([x, y, l, s]) =>
    `wave(p.xy, vec2(${x}, ${y}), ${l}, ${s}, q, tx, ty);`).join('\n')}
  return p + q;
}
vec3 at(vec3 p) { vec3 a, b; return surface(p, a, b); }
void main() {
  vec3 tx, ty, p = surface(position, tx, ty);
  vNormal = normalMatrix * (${METHODS[method]});
  vRest = position.xy;
  vView = (modelViewMatrix * vec4(p, 1)).xyz;
  gl_Position = projectionMatrix * vec4(vView, 1);
  gl_PointSize = 1.;
  // WebGLRenderer exposes no transform feedback: scatter one point per vertex instead.
  if (uCapture) gl_Position = vec4((vec2(gl_VertexID % ${SIDE}, gl_VertexID / ${SIDE}) + .5) * 2. / ${SIDE}. - 1., 0, 1);
}`;
const fragmentShader = `
in vec3 vNormal, vView; in vec2 vRest;
layout(location=0) out vec4 oColor; layout(location=1) out vec4 oNormal; layout(location=2) out vec4 oRest;
void main() {
  vec3 N = normalize(vNormal), L = normalize((viewMatrix * vec4(.4, .5, .75, 0)).xyz);
  vec3 H = normalize(L + normalize(-vView));
  oColor = vec4(vec3(.1, .4, .7) * (.12 + .9 * max(dot(N, L), 0.)) + .5 * pow(max(dot(N, H), 0.), 64.), 1);
  oNormal = vec4(N, 1); oRest = vec4(vRest, 0, 1);
}`;

// fp64 view-space normal for each (x, y, _, covered) sample; NaN where not covered.
/** @param {ArrayLike<number>} rest @param {object} normalMatrix */
function reference(rest, normalMatrix) {
  const waves = WAVES.map(([x, y, l, s]) => {
    const k = 2 * Math.PI / l, h = Math.hypot(x, y);
    return { dx: x / h, dy: y / h, k, s, phase: Math.sqrt(9.8 * k) * TIME };
  });
  const ref = new Float64Array(rest.length).fill(NaN);
  const tx = new THREE.Vector3(), ty = tx.clone(), g = tx.clone();
  for (let i = 0; i < rest.length; i += 4) {
    if (!rest[i + 3]) continue;
    tx.set(1, 0, 0); ty.set(0, 1, 0);
    for (const { dx, dy, k, s, phase } of waves) {
      const f = k * (dx * rest[i] + dy * rest[i + 1]) - phase, sf = Math.sin(f);
      g.set(-dx * sf, -dy * sf, Math.cos(f));
      tx.addScaledVector(g, dx * s); ty.addScaledVector(g, dy * s);
    }
    tx.cross(ty).applyNormalMatrix(normalMatrix).toArray(ref, i);
  }
  return ref;
}

// atan2(|a x b|, a.b), since acos(a.b) is ill-conditioned near 0. -1 = background, 180 = NaN or zero normal.
/** @param {ArrayLike<number>} got @param {Float64Array} ref */
function errors(got, ref) {
  const e = new Float64Array(ref.length / 4).fill(-1), a = new THREE.Vector3(), b = a.clone();
  for (let i = 0; i < e.length; i++) {
    if (Number.isNaN(ref[4 * i])) continue;
    a.fromArray(got, 4 * i); b.fromArray(ref, 4 * i);
    const dot = a.dot(b);
    e[i] = a.lengthSq() > 0 ? Math.atan2(a.cross(b).length(), dot) * 180 / Math.PI : 180;
  }
  return e;
}

/** @param {Float64Array} all */
function stats(all) {
  const e = all.filter(x => x >= 0).sort(), n = e.length;
  if (!n) throw new Error('nothing was drawn');
  return { n, mean: e.reduce((s, x) => s + x) / n, p99: e[Math.ceil(0.99 * n) - 1], max: e[n - 1] };
}

/** @param {Float64Array} e */
function heat(e) {
  const rgba = new Uint8ClampedArray(4 * e.length).fill(128);
  for (let i = 0; i < e.length; i++) {
    rgba[4 * i + 3] = 255;
    if (e[i] < 0) continue;
    const t = Math.min(4, Math.max(0, Math.log10(e[i]) + 2)), j = Math.min(3, t | 0);
    for (let c = 0; c < 3; c++) rgba[4 * i + c] = RAMP[j][c] + (t - j) * (RAMP[j + 1][c] - RAMP[j][c]);
  }
  return rgba;
}

/** @param {Uint8Array | Uint8ClampedArray | Float32Array} rgba */
function png(rgba) { // GL rows run bottom-up
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const image = new ImageData(SIZE, SIZE), row = 4 * SIZE;
  for (let y = 0; y < SIZE; y++) image.data.set(rgba.subarray(y * row, (y + 1) * row), (SIZE - 1 - y) * row);
  for (let i = 3; i < image.data.length; i += 4) image.data[i] = 255;
  canvas.getContext('2d', { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL('image/png');
}

export function run() {
  const renderer = new THREE.WebGLRenderer(), gl = renderer.getContext();
  renderer.setClearColor(0, 0);
  /** @type {(gl: WebGL2RenderingContext, p: WebGLProgram, vs: WebGLShader, fs: WebGLShader) => void} */
  renderer.debug.onShaderError = (gl, p, vs, fs) => {
    throw new Error([gl.getShaderInfoLog(vs), gl.getShaderInfoLog(fs), gl.getProgramInfoLog(p)].join(''));
  };
  const camera = new THREE.PerspectiveCamera(45, 1, 1, 100);
  camera.position.set(0, -24, 20); camera.up.set(0, 0, 1); camera.lookAt(0, 0, 0);

  const geometry = new THREE.PlaneGeometry(20, 20, SEG, SEG);
  const mesh = new THREE.Mesh(geometry), points = new THREE.Points(geometry.clone().setIndex(null));
  const [pixelTarget, vertexTarget] = [SIZE, SIDE].map(n => {
    const t = new THREE.WebGLRenderTarget(n, n,
      { count: 3, type: THREE.FloatType, minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter });
    t.textures[0].type = THREE.UnsignedByteType;
    return t;
  });
  /** @param {{width: number, height: number}} t @param {number} i */
  const read = (t, i) => {
    const b = new (i ? Float32Array : Uint8Array)(4 * t.width * t.height);
    renderer.readRenderTargetPixels(t, 0, 0, t.width, t.height, b, undefined, i);
    return b;
  };
  /** @param {typeof mesh} object @param {object} target */
  const draw = (object, target) => {
    object.material.uniforms.uCapture.value = object === points;
    renderer.setRenderTarget(target); renderer.render(object, camera);
  };

  /** @type {Record<string, Record<string, ReturnType<typeof stats>>>} */
  const methods = {};
  /** @type {Record<string, string>} */
  const pngs = {};
  let pixelRef, vertexRef; // positions do not depend on the method, so neither do these
  for (const name in METHODS) {
    mesh.material = points.material = new THREE.ShaderMaterial({
      glslVersion: THREE.GLSL3, vertexShader: vertexShader(name), fragmentShader,
      uniforms: { uTime: { value: TIME }, uCapture: { value: false } } });
    draw(mesh, pixelTarget); draw(points, vertexTarget);
    pixelRef ??= reference(read(pixelTarget, 2), mesh.normalMatrix);
    vertexRef ??= reference(read(vertexTarget, 2), mesh.normalMatrix);
    const pixel = errors(read(pixelTarget, 1), pixelRef);
    methods[name] = { pixel: stats(pixel), vertex: stats(errors(read(vertexTarget, 1), vertexRef)) };
    if (methods[name].vertex.n !== SIDE * SIDE) throw new Error('vertices were lost in capture');
    pngs[`${name}_shaded.png`] = png(read(pixelTarget, 0));
    pngs[`${name}_error.png`] = png(heat(pixel));
  }
  const name = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  return { pngs, report: { peer: `three.js r${THREE.REVISION}`, renderer: name,
    subpixel_bits: gl.getParameter(gl.SUBPIXEL_BITS), unit: 'degrees', methods } };
}
