// Copies of buffers and textures as a pass read them. The pass's own command encoder makes them as it ends, and they
// stay on the device until a frame is handed over.

/**
 * @typedef {ReturnType<import("./webgpu_objects.js").GpuObjects["view"]>} View
 * @typedef {{buffer: GPUBuffer, width: number, height: number, layers: number, rowBytes: number, pitch: number}} Level
 * @typedef {{scalar: "u8" | "f32" | "u32" | "i32", srgb: boolean, levels: Level[]}} Texels as RGBA
 */

export class Snapshots {
    /** Between the rows of a texture's copy, in bytes. */
    static ROW_ALIGNMENT = 256;
    static GROUP_SIDE = 8;
    /** @type {WeakMap<GPUDevice, Map<string, GPUComputePipeline>>} */
    static #readers = new WeakMap();

    #device;
    #encoder;
    /** @type {GPUBuffer[]} */
    #made = [];
    /** @type {Map<GPUBuffer, GPUBuffer>} */
    buffers = new Map();
    /** By the view that was bound. @type {Map<object, Texels>} */
    textures = new Map();

    /**
     * @param {GPUDevice} device
     * @param {GPUCommandEncoder} encoder
     */
    constructor(device, encoder) {
        this.#device = device;
        this.#encoder = encoder;
    }

    /** @param {GPUBuffer | undefined} buffer */
    addBuffer(buffer) {
        if (!buffer || this.buffers.has(buffer)) return;
        const copy = this.#createBuffer(Math.ceil(buffer.size / 4) * 4);
        this.#encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size - (buffer.size % 4));
        this.buffers.set(buffer, copy);
    }

    /** The narrowest that holds its values. @param {string} format */
    static scalarOf(format) {
        if (/int$/.test(format)) return /uint$/.test(format) ? "u32" : "i32";
        return /float|snorm|16|10a2|^eac/.test(format) ? "f32" : "u8";
    }

    /**
     * Undefined if it is of a kind that is not recorded, or too large for the device's buffers.
     * @param {View} view
     * @param {Texels["scalar"]} scalar
     * @param {number} levelCount
     * @returns {Texels | undefined}
     */
    copyTexture(view, scalar, levelCount) {
        const { texture, dimension, format } = view;
        if (!/^[23]d/.test(dimension) || texture.sampleCount > 1 || /depth|stencil/.test(texture.format))
            return undefined;
        const levels = Array.from({ length: levelCount }, (_, level) =>
            this.#copyLevel(view, scalar, view.baseMipLevel + level),
        );
        return levels.every((level) => !!level) ? { scalar, srgb: /srgb/.test(format), levels } : undefined;
    }

    /**
     * @param {GPUDevice} device
     * @param {GPUBuffer} buffer
     */
    static async read(device, buffer) {
        const mapped = device.createBuffer({
            size: buffer.size,
            usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
        });
        const encoder = device.createCommandEncoder();
        encoder.copyBufferToBuffer(buffer, 0, mapped, 0, buffer.size);
        device.queue.submit([encoder.finish()]);
        await mapped.mapAsync(GPUMapMode.READ);
        const bytes = new Uint8Array(mapped.getMappedRange().slice(0));
        mapped.destroy();
        return bytes;
    }

    dispose() {
        for (const buffer of this.#made) buffer.destroy();
    }

    /** It can stand in for the page's own in a draw. @param {number} size */
    #createBuffer(size) {
        const { COPY_SRC, COPY_DST, VERTEX, UNIFORM, STORAGE } = GPUBufferUsage;
        const buffer = this.#device.createBuffer({ size, usage: COPY_SRC | COPY_DST | VERTEX | UNIFORM | STORAGE });
        this.#made.push(buffer);
        return buffer;
    }

