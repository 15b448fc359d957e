// A sample of the positions that a draw's vertex shader gives in the page's own context. Some of its vertices are drawn
// once more, as points. WebGL 2 catches their gl_Position by transform feedback from the page's own program. WebGL 1
// has none, so a copy of the program writes each position to a pixel.
import { GL } from "./buffers.js";
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { Passes } from "./passes.js";
import { Picks } from "./picks.js";

/**
 * @typedef {import("./picks.js").Picked} Picked
 * @typedef {import("./points.js").PointStore} Store
 * @typedef {{block: import("./points.js").Block, places: number[]}} Pending where the positions of some picks will be
 * @typedef {{program: WebGLProgram, locations: Map<string, WebGLUniformLocation?>}} Copy
 */

export class Positions {
    /** Why a draw gives none, and what to do. */
    static OBSTACLES = {
        feedback: "its program has transform feedback varyings of its own; draw the mesh with a program that has none",
        base: "it has a base instance, or its shader reads gl_BaseVertex; offset its attributes instead",
        deleted: "its program was deleted while in use; delete it after its last draw",
        unlinked: "its vertex shader has no room for one more varying; use fewer, or WebGL 2",
        lost: "its context was lost before they were read; choose an earlier frame with --frame",
    };
    static COPY_ENDING = `
        #undef main
        varying highp vec4 normaPosition;
        void main() { normaMain(); normaPosition = gl_Position; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }`;
    static COPY_FRAGMENT = "varying highp vec4 normaPosition; void main() { gl_FragColor = normaPosition; }";

    /** Programs that have varyings of the page's to feed back. @type {WeakSet<WebGLProgram>} */
    #leftAlone = new WeakSet();
    /** @type {WeakMap<import("./programs.js").Linked, Copy?>} */
    #copies = new WeakMap();
    /** @type {WeakMap<WebGL2RenderingContext, WebGLTransformFeedback>} */
    #feedbacks = new WeakMap();

