// Reads a texture by drawing with it. That gives just what the page's shaders see, whatever its format or compression,
// and the black of one that is incomplete.
import { GL } from "./buffers.js";
import { Passes } from "./passes.js";

/**
 * @typedef {object} Wanted
 * @property {string} sampler its type in GLSL
 * @property {number} unit
 * @property {number} type of the components to store
 * @property {boolean} srgb whether to encode them again
 * @property {number} level counted from the base level
 * @property {number} width
 * @property {number} height
 * @property {number} layers
 *
 * @typedef {{programs: Map<string, WebGLProgram?>, bindArray: (array: unknown) => void, triangle: unknown}} Tools
 */

export class Texels {
    static ENCODING = `
        vec4 encoded(vec4 texel) {
            vec3 curved = 1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055;
            return vec4(mix(curved, 12.92 * texel.rgb, step(texel.rgb, vec3(0.0031308))), texel.a);
        }`;

    /** @type {WeakMap<WebGL2RenderingContext, Tools>} */
    #tools = new WeakMap();

    /** For when a context is lost, and its objects with it. @param {WebGL2RenderingContext} gl */
    forget(gl) {
        this.#tools.delete(gl);
    }

    /**
     * RGBA texels, layer after layer, or null if they cannot be read. The texture's unit must be the active one.
     * @param {WebGL2RenderingContext} gl
     * @param {Wanted} wanted
     */
    read(gl, wanted) {
        const { unit, type, level, width, height, layers } = wanted;
        const tools = this.#toolsOf(gl);
        const program = Passes.canRun(gl) && Texels.#programFor(gl, tools, wanted);
        if (!program) return null;
        const integers = type === GL.INT ? Int32Array : type === GL.UNSIGNED_INT ? Uint32Array : undefined;
        const each = 4 * width * height;
        const numbers = new (integers ?? (type === GL.FLOAT ? Float32Array : Uint8Array))(each * layers);
        const { framebuffer, dispose } = Passes.createTarget(gl, type, width, height);
        const pagesArray = gl.getParameter(GL.VERTEX_ARRAY_BINDING);
        // WebGL 1 has no texelFetch, and would blend in a little of the neighbours.
        const [setting, nearest] = level
            ? [GL.TEXTURE_MIN_FILTER, GL.NEAREST_MIPMAP_NEAREST]
            : [GL.TEXTURE_MAG_FILTER, GL.NEAREST];
        const filter = !Passes.isModern(gl) && gl.getTexParameter(GL.TEXTURE_2D, setting);
        if (filter) gl.texParameteri(GL.TEXTURE_2D, setting, nearest);
        tools.bindArray(tools.triangle);
        Passes.draw(gl, program, framebuffer, () => {
            gl.viewport(0, 0, width, height);
            gl.uniform1i(gl.getUniformLocation(program, "source"), unit);
            for (let layer = 0; layer < layers; layer++) {
                gl.uniform4f(gl.getUniformLocation(program, "place"), width, height, layer, level);
                gl.drawArrays(GL.TRIANGLES, 0, 3);
                const [format, into] = [integers ? GL.RGBA_INTEGER : GL.RGBA, numbers.subarray(layer * each)];
                Passes.withReadFramebuffer(gl, framebuffer, () =>
                    gl.readPixels(0, 0, width, height, format, type, into),
                );
            }
        });
        tools.bindArray(pagesArray);
        if (filter) gl.texParameteri(GL.TEXTURE_2D, setting, filter);
        dispose();
        return new Uint8Array(numbers.buffer);
    }

    /** @param {WebGL2RenderingContext} gl */
    #toolsOf(gl) {
        const known = this.#tools.get(gl);
        if (known) return known;
        const arrays = Passes.isModern(gl) ? null : gl.getExtension("OES_vertex_array_object");
        /** @type {Tools} */
        const tools = {
            programs: new Map(),
            bindArray: (/** @type {any} */ array) =>
                arrays ? arrays.bindVertexArrayOES(array) : gl.bindVertexArray(array),
            triangle: arrays ? arrays.createVertexArrayOES() : gl.createVertexArray(),
        };
        const [pagesArray, pagesBuffer] = [GL.VERTEX_ARRAY_BINDING, GL.ARRAY_BUFFER_BINDING].map((key) =>
            gl.getParameter(key),
        );
        tools.bindArray(tools.triangle);
        gl.bindBuffer(GL.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(GL.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), GL.STATIC_DRAW);
        gl.vertexAttribPointer(0, 2, GL.FLOAT, false, 0, 0);
        gl.enableVertexAttribArray(0);
        gl.bindBuffer(GL.ARRAY_BUFFER, pagesBuffer);
        tools.bindArray(pagesArray);
        this.#tools.set(gl, tools);
        return tools;
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Tools} tools
     * @param {Wanted} wanted
     */
    static #programFor(gl, { programs }, { sampler, srgb }) {
        const key = `${sampler} ${srgb}`;
        if (!programs.has(key)) {
            const [vertex, fragment] = Texels.#shaders(Passes.isModern(gl), sampler, srgb ? "encoded" : "");
            programs.set(key, Passes.link(gl, vertex, fragment, [{ name: "corner", location: 0 }]));
        }
        return programs.get(key);
    }

    /**
     * `place` is the width, the height, the layer and the level.
     * @param {boolean} modern
     * @param {string} sampler
     * @param {string} encoder the name of a function, or nothing
     */
    static #shaders(modern, sampler, encoder) {
        const vertex = "vec4 corner; void main() { gl_Position = corner; }";
        const shared = `precision highp float; precision highp int;
            uniform highp ${sampler} source; uniform vec4 place; ${Texels.ENCODING}`;
        if (!modern) {
            // A viewport of a mipmap's size chooses that mipmap. The bias makes sure that the base level is magnified.
            const lookup = "texture2D(source, gl_FragCoord.xy / place.xy, place.w > 0.0 ? 0.0 : -16.0)";
            return [`attribute ${vertex}`, `${shared} void main() { gl_FragColor = ${encoder}(${lookup}); }`];
        }
        const at = sampler.endsWith("2D") ? "ivec2(gl_FragCoord.xy)" : "ivec3(gl_FragCoord.xy, place.z)";
        // An incomplete texture acts as a single texel.
        const fetch = `texelFetch(source, min(${at}, max(textureSize(source, int(place.w)) - 1, 0)), int(place.w))`;
        const output = `out ${sampler.replace(/sampler.*/, "vec4")} texel;`;
        return [`in ${vertex}`, `${shared} ${output} void main() { texel = ${encoder}(${fetch}); }`].map(
            (code) => `#version 300 es\n${code}`,
        );
    }
}
