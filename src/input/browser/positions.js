// A sample of the positions that a draw's vertex shader gives in the page's own context. Some of its vertices are drawn
// once more, as points. WebGL 2 catches their gl_Position by transform feedback from the page's own program. WebGL 1
// has none, so a copy of the program writes each position to a pixel. Most frames are thrown away, so the results stay
// with GL until their frame is handed over.
import { GL } from "./buffers.js";
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { Passes } from "./passes.js";

/**
 * @typedef {{instance: number, vertex: number}} Picked
 * @typedef {{read: () => Float32Array, dispose: () => void}} Pending the positions of some picks, four numbers each
 * @typedef {{keep: () => void, dispose: () => void, toJSON: () => {data: Uint8Array} | undefined}} Sample
 * `keep` reads the positions now, before their context is given up
 * @typedef {{program: WebGLProgram, locations: Map<string, WebGLUniformLocation?>}} Copy
 */

export class Positions {
    static MOST_PICKS = 64;
    /** For a draw in a frame that will probably be thrown away, or that has very many. */
    static FEW_PICKS = 4;
    /** For one draw, over all its picks and instances. */
    static MOST_POINTS = 1 << 20;
    /** A call costs about as much as this many points. */
    static POINTS_PER_CALL = 256;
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
     * The capture's entry for a call that is about to be drawn, if it can be had.
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {import("./draws.js").Call} call
     * @param {{type: number, data: Uint8Array, restart?: number} | undefined} indices
     * @param {number} most how many vertices to pick
     * @returns {Sample | undefined}
     */
    sample(gl, linked, call, indices, most) {
        const picks = Positions.#pick(call, indices, most);
        if (picks.length === 0 || call.base_instance || /gl_BaseVertex/.test(linked.vertex)) return undefined;
        const drawId = /gl_DrawID/.test(linked.vertex) ? (call.draw_id ?? 0) : 0;
        const pending = Passes.isModern(gl)
            ? this.#feedBack(gl, picks, drawId)
            : this.#paint(gl, linked, picks, drawId);
        if (!pending) return undefined;
        /** @type {{data: Uint8Array} | undefined} */
        let entry;
        const keep = () => {
            if (entry || gl.isContextLost()) return;
            entry = { data: Positions.#encode(picks, unhooked(pending.read)) };
            unhooked(pending.dispose);
        };
        const toJSON = () => {
            keep();
            return entry;
        };
        return { keep, toJSON, dispose: () => entry || pending.dispose() };
    }

    /**
     * Vertices at steps of the golden ratio, which fall in step with no grid, in instances from first to last.
     * @param {import("./draws.js").Call} call
     * @param {{type: number, data: Uint8Array, restart?: number} | undefined} indices
     * @param {number} most
     * @returns {Picked[]}
     */
    static #pick({ first, count, instances: drawn = 1, base_vertex: base = 0 }, indices, most) {
        const width = indices?.type === GL.UNSIGNED_BYTE ? 1 : indices?.type === GL.UNSIGNED_SHORT ? 2 : 4;
        if (count < 3 || drawn < 1 || first < 0 || (indices && first + count * width > indices.data.length)) return [];
        const instances = Math.min(drawn, Positions.MOST_POINTS);
        const wanted = Math.min(most, count * instances, Math.floor(Positions.MOST_POINTS / instances));
        const picks = [];
        for (let i = 0; i < wanted; i++) {
            const place = i + 1 === wanted ? count - 1 : Math.floor(((0.6180339887498949 * i) % 1) * count);
            const bytes = indices?.data.subarray(first + place * width, first + (place + 1) * width);
            const index = bytes ? bytes.reduceRight((sum, byte) => 256 * sum + byte, 0) : first + place;
            const instance = Math.floor(((i + 1) * instances - 1) / wanted);
            if (index !== indices?.restart) picks.push({ instance, vertex: index + base });
        }
        return picks;
    }

