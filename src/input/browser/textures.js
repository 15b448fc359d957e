// Describes textures, once for each change. WebGL cannot be asked their sizes and formats, so uploads are watched.
import { TextureBudget } from "./budget.js";
import { GL } from "./buffers.js";
import { hookAfter } from "./hook.js";
import { Passes } from "./passes.js";
import { Texels } from "./texels.js";

/**
 * @typedef {{width: number, height: number, layers: number}} Size
 * @typedef {Size & {format: number, type?: number}} Level
 * @typedef {{glsl: string, target: number, integers?: number}} SamplerType
 *
 * @typedef {object} Use
 * @property {string} sampler the uniform's name
 * @property {boolean} byVertices the vertex shader's text has the sampler's name
 * @property {boolean} beyondDeclaration it has it twice or more, where some engines declare every sampler in both stages
 * @property {boolean} onSurface it has the name, or a longer name that holds it, as `bumpMapUv` does for a material's map
 *
 * @typedef {import("./budget.js").Cost & {read: (unit: number) => object, entry?: object}} Reading
 * `read` gives the capture's entry, while the texture is bound to that unit, and `entry` keeps it
 *
 * @typedef {object} Texture
 * @property {Level[]} levels those that were uploaded
 * @property {number} [storedLevels] how many it has, if it is immutable
 * @property {boolean} [drawnTo]
 * @property {Map<string, Reading>} entries by how it was sampled
 */