    /**
     * @param {View} view
     * @param {Texels["scalar"]} scalar
     * @param {number} mipLevel
     * @returns {Level | undefined}
     */
    #copyLevel(view, scalar, mipLevel) {
        const { texture, dimension, baseArrayLayer } = view;
        const shrunk = (/** @type {number} */ size) => size >> mipLevel || 1;
        const [width, height] = [shrunk(texture.width), shrunk(texture.height)];
        const layers = dimension === "3d" ? shrunk(texture.depthOrArrayLayers) : view.layers;
        const rowBytes = width * (scalar === "u8" ? 4 : 16);
        const pitch = Math.ceil(rowBytes / Snapshots.ROW_ALIGNMENT) * Snapshots.ROW_ALIGNMENT;
        const isAsWanted =
            (scalar === "u8" ? /^rgba8unorm/ : /^rgba32/).test(texture.format) && view.swizzle === "rgba";
        const { maxBufferSize, maxStorageBufferBindingSize } = this.#device.limits;
        if (pitch * height * layers > (isAsWanted ? maxBufferSize : maxStorageBufferBindingSize)) return undefined;
        const level = { buffer: this.#createBuffer(pitch * height * layers), width, height, layers, rowBytes, pitch };
        const to = { buffer: level.buffer, bytesPerRow: pitch, rowsPerImage: height };
        if (isAsWanted)
            this.#encoder.copyTextureToBuffer({ texture, mipLevel, origin: [0, 0, baseArrayLayer] }, to, [
                width,
                height,
                layers,
            ]);
        else this.#convert(view, scalar, mipLevel, level);
        return level;
    }

    /**
     * @param {View} view
     * @param {Texels["scalar"]} scalar
     * @param {number} baseMipLevel
     * @param {Level} level
     */
    #convert({ texture, dimension, format, swizzle, baseArrayLayer, layers }, scalar, baseMipLevel, level) {
        const pipeline = this.#readerOf(dimension, scalar, /srgb/.test(format));
        const part = {
            dimension,
            format,
            swizzle,
            baseMipLevel,
            mipLevelCount: 1,
            baseArrayLayer,
            arrayLayerCount: layers,
        };
        const entries = [
            { binding: 0, resource: texture.createView({ ...part, usage: GPUTextureUsage.TEXTURE_BINDING }) },
            { binding: 1, resource: { buffer: level.buffer } },
        ];
        const pass = this.#encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, this.#device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(
            Math.ceil(level.width / Snapshots.GROUP_SIDE),
            Math.ceil(level.height / Snapshots.GROUP_SIDE),
            level.layers,
        );
        pass.end();
    }

    /**
     * @param {string} dimension
     * @param {Texels["scalar"]} scalar
     * @param {boolean} srgb the view decodes what is to stay encoded
     */
    #readerOf(dimension, scalar, srgb) {
        const place = { "2d": "at.xy", "2d-array": "at.xy, at.z", "3d": "at" }[dimension];
        const encoded =
            "vec4f(select(1.055 * pow(v.rgb, vec3f(1 / 2.4)) - 0.055, 12.92 * v.rgb, v.rgb < vec3f(0.0031308)), v.a)";
        const code = `
            @group(0) @binding(0) var source: texture_${dimension.replace("-", "_")}<${scalar === "u8" ? "f32" : scalar}>;
            @group(0) @binding(1) var<storage, read_write> texels: array<${scalar === "u8" ? "u32" : `vec4<${scalar}>`}>;
            const ROW_TEXELS = ${Snapshots.ROW_ALIGNMENT / (scalar === "u8" ? 4 : 16)}u;
            @compute @workgroup_size(${Snapshots.GROUP_SIDE}, ${Snapshots.GROUP_SIDE})
            fn copy(@builtin(global_invocation_id) at: vec3u) {
                let size = textureDimensions(source).xy;
                if (any(at.xy >= size)) { return; }
                let v = textureLoad(source, ${place}, 0);
                let pitch = (size.x + ROW_TEXELS - 1) / ROW_TEXELS * ROW_TEXELS;
                texels[(at.z * size.y + at.y) * pitch + at.x] = ${scalar === "u8" ? `pack4x8unorm(${srgb ? encoded : "v"})` : "v"};
            }`;
        const known = Snapshots.#readers.get(this.#device) ?? new Map();
        Snapshots.#readers.set(this.#device, known);
        if (!known.has(code))
            known.set(
                code,
                this.#device.createComputePipeline({
                    layout: "auto",
                    compute: { module: this.#device.createShaderModule({ code }) },
                }),
            );
        return known.get(code);
    }
}