    /**
     * @param {Picked[]} picks
     * @param {Float32Array} positions
     */
    static #encode(picks, positions) {
        const words = new Uint32Array(6 * picks.length);
        const bits = new Uint32Array(positions.buffer);
        for (const [i, { instance, vertex }] of picks.entries())
            words.set([instance, vertex, ...bits.subarray(4 * i, 4 * i + 4)], 6 * i);
        return new Uint8Array(words.buffer);
    }

    /**
     * GL cannot start at a later gl_InstanceID or gl_DrawID, so earlier instances are drawn too, after empty draws.
     * @param {WebGL2RenderingContext} gl
     * @param {{first: number, count: number, instances: number}} points
     * @param {number} drawId
     */
    static #drawPoints(gl, { first, count, instances }, drawId) {
        if (drawId > 0) {
            const last = (/** @type {number} */ value) => new Int32Array(drawId + 1).fill(value, drawId);
            const multi = gl.getExtension("WEBGL_multi_draw");
            multi?.multiDrawArraysInstancedWEBGL(
                GL.POINTS,
                last(first),
                0,
                last(count),
                0,
                last(instances),
                0,
                drawId + 1,
            );
        } else if (instances === 1) gl.drawArrays(GL.POINTS, first, count);
        else if (Passes.isModern(gl)) gl.drawArraysInstanced(GL.POINTS, first, count, instances);
        else gl.getExtension("ANGLE_instanced_arrays")?.drawArraysInstancedANGLE(GL.POINTS, first, count, instances);
    }

    /**
     * The calls that draw the picks, and the place of each pick among all the points that those draw.
     * @param {Picked[]} picks
     */
    static #planCalls(picks) {
        const first = Math.min(...picks.map(({ vertex }) => vertex));
        const count = Math.max(...picks.map(({ vertex }) => vertex)) - first + 1;
        const instances = Math.max(...picks.map(({ instance }) => instance)) + 1;
        if (count * instances <= Positions.POINTS_PER_CALL * picks.length) {
            const places = picks.map(({ instance, vertex }) => instance * count + vertex - first);
            return { calls: [{ first, count, instances }], places, points: count * instances };
        }
        let points = 0;
        const calls = picks.map(({ instance, vertex }) => ({ first: vertex, count: 1, instances: instance + 1 }));
        const places = calls.map((call) => (points += call.instances) - 1);
        return { calls, places, points };
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Picked[]} picks
     * @param {number} drawId
     * @returns {Pending | undefined}
     */
    #feedBack(gl, picks, drawId) {
        if (this.#leftAlone.has(gl.getParameter(GL.CURRENT_PROGRAM)) || gl.getParameter(GL.TRANSFORM_FEEDBACK_ACTIVE))
            return undefined;
        const { calls, places, points } = Positions.#planCalls(picks);
        const pagesFeedback = gl.getParameter(GL.TRANSFORM_FEEDBACK_BINDING);
        const pagesBuffer = gl.getParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING);
        const discarded = gl.isEnabled(GL.RASTERIZER_DISCARD);
        const feedback = this.#feedbacks.get(gl) ?? gl.createTransformFeedback();
        this.#feedbacks.set(gl, feedback);
        const buffer = gl.createBuffer();
        gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, feedback);
        gl.bindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        gl.bufferData(GL.TRANSFORM_FEEDBACK_BUFFER, 16 * points, GL.STREAM_COPY);
        gl.enable(GL.RASTERIZER_DISCARD);
        gl.beginTransformFeedback(GL.POINTS);
        for (const call of calls) Positions.#drawPoints(gl, call, drawId);
        gl.endTransformFeedback();
        if (!discarded) gl.disable(GL.RASTERIZER_DISCARD);
        gl.bindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, null);
        gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, pagesFeedback);
        gl.bindBuffer(GL.TRANSFORM_FEEDBACK_BUFFER, pagesBuffer);
        const read = () => {
            const all = new Float32Array(4 * points);
            const before = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
            gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
            gl.getBufferSubData(GL.COPY_READ_BUFFER, 0, all);
            gl.bindBuffer(GL.COPY_READ_BUFFER, before);
            return Float32Array.from({ length: 4 * picks.length }, (_, i) => all[4 * places[i >> 2] + (i % 4)]);
        };
        return { read, dispose: () => gl.deleteBuffer(buffer) };
    }

    /** For when a context is lost, and its objects with it. @param {WebGL2RenderingContext} gl */
    forget(gl) {
        this.#feedbacks.delete(gl);
    }

    /**
     * Each pick has a pixel, which is left with the last instance that is drawn to it.
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {Picked[]} picks
     * @param {number} drawId
     * @returns {Pending | undefined}
     */
    #paint(gl, linked, picks, drawId) {
        const copy = Passes.canRun(gl) && this.#copyOf(gl, linked);
        if (!copy) return undefined;
        const { framebuffer, dispose } = Passes.createTarget(gl, GL.FLOAT, picks.length, 1);
        Passes.draw(gl, copy.program, framebuffer, () => {
            for (const uniform of linked.interface?.uniforms.values() ?? [])
                Positions.#setUniform(gl, copy.locations.get(uniform.name), uniform);
            for (const [i, { instance, vertex }] of picks.entries()) {
                gl.viewport(i, 0, 1, 1);
                Positions.#drawPoints(gl, { first: vertex, count: 1, instances: instance + 1 }, drawId);
            }
        });
        const read = () => {
            const pixels = new Float32Array(4 * picks.length);
            const readRow = () => gl.readPixels(0, 0, picks.length, 1, GL.RGBA, GL.FLOAT, pixels);
            Passes.withReadFramebuffer(gl, framebuffer, readRow);
            return pixels;
        };
        return { read, dispose };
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
