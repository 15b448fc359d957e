// A plane with a wave in plain WebGL. Its stale normals are off by up to atan(3 * height).
const VERTEX = `
attribute vec3 position, normal; attribute float height; uniform mat4 projection, view; uniform float phase, mended;
varying vec3 n;
void main() {
    float angle = 3.0 * position.x + phase;
    n = (view * vec4(normal - vec3(mended * 3.0 * height * cos(angle), 0, 0), 0)).xyz;
    gl_Position = projection * view * vec4(position + vec3(0, 0, height * sin(angle)), 1);
}`;
const FRAGMENT = `precision highp float; varying vec3 n;
void main() { gl_FragColor = vec4(vec3(dot(normalize(n), vec3(0.6, 0, 0.8))), 1); }`;

export function wave(kind = "webgl2", { height = 0.2, mended = 0, fragment = FRAGMENT } = {}) {
    const gl = document.body.appendChild(document.createElement("canvas")).getContext(kind);
    const program = gl.createProgram();
    for (const [stage, code] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment]]) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, code);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    const arrays = gl.getExtension("OES_vertex_array_object");
    arrays?.bindVertexArrayOES(arrays.createVertexArrayOES());
    function attribute(name, size, values) {
        const place = gl.getAttribLocation(program, name);
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, 4 * values.length, gl.STATIC_DRAW);
        gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array(values));
        gl.vertexAttribPointer(place, size, gl.FLOAT, false, 0, 0);
        gl.enableVertexAttribArray(place);
        return place;
    }
    const strip = Array.from({ length: 130 }, (_, i) => [(i >> 1) / 16 - 2, i % 2 ? -1 : 1, 0]);
    attribute("position", 3, strip.flat());
    attribute("normal", 3, strip.flatMap(() => [0, 0, 1]));
    const instancing = gl.getExtension("ANGLE_instanced_arrays");
    const heights = attribute("height", 1, [0, height]);
    if (instancing) instancing.vertexAttribDivisorANGLE(heights, 1);
    else gl.vertexAttribDivisor(heights, 1);
    const uniform = (name) => gl.getUniformLocation(program, name);
    gl.uniformMatrix4fv(uniform("projection"), false, [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2, 0]);
    gl.uniformMatrix4fv(uniform("view"), false, [1, 0, 0, 0, 0, 0.8, -0.6, 0, 0, 0.6, 0.8, 0, 0, 0, -4, 1]);
    gl.uniform1f(uniform("mended"), mended);
    const multi = gl.getExtension("WEBGL_multi_draw");
    function draw(phase = 0) {
        gl.uniform1f(uniform("phase"), phase);
        if (instancing) instancing.drawArraysInstancedANGLE(gl.TRIANGLE_STRIP, 0, 130, 2);
        else multi.multiDrawArraysInstancedWEBGL(gl.TRIANGLE_STRIP, [9, 0], 1, [130], 0, [2], 0, 1);
    }
    return Object.assign(draw, { gl });
}

export function loop(frame) {
    requestAnimationFrame((time) => (frame(time), loop(frame)));
}