    /** @param {any} methods a context's prototype */
    install(methods) {
        if (!methods.transformFeedbackVaryings) return;
        hookAfter(methods, "transformFeedbackVaryings", (_, [program, names]) => {
            if (names.length > 0) this.#leftAlone.add(program);
        });
        hookAround(methods, "linkProgram", (call, gl, [program]) => {
            const writesPosition = (/** @type {WebGLShader} */ shader) =>
                /gl_Position/.test(gl.getShaderSource(shader));
            if (!gl.getAttachedShaders(program)?.some(writesPosition)) this.#leftAlone.add(program);
            if (this.#leftAlone.has(program)) return call();
            unhooked(() => gl.transformFeedbackVaryings(program, ["gl_Position"], GL.INTERLEAVED_ATTRIBS));
            call();
            if (gl.getProgramParameter(program, GL.LINK_STATUS)) return;
            // The name may stand only in a comment, or in code that the preprocessor drops.
            this.#leftAlone.add(program);
            unhooked(() => gl.transformFeedbackVaryings(program, [], GL.INTERLEAVED_ATTRIBS));
            return call();
        });
    }

    /**
     * The capture's entry for each part of a call that is about to be drawn. It turns into JSON once `store` is read.
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {import("./draws.js").Call[]} calls
     * @param {Picked[][]} parts the picks of each
     * @param {Store} store
     * @returns {object[]}
     */
    sample(gl, linked, calls, parts, store) {
        const missing = this.#obstacle(gl, linked, calls);
        if (missing) return parts.map(() => ({ missing }));
        const pending = Passes.isModern(gl) ? this.#feedBack(gl, parts, store) : this.#paint(gl, linked, parts, store);
        return parts.map((picks, part) => ({ toJSON: () => Positions.#encode(picks, pending[part]) }));
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {import("./draws.js").Call[]} calls
     */
    #obstacle(gl, linked, calls) {
        const { feedback, base, deleted, unlinked } = Positions.OBSTACLES;
        if (calls.some((call) => call.base_instance || (call.base_vertex && linked.vertex.includes("gl_BaseVertex"))))
            return base;
        if (Passes.isModern(gl)) return this.#leftAlone.has(gl.getParameter(GL.CURRENT_PROGRAM)) ? feedback : undefined;
        if (!Passes.canRun(gl)) return deleted;
        return this.#copyOf(gl, linked) ? undefined : unlinked;
    }

    /**
     * @param {Picked[]} picks
     * @param {Pending} pending
     */
    static #encode(picks, { block, places }) {
        if (!block.positions) return { missing: Positions.OBSTACLES.lost };
        const words = new Uint32Array(6 * picks.length);
        const bits = new Uint32Array(block.positions.buffer);
        for (const [i, { instance, vertex }] of picks.entries())
            words.set([instance, vertex, ...bits.subarray(4 * places[i], 4 * places[i] + 4)], 6 * i);
        return { data: new Uint8Array(words.buffer) };
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {import("./picks.js").Points[]} parts in the order of gl_DrawID
     */
    static #drawPoints(gl, parts) {
        const { first, count, instances } = parts[0];
        if (parts.length > 1) {
            const [firsts, counts, all] = /** @type {const} */ (["first", "count", "instances"]).map((key) =>
                parts.map((part) => part[key]),
            );
            const multi = gl.getExtension("WEBGL_multi_draw");
            multi?.multiDrawArraysInstancedWEBGL(GL.POINTS, firsts, 0, counts, 0, all, 0, parts.length);
        } else if (instances === 1) gl.drawArrays(GL.POINTS, first, count);
        else if (Passes.isModern(gl)) gl.drawArraysInstanced(GL.POINTS, first, count, instances);
        else gl.getExtension("ANGLE_instanced_arrays")?.drawArraysInstancedANGLE(GL.POINTS, first, count, instances);
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Picked[][]} parts
     * @param {Store} store
     * @returns {Pending[]}
     */
    #feedBack(gl, parts, store) {
        const { calls, places, points } = Picks.plan(parts);
        const { block, start } = store.reserve(points);
        const pagesFeedback = gl.getParameter(GL.TRANSFORM_FEEDBACK_BINDING);
        const pagesBuffer = gl.getParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING);
        const feedback = this.#feedbacks.get(gl) ?? gl.createTransformFeedback();
        this.#feedbacks.set(gl, feedback);
        gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, feedback);
        gl.bindBufferRange(GL.TRANSFORM_FEEDBACK_BUFFER, 0, block.target, 16 * start, 16 * points);
        gl.enable(GL.RASTERIZER_DISCARD);
        gl.beginTransformFeedback(GL.POINTS);
        for (const call of calls) Positions.#drawPoints(gl, call);
        gl.endTransformFeedback();
        gl.disable(GL.RASTERIZER_DISCARD);
        gl.bindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, null);
        gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, pagesFeedback);
        gl.bindBuffer(GL.TRANSFORM_FEEDBACK_BUFFER, pagesBuffer);
        return places.map((ofPart) => ({ block, places: ofPart.map((place) => start + place) }));
    }

    /** For when a context is lost, and its objects with it. @param {WebGL2RenderingContext} gl */
    forget(gl) {
        this.#feedbacks.delete(gl);
    }

    /**
     * Each pick has a pixel, which is left with the last instance that is drawn to it.
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {Picked[][]} parts
     * @param {Store} store
     * @returns {Pending[]}
     */
    #paint(gl, linked, parts, store) {
        const copy = /** @type {Copy} */ (this.#copyOf(gl, linked));
        const readsDrawId = parts.length > 1 && linked.vertex.includes("gl_DrawID");
        return parts.map((picks, part) => {
            const { block, start } = store.reserve(picks.length);
            // GL cannot start at a later gl_DrawID, so empty parts come first.
            const earlier = Array(readsDrawId ? part : 0).fill(Picks.NO_POINTS);
            Passes.draw(gl, copy.program, block.target, () => {
                for (const uniform of linked.interface?.uniforms.values() ?? [])
                    Positions.#setUniform(gl, copy.locations.get(uniform.name), uniform);
                for (const [i, pick] of picks.entries()) {
                    gl.viewport(start + i, 0, 1, 1);
                    Positions.#drawPoints(gl, [...earlier, Picks.alone(pick)]);
                }
            });
            return { block, places: picks.map((_, i) => start + i) };
        });
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     */
    #copyOf(gl, linked) {
        if (!this.#copies.has(linked) && linked.interface) {
            const body = linked.vertex.replace(/#\s*version\s+100/, "");
            const vertex = `#define main normaMain\n${body}${Positions.COPY_ENDING}`;
            const program = Passes.link(gl, vertex, Positions.COPY_FRAGMENT, linked.interface.attributes);
            const names = program ? [...linked.interface.uniforms.keys()] : [];
            const locations = new Map(names.map((name) => [name, program && gl.getUniformLocation(program, name)]));
            this.#copies.set(linked, program && { program, locations });
        }
        return this.#copies.get(linked);
    }

    /**
     * @param {any} gl a context of WebGL 1
     * @param {WebGLUniformLocation | null | undefined} location
     * @param {import("./programs.js").Uniform} uniform
     */
    static #setUniform(gl, location, { columns, rows, scalar, values }) {
        if (!location) return;
        if (columns > 1) gl[`uniformMatrix${rows}fv`](location, false, values);
        else gl[`uniform${rows}${scalar === "Float32" ? "f" : "i"}v`](location, values);
    }
}
