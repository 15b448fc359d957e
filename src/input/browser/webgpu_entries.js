// A pass that has run, read back and put in the capture's terms. Its shaders are still WGSL; see Threads.frame.
import { GL } from "./buffers.js";
import { Draws } from "./draws.js";
import { unhooked } from "./hook.js";
import { Picks } from "./picks.js";
import { Snapshots } from "./webgpu_snapshots.js";

/** @typedef {import("./webgpu_encoders.js").EncodedDraw} EncodedDraw */

export class PassEntries {
    /** @type {Record<string, number>} OpenGL's numbers for WebGPU's words */
    static CODES = {
        "point-list": GL.POINTS,
        "line-list": GL.LINES,
        "line-strip": GL.LINE_STRIP,
        "triangle-list": GL.TRIANGLES,
        "triangle-strip": GL.TRIANGLE_STRIP,
        ccw: GL.CCW,
        cw: GL.CW,
        none: 0,
        front: GL.FRONT,
        back: GL.BACK,
        repeat: GL.REPEAT,
        "mirror-repeat": GL.MIRRORED_REPEAT,
        "clamp-to-edge": GL.CLAMP_TO_EDGE,
        nearest: GL.NEAREST,
        linear: GL.LINEAR,
        "2d": GL.TEXTURE_2D,
        "2d-array": GL.TEXTURE_2D_ARRAY,
        "3d": GL.TEXTURE_3D,
        cube: GL.TEXTURE_CUBE_MAP,
        u8: GL.UNSIGNED_BYTE,
        s8: GL.BYTE,
        u10: GL.UNSIGNED_INT_2_10_10_10_REV,
        u16: GL.UNSIGNED_SHORT,
        s16: GL.SHORT,
        f16: GL.HALF_FLOAT,
        u32: GL.UNSIGNED_INT,
        s32: GL.INT,
        i32: GL.INT,
        f32: GL.FLOAT,
    };
    static BGRA = 0x80e1;

    #pass;
    #snapshots;
    #objects;
    /** Of each snapshot. @type {Map<GPUBuffer, Uint8Array>} */
    #bytes = new Map();

    /**
     * @param {import("./webgpu_encoders.js").EncodedPass} pass
     * @param {Snapshots} snapshots
     * @param {import("./webgpu_objects.js").GpuObjects} objects
     */
    constructor(pass, snapshots, objects) {
        this.#pass = pass;
        this.#snapshots = snapshots;
        this.#objects = objects;
    }