export class Textures {
    /** @type {Record<number, number>} */
    static BINDINGS = {
        [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
        [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
        [GL.TEXTURE_3D]: GL.TEXTURE_BINDING_3D,
    };
    /** @type {Map<number, SamplerType>} */
    static SAMPLERS = new Map();
    static {
        const constants = /** @type {any} */ (GL);
        for (const [shape, glsl] of [
            ["2D", "2D"],
            ["2D_ARRAY", "2DArray"],
            ["3D", "3D"],
        ])
            for (const [scalar, letter] of [
                ["", ""],
                ["INT", "i"],
                ["UNSIGNED_INT", "u"],
            ])
                this.SAMPLERS.set(constants[`${scalar && `${scalar}_`}SAMPLER_${shape}`], {
                    glsl: `${letter}sampler${glsl}`,
                    target: constants[`TEXTURE_${shape}`],
                    integers: constants[scalar],
                });
    }
    /** Ranges of GL's numbers for formats: plain, S3TC, BPTC, ETC2 and ASTC. */
    static SRGB_FORMATS = [
        [GL.SRGB, GL.SRGB8_ALPHA8],
        [0x8c4c, 0x8c4f],
        [0x8e8d, 0x8e8d],
        ...[0x9275, 0x9277, 0x9279].map((format) => [format, format]),
        [0x93d0, 0x93dd],
    ];
    /** The others that bytes can hold: unsized, sized, S3TC, unsigned RGTC, BPTC, ETC and ASTC. */
    static BYTE_FORMATS = [
        [GL.ALPHA, GL.LUMINANCE_ALPHA],
        ...[GL.R8, GL.RG8, GL.RGB8, GL.RGBA8, GL.RGB565, GL.RGBA4, GL.RGB5_A1].map((format) => [format, format]),
        [0x83f0, 0x83f3],
        ...[0x8dbb, 0x8dbd, 0x8e8c, 0x8d64].map((format) => [format, format]),
        [0x9274, 0x9278],
        [0x93b0, 0x93bd],
    ];
    /** With the last, which is HALF_FLOAT_OES, these make an unsized format one of floats. */
    static FLOAT_TYPES = [GL.FLOAT, GL.HALF_FLOAT, 0x8d61];
    static UNBOUND = { width: 1, height: 1, type: GL.UNSIGNED_BYTE, data: Uint8Array.of(0, 0, 0, 255) };

    #texels = new Texels();
    #budget = new TextureBudget();
    #step = 0;
    /** @type {WeakMap<WebGLTexture, Texture>} */
    #known = new WeakMap();
    /** What the page asked of each texture and sampler object. @type {WeakMap<object, Record<number, number>>} */
    #parameters = new WeakMap();

    /** @param {any} methods a context's prototype */
    install(methods) {
        /** @type {Record<string, (args: any[]) => Level>} */
        const allocations = {
            texStorage2D: ([format, width, height]) => ({ format, width, height, layers: 1 }),
            texStorage3D: ([format, width, height, layers]) => ({ format, width, height, layers }),
            texImage2D: (args) => Textures.#describeUpload(args),
            texImage3D: ([format, width, height, layers]) => ({ format, width, height, layers }),
            compressedTexImage2D: ([format, width, height]) => ({ format, width, height, layers: 1 }),
            compressedTexImage3D: ([format, width, height, layers]) => ({ format, width, height, layers }),
            copyTexImage2D: ([format, , , width, height]) => ({ format, width, height, layers: 1 }),
        };
        for (const [name, describe] of Object.entries(allocations))
            hookAfter(methods, name, (gl, [target, level, ...args]) => {
                const texture = this.#bound(gl, target);
                if (!texture || texture.storedLevels) return;
                const { width, height, layers, ...rest } = describe(args);
                const made = { width: width | 0, height: height | 0, layers: layers | 0, ...rest };
                if (name.includes("Storage")) Object.assign(texture, { levels: [made], storedLevels: level });
                else texture.levels[level] = made;
                texture.entries.clear();
            });
        for (const name of Object.keys(methods).filter((key) => /TexSubImage|texSubImage|generateMipmap/.test(key)))
            hookAfter(methods, name, (gl, [target]) => this.#bound(gl, target)?.entries.clear());
        for (const letter of ["i", "f"]) {
            hookAfter(methods, `texParameter${letter}`, (gl, [target, key, value]) => {
                this.#noteParameter(this.#bound(gl, target), key, value);
            });
            hookAfter(methods, `samplerParameter${letter}`, (_, [sampler, key, value]) => {
                this.#noteParameter(sampler, key, value);
            });
        }
        hookAfter(methods, "framebufferTexture2D", (_, [, , , to]) => to && (this.#about(to).drawnTo = true));
        hookAfter(methods, "framebufferTextureLayer", (_, [, , to]) => to && (this.#about(to).drawnTo = true));
    }

    /** Each frame has a budget of its own. @param {number} step */
    enterStep(step) {
        if (step !== this.#step) this.#budget = new TextureBudget();
        this.#step = step;
    }

    /** For when a context is lost, and its objects with it. @param {WebGL2RenderingContext} gl */
    forget(gl) {
        this.#texels.forget(gl);
    }

    /**
     * The capture's entry for what a sampler of the GLSL type `type` finds on `unit`.
     * @param {WebGL2RenderingContext} gl
     * @param {number} type
     * @param {number} unit
     * @param {Use} use
     */
    describe(gl, type, unit, use) {
        const kind = Textures.SAMPLERS.get(type);
        if (!kind) return { target: GL.NONE };
        const active = gl.getParameter(GL.ACTIVE_TEXTURE);
        gl.activeTexture(GL.TEXTURE0 + unit);
        const entry = this.#describeBound(gl, kind, unit, use);
        gl.activeTexture(active);
        return { target: kind.target, ...entry };
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {SamplerType} kind
     * @param {number} unit
     * @param {Use} use
     */
    #describeBound(gl, kind, unit, use) {
        const texture = this.#bound(gl, kind.target);
        if (!texture) return Textures.UNBOUND;
        if ((texture.drawnTo && !use.onSurface) || (kind.target === GL.TEXTURE_3D && !use.byVertices)) return {};
        const sampler = Passes.isModern(gl) ? gl.getParameter(GL.SAMPLER_BINDING) : null;
        const key = JSON.stringify([
            kind.glsl,
            use.byVertices,
            this.#parameters.get(texture),
            sampler && [this.#parameters.get(sampler)],
        ]);
        if (texture.drawnTo) texture.entries.clear();
        const reading = texture.entries.get(key) ?? this.#planReading(gl, texture, kind, use.byVertices);
        if (!reading) return Textures.UNBOUND;
        texture.entries.set(key, reading);
        if (!this.#budget.admits(reading, use)) return {};
        return (reading.entry ??= reading.read(unit));
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Texture} texture
     * @param {SamplerType} kind
     * @param {boolean} byVertices
     * @returns {Reading | undefined} nothing for a texture that has no texels
     */
    #planReading(gl, texture, { glsl, target, integers }, byVertices) {
        const [base, ...coarser] = Textures.#levelsOf(gl, texture, target);
        if (!base?.width || !base.height) return undefined;
        const among = (/** @type {number[][]} */ ranges) =>
            ranges.some(([from, to]) => from <= base.format && base.format <= to);
        const srgb = among(Textures.SRGB_FORMATS);
        const ofBytes = srgb || (among(Textures.BYTE_FORMATS) && !Textures.FLOAT_TYPES.includes(base.type ?? 0));
        const type = integers ?? (ofBytes ? GL.UNSIGNED_BYTE : GL.FLOAT);
        const { width, height, layers } = base;
        const read = (/** @type {number} */ unit) => {
            const readLevel = (/** @type {Size} */ size, /** @type {number} */ level) =>
                this.#texels.read(gl, { ...size, sampler: glsl, unit, type, srgb, level });
            const data = readLevel(base, 0);
            if (!data) return {};
            const { wrap, filter, min_filter, lod } = Textures.#samplingOf(gl, target);
            const entry = { width, height, layers, type, data, srgb, wrap, filter };
            if (!byVertices) return entry;
            const mipmaps = min_filter === GL.NEAREST || min_filter === GL.LINEAR ? [] : coarser;
            const levels = mipmaps.map((size, i) => ({ data: readLevel(size, i + 1) }));
            return { ...entry, min_filter, lod, levels };
        };
        return { texels: width * height * layers, texelBytes: type === GL.UNSIGNED_BYTE ? 4 : 16, read };
    }

    /**
     * GL is asked, since it may have refused what the page set. A sampler object overrides the texture's own settings.
     * @param {WebGL2RenderingContext} gl
     * @param {number} target
     */
    static #samplingOf(gl, target) {
        const modern = Passes.isModern(gl);
        const sampler = modern && gl.getParameter(GL.SAMPLER_BINDING);
        const ask = (/** @type {number} */ key) =>
            sampler ? gl.getSamplerParameter(sampler, key) : gl.getTexParameter(target, key);
        return {
            wrap: [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, ...(target === GL.TEXTURE_3D ? [GL.TEXTURE_WRAP_R] : [])].map(
                ask,
            ),
            filter: ask(GL.TEXTURE_MAG_FILTER),
            min_filter: ask(GL.TEXTURE_MIN_FILTER),
            lod: modern ? [ask(GL.TEXTURE_MIN_LOD), ask(GL.TEXTURE_MAX_LOD), 0] : [-1000, 1000, 0],
        };
    }

    /**
     * The levels that a complete texture has, from its base level on.
     * @param {WebGL2RenderingContext} gl
     * @param {Texture} texture
     * @param {number} target
     */
    static #levelsOf(gl, { levels, storedLevels = Infinity }, target) {
        const [base, most] = Passes.isModern(gl)
            ? [GL.TEXTURE_BASE_LEVEL, GL.TEXTURE_MAX_LEVEL].map((key) =>
                  Math.min(gl.getTexParameter(target, key), storedLevels - 1),
              )
            : [0, Infinity];
        const half = (/** @type {number} */ side) => Math.max(side >> 1, 1);
        /** @type {(Level | undefined)[]} */
        const chain = [levels[0]];
        for (let level = 1; level <= Math.max(base, most) && level < 32; level++) {
            const finer = chain[level - 1];
            const layers = target === GL.TEXTURE_3D ? half(finer?.layers ?? 1) : (finer?.layers ?? 1);
            const halved = finer && { ...finer, width: half(finer.width), height: half(finer.height), layers };
            if (level > base && (!finer || (finer.width === 1 && finer.height === 1 && finer.layers === layers))) break;
            chain.push((level <= base && levels[level]) || halved);
        }
        return /** @type {Level[]} */ (chain.slice(base));
    }

    /**
     * @param {object | undefined} owner
     * @param {number} key
     * @param {number} value
     */
    #noteParameter(owner, key, value) {
        if (owner) this.#parameters.set(owner, { ...this.#parameters.get(owner), [key]: value });
    }

    /** @param {WebGLTexture} handle */
    #about(handle) {
        /** @type {Texture} */
        const texture = this.#known.get(handle) ?? { levels: [], entries: new Map() };
        this.#known.set(handle, texture);
        return texture;
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} target
     * @returns {Texture | undefined}
     */
    #bound(gl, target) {
        const handle = Textures.BINDINGS[target] && gl.getParameter(Textures.BINDINGS[target]);
        return handle ? this.#about(handle) : undefined;
    }

    /** @param {any[]} args of texImage2D, after the target and the level */
    static #describeUpload(args) {
        if (args.length > 4) {
            const [format, width, height, , , type] = args;
            return { format, width, height, layers: 1, type };
        }
        const [format, , type, from] = args;
        const width = from.naturalWidth ?? from.videoWidth ?? from.displayWidth ?? from.width;
        const height = from.naturalHeight ?? from.videoHeight ?? from.displayHeight ?? from.height;
        return { format, width, height, layers: 1, type };
    }
}
