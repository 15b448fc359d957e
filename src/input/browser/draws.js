// Turns every kind of draw call into the capture's one form, and keeps each canvas's latest frame.
import { Buffers, GL } from "./buffers.js";
import { CachedState } from "./cached.js";
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { Labels } from "./labels.js";
import { Layouts } from "./layouts.js";
import { Passes } from "./passes.js";
import { Picks } from "./picks.js";
import { PointStore } from "./points.js";
import { Positions } from "./positions.js";
import { Programs } from "./programs.js";
import { Textures } from "./textures.js";

/**
 * @typedef {object} Call
 * @property {number} mode
 * @property {number} first
 * @property {number} count
 * @property {number} [type] of the indices
 * @property {number} [instances]
 * @property {number} [base_vertex]
 * @property {number} [base_instance]
 * @property {number} [draw_id]
 *
 * @typedef {object} Canvas
 * @property {object[]} draws of its latest frame
 * @property {PointStore} points that those gave
 * @property {boolean} [unsampled] that frame was hurried, and gave none
 * @property {number} step when that frame was drawn
 * @property {{width: number, height: number, data: Uint8Array}} [picture]
 * @property {boolean} [pictureIsDue]
 * @property {boolean} [released] the page gave up its context after that frame
 * @property {number[]} [viewport]
 * @property {number} front
 * @property {number} cull
 * @property {{buffer: WebGLBuffer?, offset: number}[]} blocks
 * @property {number} [blockAlignment]
 * @property {WeakSet<WebGLProgram>} used
 */

export class Draws {
    /** A small full-screen pass may be a simulation, which later frames rest on. */
    static MOST_SIMULATED_TEXELS = 512 * 512;
    /** How many positions a draw gives. */
    static MOST_PICKS = 64;
    /** The later draws of a frame, and all in a hurried one, give only a few. */
    static MOST_FULLY_SAMPLED_DRAWS = 256;
    static FEW_PICKS = 4;

    /** Counts up, and each value is one frame. */
    step = 0;
    /** Whether draws that can only make a picture are recorded, but not drawn. */
    hurrying = false;
    /** Whether those draws give positions all the same, which costs about as much as drawing them. */
    thorough = false;
    total = 0;
    /** Whether the page tried to draw with a program that did not link. */
    unlinked = false;
    labels = new Labels();

    #buffers = new Buffers();
    #programs = new Programs();
    #positions = new Positions();
    #textures = new Textures();
    #layouts = new Layouts();
    /** @type {Map<WebGL2RenderingContext, Canvas>} */
    #canvases = new Map();
    /** @type {WeakSet<object>} */
    #extensions = new WeakSet();
    /** @type {OffscreenCanvas[]} */
    #transferable = [];

