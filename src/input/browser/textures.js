// Reads textures back, once for each change. WebGL cannot be asked their sizes, so uploads are watched.
import { Buffers, GL } from "./buffers.js";
import { hookAfter } from "./hook.js";
import { Passes } from "./passes.js";

/**
 * @typedef {{type: number, data: Uint8Array, srgb?: boolean}} Texels
 *
 * @typedef {object} Texture
 * @property {number} width
 * @property {number} height
 * @property {number} layers
 * @property {number} [type] of its last upload
 * @property {Record<number, number>} parameters
 * @property {boolean} [drawnTo]
 * @property {Texels | null} [texels] null if they cannot be read
 * @property {Texels & {width: number, height: number} | null} [reduced] in place of texels that are too many
 * @property {{format: number, data: Uint8Array, flipped: boolean}} [upload] for formats that cannot be drawn to
 */

export class Textures {
    static MOST_FRAGMENT_TEXELS = 1024 * 1024;
    static MOST_VERTEX_TEXELS = 4096 * 4096;
    /** @type {Record<number, number>} */
    static BINDINGS = { [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D, [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY };
    /** @type {Record<number, number>} */
    static TARGETS = {
        [GL.SAMPLER_2D]: GL.TEXTURE_2D,
        [GL.INT_SAMPLER_2D]: GL.TEXTURE_2D,
        [GL.UNSIGNED_INT_SAMPLER_2D]: GL.TEXTURE_2D,
        [GL.SAMPLER_2D_ARRAY]: GL.TEXTURE_2D_ARRAY,
        [GL.INT_SAMPLER_2D_ARRAY]: GL.TEXTURE_2D_ARRAY,
        [GL.UNSIGNED_INT_SAMPLER_2D_ARRAY]: GL.TEXTURE_2D_ARRAY,
    };
    /**
     * Which stored channel gives each of R, G, B and A; -1 gives 0, and -2 gives 1.
     * @type {Record<number, number[]>}
     */
    static CHANNELS = {
        [GL.ALPHA]: [-1, -1, -1, 0],
        [GL.LUMINANCE]: [0, 0, 0, -2],
        [GL.LUMINANCE_ALPHA]: [0, 0, 0, 1],
        [GL.RGB]: [0, 1, 2, -2],
    };

    /** @type {WeakMap<WebGLTexture, Texture>} */
    #known = new WeakMap();

    /** @param {any} methods a context's prototype */
    install(methods) {
        /** @type {Record<string, (args: any[], gl: WebGL2RenderingContext) => Partial<Texture> | false>} */
        const changes = {
            texStorage2D: ([, , , width, height]) => ({ width, height }),
            texStorage3D: ([, , , width, height, layers]) => ({ width, height, layers }),
            texImage2D: (args, gl) => !args[1] && Textures.#describeUpload(gl, args),
            texImage3D: ([, level, , width, height, layers]) => !level && { width, height, layers },
            compressedTexImage2D: ([, level, , width, height]) => !level && { width, height },
            copyTexImage2D: ([, level, , , , width, height]) => !level && { width, height },
            texSubImage2D: () => ({}),
            texSubImage3D: () => ({}),
            copyTexSubImage2D: () => ({}),
            copyTexSubImage3D: () => ({}),
        };
        for (const [name, change] of Object.entries(changes))
            hookAfter(methods, name, (gl, args) => {
                const texture = this.#bound(gl, args[0]);
                const changed = texture && change(args, gl);
                if (changed) Object.assign(texture, { texels: undefined, reduced: undefined, upload: undefined }, changed);
            });
        for (const name of ["texParameteri", "texParameterf"])
            hookAfter(methods, name, (gl, [target, key, value]) => {
                const texture = this.#bound(gl, target);
                if (texture) texture.parameters[key] = value;
            });
        hookAfter(methods, "framebufferTexture2D", (_, [, , , to]) => to && (this.#about(to).drawnTo = true));
        hookAfter(methods, "framebufferTextureLayer", (_, [, , to]) => to && (this.#about(to).drawnTo = true));
    }

    /**
     * The capture's entry for what a sampler of the GLSL type `type` finds on `unit`.
     * @param {WebGL2RenderingContext} gl
     * @param {number} type
     * @param {number} unit
     * @param {boolean} movesVertices
     */
    describe(gl, type, unit, movesVertices) {
        const target = Textures.TARGETS[type];
        if (!target) return { target: GL.NONE };
        const active = gl.getParameter(GL.ACTIVE_TEXTURE);
        gl.activeTexture(GL.TEXTURE0 + unit);
        const handle = gl.getParameter(Textures.BINDINGS[target]);
        const sampler = "bindSampler" in gl && gl.getParameter(GL.SAMPLER_BINDING);
        gl.activeTexture(active);
        const texture = handle && this.#about(handle);
        if (!texture?.width) return { target, ...Textures.#UNBOUND };
        const { width, height, layers, drawnTo } = texture;
        const most = movesVertices ? Textures.MOST_VERTEX_TEXELS : drawnTo ? 0 : Textures.MOST_FRAGMENT_TEXELS;
        if (width * height * layers > most) {
            if (drawnTo || target !== GL.TEXTURE_2D) return { target };
            if (texture.reduced === undefined)
                texture.reduced = Textures.#reduce(Textures.#readBack(gl, target, handle, texture), width, height);
            return { target, ...(texture.reduced && { srgb: texture.reduced.srgb, reduced: texture.reduced }) };
        }
        if (drawnTo || texture.texels === undefined)
            texture.texels = Textures.#convertUpload(texture) ?? Textures.#readBack(gl, target, handle, texture);
        const [s = GL.REPEAT, t = GL.REPEAT, filter = GL.LINEAR] = [
            GL.TEXTURE_WRAP_S,
            GL.TEXTURE_WRAP_T,
            GL.TEXTURE_MAG_FILTER,
        ].map((key) => (sampler ? gl.getSamplerParameter(sampler, key) : texture.parameters[key]));
        return { target, ...(texture.texels && { width, height, layers, wrap: [s, t], filter, ...texture.texels }) };
    }

    static #UNBOUND = { width: 1, height: 1, type: GL.UNSIGNED_BYTE, data: Uint8Array.of(0, 0, 0, 255) };

    /** @param {WebGLTexture} handle */
    #about(handle) {
        const texture = this.#known.get(handle) ?? { width: 0, height: 0, layers: 1, parameters: {} };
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

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {any[]} args of texImage2D
     */
    static #describeUpload(gl, args) {
        if (args.length === 6) {
            const [type, from] = args.slice(4);
            const width = from.naturalWidth ?? from.videoWidth ?? from.width;
            return { width, height: from.naturalHeight ?? from.videoHeight ?? from.height, type };
        }
        const [, , stored, width, height, , format, type, pixels, start] = args;
        const undrawable = format === GL.RGB ? type === GL.FLOAT : stored === format && format in Textures.CHANNELS;
        if (!undrawable || !ArrayBuffer.isView(pixels)) return { width, height, type };
        const flipped = gl.getParameter(GL.UNPACK_FLIP_Y_WEBGL);
        return { width, height, type, upload: { format, data: Buffers.bytesOf(pixels, start).slice(), flipped } };
    }

    /**
     * A smaller copy, which still shows whether it is a normal map, and which way its green points.
     * @param {Texels | null} texels
     * @param {number} columns
     * @param {number} rows
     */
    static #reduce(texels, columns, rows) {
        if (texels?.type !== GL.UNSIGNED_BYTE) return null;
        let block = 1;
        while (Math.ceil(columns / block) * Math.ceil(rows / block) > Textures.MOST_FRAGMENT_TEXELS) block *= 2;
        const [width, height] = [Math.ceil(columns / block), Math.ceil(rows / block)];
        const sums = new Uint32Array(4 * width * height);
        for (let y = 0; y < height * block; y++)
            for (let x = 0; x < width * block; x++) {
                const from = 4 * (Math.min(y, rows - 1) * columns + Math.min(x, columns - 1));
                const to = 4 * (Math.floor(y / block) * width + Math.floor(x / block));
                for (let channel = 0; channel < 4; channel++) sums[to + channel] += texels.data[from + channel];
            }
        return { ...texels, width, height, data: new Uint8Array(sums.map((sum) => Math.round(sum / block ** 2))) };
    }

    /**
     * @param {Texture} texture
     * @returns {Texels | undefined}
     */
    static #convertUpload({ upload, type, width, height }) {
        if (!upload || (type !== GL.FLOAT && type !== GL.UNSIGNED_BYTE)) return undefined;
        const from = type === GL.FLOAT ? new Float32Array(upload.data.buffer) : upload.data;
        const to = new (type === GL.FLOAT ? Float32Array : Uint8Array)(4 * width * height);
        const channels = Textures.CHANNELS[upload.format];
        const count = Math.max(...channels) + 1;
        if (from.length !== count * width * height) return undefined;
        const one = type === GL.FLOAT ? 1 : 255;
        for (let i = 0; i < to.length; i++) {
            const [x, y, channel] = [(i >> 2) % width, Math.floor((i >> 2) / width), channels[i % 4]];
            const texel = (upload.flipped ? height - 1 - y : y) * width + x;
            to[i] = channel >= 0 ? from[count * texel + channel] : channel === -2 ? one : 0;
        }
        return { type, data: new Uint8Array(to.buffer) };
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} target
     * @param {WebGLTexture} handle
     * @param {Texture} texture
     * @returns {Texels | null}
     */
    static #readBack(gl, target, handle, { width, height, layers, type: uploaded }) {
        const modern = "readBuffer" in gl;
        gl.getExtension(modern ? "EXT_color_buffer_float" : "WEBGL_color_buffer_float");
        const attach = (/** @type {number} */ point, /** @type {number} */ layer) =>
            target === GL.TEXTURE_2D
                ? gl.framebufferTexture2D(point, GL.COLOR_ATTACHMENT0, target, handle, 0)
                : gl.framebufferTextureLayer(point, GL.COLOR_ATTACHMENT0, handle, 0, layer);
        const framebuffer = gl.createFramebuffer();
        const texels = Passes.withReadFramebuffer(gl, framebuffer, (point) => {
            attach(point, 0);
            if (gl.checkFramebufferStatus(point) !== GL.FRAMEBUFFER_COMPLETE) return null;
            const ask = (/** @type {number} */ key) =>
                modern && gl.getFramebufferAttachmentParameter(point, GL.COLOR_ATTACHMENT0, key);
            const HALF_FLOAT_OES = 0x8d61;
            const stored = ask(GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) || uploaded;
            const [type, format, Numbers] =
                stored === GL.FLOAT || stored === HALF_FLOAT_OES
                    ? [GL.FLOAT, GL.RGBA, Float32Array]
                    : stored === GL.INT || stored === GL.UNSIGNED_INT
                      ? [stored, GL.RGBA_INTEGER, stored === GL.INT ? Int32Array : Uint32Array]
                      : [GL.UNSIGNED_BYTE, GL.RGBA, Uint8Array];
            const each = 4 * width * height;
            const numbers = new Numbers(each * layers);
            for (let layer = 0; layer < layers; layer++) {
                attach(point, layer);
                gl.readPixels(0, 0, width, height, format, type, numbers.subarray(layer * each));
            }
            const srgb = ask(GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === GL.SRGB;
            return { type, data: new Uint8Array(numbers.buffer), srgb };
        });
        gl.deleteFramebuffer(framebuffer);
        return texels;
    }
}