    /** @param {import("./webgpu_positions.js").GpuPositions} positions */
    async read(positions) {
        const { buffers, textures } = this.#snapshots;
        const levels = [...textures.values(), this.#pass.picture].flatMap((texels) => texels?.levels ?? []);
        const read = (/** @type {GPUBuffer} */ buffer) => unhooked(() => Snapshots.read(this.#pass.device, buffer));
        await Promise.all([
            ...[...buffers.values()].map(async (buffer) => this.#bytes.set(buffer, await read(buffer))),
            ...levels.map(async (level) =>
                this.#bytes.set(level.buffer, PassEntries.#packed(await read(level.buffer), level)),
            ),
        ]);
        const drawn = this.#pass.draws.filter(({ pipeline }) => pipeline.writesColor);
        const draws = await Promise.all(drawn.map((draw, i) => this.#describe(draw, positions, i)));
        return { draws, picture: this.#picture() };
    }

    /**
     * @param {Uint8Array} bytes
     * @param {import("./webgpu_snapshots.js").Level} level
     */
    static #packed(bytes, { height, layers, rowBytes, pitch }) {
        for (let row = 1; rowBytes < pitch && row < height * layers; row++)
            bytes.copyWithin(row * rowBytes, row * pitch, row * pitch + rowBytes);
        return bytes.subarray(0, height * layers * rowBytes);
    }

    /** Its rows run from the bottom. */
    #picture() {
        if (!this.#pass.picture) return undefined;
        const [{ buffer, width, height, rowBytes }] = this.#pass.picture.levels;
        const [rows, data] = [/** @type {Uint8Array} */ (this.#bytes.get(buffer)), new Uint8Array(height * rowBytes)];
        for (let y = 0; y < height; y++)
            data.set(rows.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
        return { width, height, data };
    }

    /** @param {GPUBuffer | undefined} buffer one of the page's */
    #contents(buffer) {
        return (
            (buffer && this.#bytes.get(/** @type {GPUBuffer} */ (this.#snapshots.buffers.get(buffer)))) ??
            new Uint8Array()
        );
    }

    /**
     * @param {EncodedDraw} draw
     * @param {import("./webgpu_positions.js").GpuPositions} positions
     * @param {number} place among the pass's
     */
    async #describe(draw, positions, place) {
        const { CODES } = PassEntries;
        const {
            topology = "triangle-list",
            frontFace = "ccw",
            cullMode = "none",
        } = draw.pipeline.descriptor.primitive ?? {};
        const { texture, baseMipLevel = 0 } = this.#pass.target ?? {};
        const [width, height] = [texture.width >> baseMipLevel, texture.height >> baseMipLevel];
        const [x, y, across, down] = draw.viewport ?? [0, 0, width, height];
        const entry = {
            mode: CODES[topology],
            label: draw.label,
            pipeline: draw.pipeline.text,
            axes: { y: "up", rows: "down", depth: [0, 1] },
            viewport: [x, height - y - down, across, down],
            offscreen: !this.#pass.canvas,
            unsigned_targets: draw.pipeline.unsignedTargets,
            front: CODES[frontFace],
            cull: CODES[cullMode],
        };
        if (entry.mode < GL.TRIANGLES) return entry;
        if (!draw.numbers && !draw.indirect)
            return { mode: entry.mode, label: draw.label, unread: "it is a multi-draw call" };
        const call = this.#call(draw, entry.mode);
        const picks = Picks.choose(
            call,
            call.indices,
            place < Draws.MOST_FULLY_SAMPLED_DRAWS ? Draws.MOST_PICKS : Draws.FEW_PICKS,
            1,
        );
        return {
            ...entry,
            ...call,
            attributes: this.#attributes(draw),
            resources: this.#resources(draw),
            positions: await positions.sample(
                this.#pass.device,
                this.#snapshots.buffers,
                draw,
                picks,
                call.base_instance,
            ),
        };
    }

    /**
     * @param {EncodedDraw} draw
     * @param {number} mode
     */
    #call({ numbers, indirect, isIndexed, indices }, mode) {
        const stored = this.#contents(indirect?.buffer).slice(indirect?.offset, (indirect?.offset ?? 0) + 20);
        const [count = 0, instances = 0, first = 0, fourth = 0, fifth = 0] = numbers ?? new Uint32Array(stored.buffer);
        if (!isIndexed || !indices) return { mode, count, instances, first, base_instance: fourth };
        const bytes = indices.format === "uint16" ? 2 : 4;
        const restart = mode === GL.TRIANGLE_STRIP ? 256 ** bytes - 1 : undefined;
        return {
            mode,
            count,
            instances,
            first: indices.offset + first * bytes,
            base_vertex: fourth | 0,
            base_instance: fifth,
            indices: { data: this.#contents(indices.buffer), type: PassEntries.CODES[`u${8 * bytes}`], restart },
        };
    }

    /** @param {EncodedDraw} draw */
    #attributes({ pipeline, vertices }) {
        /** @type {Record<number, object[]>} */
        const columns = {};
        for (const [slot, layout] of (pipeline.descriptor.vertex.buffers ?? []).entries()) {
            for (const { format, offset, shaderLocation } of layout?.attributes ?? []) {
                const [, sign, bits, size = 1] = /^(.)\D+(\d+)(?:x(\d))?/.exec(format) ?? [];
                const column = {
                    data: this.#contents(vertices[slot]?.buffer),
                    size: /bgra/.test(format) ? PassEntries.BGRA : bits === "10" ? 4 : Number(size),
                    type: PassEntries.CODES[sign + bits],
                    normalized: /norm/.test(format),
                    stride: layout.arrayStride,
                    offset: (vertices[slot]?.offset ?? 0) + offset,
                    divisor: Number(layout.stepMode === "instance"),
                };
                columns[shaderLocation] = [column];
            }
        }
        return columns;
    }

    /** @param {EncodedDraw} draw */
    #resources({ pipeline, groups }) {
        /** @type {Record<string, object[]>} */
        const resources = {};
        for (const { group, binding } of pipeline.resources) {
            const { buffer, offset, size, other } = this.#objects.resource(groups[group], binding);
            const key = `${group}.${binding}`;
            if (buffer) resources[key] = [{ buffer: { data: this.#contents(buffer), offset, size } }];
            else if (other?.[Symbol.toStringTag] === "GPUSampler") resources[key] = [{ sampler: this.#sampler(other) }];
            else if (other) resources[key] = [{ texture: this.#texture(other) }];
        }
        return resources;
    }

    /** @param {GPUSampler} sampler */
    #sampler(sampler) {
        const { CODES } = PassEntries;
        const given = this.#objects.descriptor(sampler);
        const minified = Number(given.minFilter === "linear") + 2 * Number(given.mipmapFilter === "linear");
        return {
            wrap: [..."UVW"].map((axis) => CODES[given[`addressMode${axis}`] ?? "clamp-to-edge"]),
            filter: CODES[given.magFilter ?? "nearest"],
            min_filter: GL.NEAREST_MIPMAP_NEAREST + minified,
            lod: [given.lodMinClamp ?? 0, given.lodMaxClamp ?? 32, 0],
        };
    }

    /** @param {object} bound a view, a texture or a video's frame */
    #texture(bound) {
        const target = PassEntries.CODES[this.#objects.view(bound).dimension] ?? GL.TEXTURE_2D;
        const texels = this.#snapshots.textures.get(bound);
        if (!texels) return { target };
        const [{ data }, ...levels] = texels.levels.map(({ buffer }) => ({ data: this.#bytes.get(buffer) }));
        const [{ width, height, layers }] = texels.levels;
        return {
            target,
            width,
            height,
            layers,
            type: PassEntries.CODES[texels.scalar],
            srgb: texels.srgb,
            data,
            levels,
        };
    }
}