    /** @param {any} page a window or a worker */
    install(page) {
        this.labels.install(page);
        for (const kind of [page.HTMLCanvasElement, page.OffscreenCanvas])
            hookAfter(kind?.prototype, "getContext", (_, __, context) => this.labels.findEngines(page, context));
        hookAfter(page.HTMLCanvasElement?.prototype, "transferControlToOffscreen", (_, __, canvas) => {
            if (canvas.width > 0) this.#transferable.push(canvas);
        });
        for (const { prototype: methods } of [page.WebGLRenderingContext, page.WebGL2RenderingContext]) {
            for (const part of [this.#buffers, this.#positions, this.#programs, this.#textures]) part.install(methods);
            this.#watchState(methods);
            this.#watchDraws(methods, (gl) => gl);
            hookAround(methods, "getExtension", (call, gl, [name]) => {
                // With it, how many frames pass before a mesh appears is a matter of luck.
                if (/parallel_shader_compile/i.test(name)) return null;
                const extension = call();
                if (extension && !this.#extensions.has(extension)) this.#watchExtension(gl, extension);
                if (extension) this.#extensions.add(extension);
                return extension;
            });
        }
    }

    /**
     * @param {number} vertexCount of an offscreen draw
     * @param {number} texels of its target
     */
    static maySimulate(vertexCount, texels) {
        return vertexCount <= 6 && texels <= Draws.MOST_SIMULATED_TEXELS;
    }

    get lostContext() {
        return [...this.#canvases].some(
            ([gl, canvas]) => canvas.draws.length > 0 && !canvas.released && gl.isContextLost(),
        );
    }

    /** Whether a canvas stopped drawing in a frame that gave no positions. */
    get unsampled() {
        return [...this.#canvases.values()].some((canvas) => canvas.unsampled);
    }

    /** A canvas that has been sent to a worker has no size here. */
    get canvasesGivenAway() {
        return this.#transferable.filter((canvas) => canvas.width === 0 && canvas.height === 0).length;
    }

    /** What each canvas shows. */
    frame() {
        const drawn = [...this.#canvases.values()].filter((canvas) => canvas.draws.length > 0);
        for (const { points } of drawn) unhooked(() => points.read());
        const blank = { width: 1, height: 1, data: new Uint8Array(4) };
        return {
            pictures: drawn.map((canvas) => canvas.picture ?? blank),
            draws: drawn.flatMap((canvas, picture) => canvas.draws.map((draw) => ({ ...draw, picture }))),
        };
    }

    /** @param {WebGL2RenderingContext} gl */
    #canvasOf(gl) {
        const known = this.#canvases.get(gl);
        /** @type {Canvas} */
        const canvas = known ?? {
            draws: [],
            step: -1,
            front: GL.CCW,
            cull: GL.BACK,
            blocks: [],
            points: new PointStore(gl),
            used: new WeakSet(),
        };
        if (known) return canvas;
        this.#canvases.set(gl, canvas);
        const forget = () => {
            for (const part of [this.#positions, this.#textures, this.#layouts, CachedState]) part.forget(gl);
            canvas.points.dispose();
            Object.assign(canvas, { front: GL.CCW, cull: GL.BACK, blocks: [], viewport: undefined });
        };
        gl.canvas.addEventListener("webglcontextlost", forget);
        return canvas;
    }

    /**
     * A page may give a context back when it has done with it, and its last frame still counts.
     * @param {WebGL2RenderingContext} gl
     * @param {object} extension
     */
    #watchExtension(gl, extension) {
        this.#watchDraws(extension, () => gl);
        hookAround(extension, "loseContext", (call) => {
            if (gl.isContextLost()) return call();
            const canvas = this.#canvasOf(gl);
            unhooked(() => canvas.points.read());
            if (canvas.pictureIsDue) Draws.#takePicture(gl, canvas);
            canvas.released = true;
            return call();
        });
    }

    /** @param {any} methods */
    #watchState(methods) {
        hookAfter(methods, "useProgram", (gl, [program]) => {
            if (this.unlinked || this.#programs.describe(gl, program)?.interface !== null || gl.isContextLost()) return;
            this.unlinked = true;
            const shaders = /** @type {WebGLShader[]} */ (gl.getAttachedShaders(program) ?? []);
            const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
            console.error(logs.join("").replaceAll("\0", "") || gl.getProgramInfoLog(program));
        });
        // A call that WebGL refuses changes nothing.
        hookAfter(methods, "frontFace", (gl, [front]) => {
            if ([GL.CW, GL.CCW].includes(front)) this.#canvasOf(gl).front = front;
        });
        hookAfter(methods, "cullFace", (gl, [cull]) => {
            if ([GL.FRONT, GL.BACK, GL.FRONT_AND_BACK].includes(cull)) this.#canvasOf(gl).cull = cull;
        });
        hookAfter(methods, "viewport", (gl, args) => {
            const box = args.slice(0, 4).map((x) => x | 0);
            if (box[2] >= 0 && box[3] >= 0) this.#canvasOf(gl).viewport = box;
        });
        for (const name of ["bindBufferBase", "bindBufferRange"])
            hookAfter(methods, name, (gl, [target, index, buffer, offset = 0, size = 1]) => {
                if (target !== GL.UNIFORM_BUFFER) return;
                const canvas = this.#canvasOf(gl);
                const alignment = (canvas.blockAlignment ??= gl.getParameter(GL.UNIFORM_BUFFER_OFFSET_ALIGNMENT));
                if (!buffer || (offset >= 0 && offset % alignment === 0 && size > 0))
                    canvas.blocks[index] = { buffer, offset };
            });
    }

    /**
     * @param {any} owner a context's prototype, or an extension
     * @param {(self: any) => WebGL2RenderingContext} contextOf
     */
    #watchDraws(owner, contextOf) {
        for (const part of [this.#layouts, CachedState]) part.install(owner, contextOf);
        for (const name in owner)
            if (/^(draw|multiDraw)(Range)?(Arrays|Elements)/.test(name))
                hookAround(owner, name, (call, self, args) => {
                    const gl = contextOf(self);
                    if (unhooked(() => this.#record(gl, Draws.#callsOf(name, args)))) call();
                });
    }

    /**
     * @param {string} method
     * @param {any[]} args
     * @returns {Call[]}
     */
    static #callsOf(method, [mode, ...args]) {
        const indexed = method.includes("Elements");
        const keys = indexed ? ["count", "type", "first"] : ["first", "count"];
        if (method.includes("Range")) args.splice(0, 2);
        if (method.includes("Instanced")) keys.push("instances");
        if (method.includes("BaseVertex")) keys.push("base_vertex");
        if (method.includes("BaseInstance")) keys.push("base_instance");
        // In a multi-draw call, each argument but the type is a list and an offset into it.
        const multiple = method.startsWith("multi");
        const lists = keys.map((key) => (multiple && key !== "type" ? args.splice(0, 2) : [args.shift()]));
        return Array.from({ length: multiple ? args[0] : 1 }, (_, id) => {
            const values = lists.map(([list, offset]) => Math.trunc(offset === undefined ? list : list[offset + id]));
            const named = Object.fromEntries(keys.map((key, i) => [key, values[i] || 0]));
            return { mode, first: 0, count: 0, draw_id: id, ...named };
        });
    }

    /**
     * Returns whether the call should go on to GL.
     * @param {WebGL2RenderingContext} gl
     * @param {Call[]} calls
     */
    #record(gl, calls) {
        const canvas = this.#canvasOf(gl);
        const program = gl.getParameter(GL.CURRENT_PROGRAM);
        const linked = program && this.#programs.describe(gl, program);
        if (!linked?.interface) return true;
        if (canvas.step !== this.step) {
            canvas.points.dispose();
            Object.assign(canvas, { draws: [], step: this.step, released: false, unsampled: false });
        }
        this.#textures.enterStep(this.step);
        const discards = Passes.isModern(gl) && gl.isEnabled(GL.RASTERIZER_DISCARD);
        const state = {
            vertex: linked.vertex,
            fragment: linked.fragment,
            label: this.labels.current,
            viewport: (canvas.viewport ??= [...gl.getParameter(GL.VIEWPORT)]),
            offscreen: gl.getParameter(GL.FRAMEBUFFER_BINDING) !== null,
            writes_color: !discards && CachedState.colorMask(gl).includes(true),
            unsigned_targets: CachedState.unsignedTargets(gl),
            front: canvas.front,
            cull: gl.isEnabled(GL.CULL_FACE) ? canvas.cull : 0,
            ...(calls[0]?.mode >= GL.TRIANGLES && this.#inputs(gl, linked.interface)),
        };
        const indices = calls[0]?.type ? this.#indices(gl, calls[0].type) : undefined;
        const sampled = state.writes_color && calls[0]?.mode >= GL.TRIANGLES;
        const positions = sampled ? this.#sample(gl, linked, calls, indices) : [];
        for (const [part, call] of calls.entries())
            canvas.draws.push({ ...state, ...call, type: undefined, indices, positions: positions[part] });
        this.total += calls.length;

        const texels = state.viewport[2] * state.viewport[3];
        const simulates = state.offscreen && Draws.maySimulate(calls[0]?.count, texels);
        const needed = !this.hurrying || simulates || CachedState.feedsBack(gl) || !canvas.used.has(program);
        canvas.used.add(program);
        if (!this.hurrying) Draws.#takePictureSoon(gl, canvas);
        return needed;
    }

    /**
     * The `positions` of each part of a call. A hurried frame is nearly always thrown away, and so gives none.
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Linked} linked
     * @param {Call[]} calls
     * @param {import("./picks.js").Indices | undefined} indices
     */
    #sample(gl, linked, calls, indices) {
        const canvas = this.#canvasOf(gl);
        if (this.hurrying && !this.thorough) {
            canvas.unsampled = true;
            return [];
        }
        const isFull = !this.hurrying && canvas.draws.length + calls.length <= Draws.MOST_FULLY_SAMPLED_DRAWS;
        const most = isFull ? Draws.MOST_PICKS : Draws.FEW_PICKS;
        const parts = calls.map((call) => Picks.choose(call, indices, most, calls.length));
        if (parts.every((picks) => picks.length === 0)) return parts.map(() => ({ data: new Uint8Array() }));
        return this.#positions.sample(gl, linked, calls, parts, canvas.points);
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} type
     */
    #indices(gl, type) {
        const data = this.#buffers.lend(gl, gl.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING));
        const bits = type === GL.UNSIGNED_BYTE ? 8 : type === GL.UNSIGNED_SHORT ? 16 : 32;
        return { type, data, restart: "readBuffer" in gl ? 2 ** bits - 1 : undefined };
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {import("./programs.js").Interface} shader
     */
    #inputs(gl, shader) {
        /** @type {Record<"attributes" | "uniforms" | "textures", Record<string, unknown>>} */
        const inputs = { attributes: {}, uniforms: {}, textures: {} };
        for (const { name, location, columns } of shader.attributes)
            inputs.attributes[name] = Array.from({ length: columns }, (_, k) => this.#column(gl, location + k));
        const blocks = shader.bindings.map((binding) => {
            const { buffer, offset } = this.#canvasOf(gl).blocks[binding] ?? { buffer: null, offset: 0 };
            return this.#buffers.lend(gl, buffer).subarray(offset);
        });
        for (const uniform of shader.uniforms.values()) {
            const { name, member, values } = uniform;
            // Most frames are thrown away, so blocks are decoded only for those that are kept.
            if (member) inputs.uniforms[name] = { toJSON: () => Programs.decode(uniform, blocks[member.block]) };
            else if (uniform.scalar !== "sampler") inputs.uniforms[name] = values.slice();
            else
                for (const [element, unit] of values.entries()) {
                    const texture = this.#textures.describe(gl, uniform.type, unit, uniform.use);
                    inputs.textures[uniform.size > 1 ? `${name}[${element}]` : name] = texture;
                }
        }
        return inputs;
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} location
     */
    #column(gl, location) {
        const { enabled, buffer, pointer, divisor } = this.#layouts.at(gl, location);
        if (!enabled || !pointer) return { constant: CachedState.constant(gl, location) };
        return { data: this.#buffers.lend(gl, buffer ?? null), ...pointer, divisor };
    }

    /**
     * The browser clears a canvas once it has shown it, so the picture is taken as soon as the page's code returns.
     * @param {WebGL2RenderingContext} gl
     * @param {Canvas} canvas
     */
    static #takePictureSoon(gl, canvas) {
        if (canvas.pictureIsDue) return;
        canvas.pictureIsDue = true;
        queueMicrotask(() => canvas.pictureIsDue && Draws.#takePicture(gl, canvas));
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Canvas} canvas
     */
    static #takePicture(gl, canvas) {
        const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
        const data = new Uint8Array(4 * width * height);
        const read = () => gl.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, data);
        unhooked(() => Passes.withReadFramebuffer(gl, null, read));
        Object.assign(canvas, { pictureIsDue: false }, data.length > 0 && { picture: { width, height, data } });
    }
}
