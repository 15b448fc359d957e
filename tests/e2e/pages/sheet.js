// Lit sheets over [-1, 1]^2 in plain WebGL. A sheet's `height` and its `slope` along x are GLSL in uv, from 0 to 1.
const SIDE = 32;
const PROJECTION = [1.5, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2002, 0];
const VIEW = [0.8, 0, -0.6, 0, 0, 1, 0, 0, 0.6, 0, 0.8, 0, 0, 0, -3, 1];

export function context(kind, canvas = document.body.appendChild(document.createElement("canvas"))) {
    const gl = canvas.getContext(kind);
    const [vertices, indices] = [[], []];
    for (let a = 0; a < (SIDE + 1) ** 2; a++) {
        const [i, j] = [a % (SIDE + 1), Math.floor(a / (SIDE + 1))];
        vertices.push((2 * i) / SIDE - 1, (2 * j) / SIDE - 1, 0);
        if (i < SIDE && j < SIDE) indices.push(a, a + 1, a + SIDE + 2, a, a + SIDE + 2, a + SIDE + 1);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    return gl;
}

function state(gl) {
    const names = `CURRENT_PROGRAM FRAMEBUFFER_BINDING ARRAY_BUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING VIEWPORT BLEND
        SCISSOR_TEST DITHER COLOR_WRITEMASK ACTIVE_TEXTURE TEXTURE_BINDING_2D PACK_ALIGNMENT RASTERIZER_DISCARD
        READ_FRAMEBUFFER_BINDING TRANSFORM_FEEDBACK_BINDING TRANSFORM_FEEDBACK_BUFFER_BINDING VERTEX_ARRAY_BINDING`;
    const values = names.split(/\s+/).flatMap((name) => (name in gl ? [gl.getParameter(gl[name])] : []));
    return values.map((value) => (value?.length ? value.join() : value));
}

/** Draws one, after `prepare` has had the places of its uniforms. `draw` takes the place of the usual call. It throws if
 * the recorder leaves any trace in GL. */
export function sheet(gl, name, { declare = "", height, slope, prepare, instances, extension, feedback, draw }) {
    const modern = "readBuffer" in gl;
    const start = (varying) =>
        modern ? `#version 300 es\n#define attribute in\n#define varying ${varying}\n` : "#define texture texture2D\n";
    const vertex = `${start("out")}${extension ? `#extension ${extension} : require\n` : ""}#define SHADER_NAME ${name}
        attribute vec3 position; uniform mat4 projection, view; varying vec3 normal, place; ${declare}
        void main() {
            vec2 uv = position.xy * 0.5 + 0.5;
            place = position + vec3(0, 0, ${height});
            normal = normalize(vec3(-(${slope}), 0, 1));
            gl_Position = projection * view * vec4(place, 1);
        }`;
    const fragment = `${start("in")}precision highp float; varying vec3 normal, place; ${modern ? "out vec4 colour;" : ""}
        void main() { ${modern ? "colour" : "gl_FragColor"} = vec4(dot(normalize(normal), normalize(vec3(2, 3, 5) - place))); }`;
    const program = gl.createProgram();
    for (const [stage, code] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, code);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    if (feedback) gl.transformFeedbackVaryings(program, [feedback], gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(program);
    gl.useProgram(program);
    const where = (uniform) => gl.getUniformLocation(program, uniform);
    gl.uniformMatrix4fv(where("projection"), false, PROJECTION);
    gl.uniformMatrix4fv(where("view"), false, VIEW);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    if (modern) gl.bindSampler(0, null);
    prepare?.(where);
    gl.useProgram(program);
    while (gl.getError());
    const before = state(gl);
    if (draw) draw(where);
    else if (instances) gl.drawElementsInstanced(gl.TRIANGLES, 6 * SIDE * SIDE, gl.UNSIGNED_SHORT, 0, instances);
    else gl.drawElements(gl.TRIANGLES, 6 * SIDE * SIDE, gl.UNSIGNED_SHORT, 0);
    if (gl.getError() || state(gl).some((value, i) => value !== before[i])) throw new Error(`${name} was disturbed`);
}

export const WAVE = { height: "0.2 * sin(3.0 * position.x)", slope: "0.6 * cos(3.0 * position.x)" };
