// A sample of the positions that a draw's vertex shader gives on the page's own device. Some of its vertices are drawn
// once more, each as a point on a pixel of its own, with the buffers that the pass left and the page's own textures.
import { unhooked } from "./hook.js";
import { Snapshots } from "./webgpu_snapshots.js";

/**
 * @typedef {import("./webgpu_encoders.js").EncodedDraw} Draw
 * @typedef {import("./webgpu_objects.js").KnownPipeline} Pipeline
 */

export class GpuPositions {
    /** @type {WeakMap<Pipeline, GPURenderPipeline>} */
    #pipelines = new WeakMap();
    #objects;

    /** @param {import("./webgpu_objects.js").GpuObjects} objects */
    constructor(objects) {
        this.#objects = objects;
    }

    /**
     * The capture's entry.
     * @param {GPUDevice} device
     * @param {Map<GPUBuffer, GPUBuffer>} copies
     * @param {Draw} draw
     * @param {import("./picks.js").Picked[]} picks
     * @param {number} baseInstance
     */
    async sample(device, copies, draw, picks, baseInstance) {
        if (picks.length === 0) return { data: new Uint8Array() };
        device.pushErrorScope("validation");
        const results = unhooked(() => this.#drawPoints(device, copies, draw, picks, baseInstance));
        const reading = unhooked(() => Snapshots.read(device, results));
        const fault = await unhooked(() => device.popErrorScope());
        const clips = new Uint32Array((await reading).buffer);
        results.destroy();
        if (fault)
            return {
                missing: `WebGPU would not draw it again (${fault.message.split("\n")[0]}); keep its textures until the frame ends`,
            };
        const words = picks.flatMap(({ instance, vertex }, i) => [
            instance,
            vertex,
            ...clips.subarray(4 * i, 4 * i + 4),
        ]);
        return { data: new Uint8Array(Uint32Array.from(words).buffer) };
    }

    /**
     * @param {GPUDevice} device
     * @param {Map<GPUBuffer, GPUBuffer>} copies
     * @param {Draw} draw
     * @param {import("./picks.js").Picked[]} picks
     * @param {number} baseInstance
     */
    #drawPoints(device, copies, draw, picks, baseInstance) {
        const pipeline = this.#pipelines.get(draw.pipeline) ?? GpuPositions.#createPipeline(device, draw.pipeline);
        this.#pipelines.set(draw.pipeline, pipeline);
        const size = [picks.length, 1];
        const texture = device.createTexture({
            size,
            format: "rgba32float",
            usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
        });
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginRenderPass({
            colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
        });
        pass.setPipeline(pipeline);
        for (const [slot, bound] of draw.vertices.entries())
            if (bound)
                pass.setVertexBuffer(
                    slot,
                    /** @type {GPUBuffer} */ (copies.get(bound.buffer)),
                    bound.offset,
                    bound.size,
                );
        this.#bindGroups(device, copies, draw, pipeline, pass);
        for (const [i, { instance, vertex }] of picks.entries()) {
            pass.setViewport(i, 0, 1, 1, 0, 1);
            pass.draw(1, 1, vertex, baseInstance + instance);
        }
        pass.end();
        const buffer = device.createBuffer({
            size: 16 * picks.length,
            usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
        });
        encoder.copyTextureToBuffer({ texture }, { buffer }, size);
        device.queue.submit([encoder.finish()]);
        return buffer;
    }

    /**
     * A layout that was made for the page's pipeline suits no other, so then the groups hold only what the points use.
     * @param {GPUDevice} device
     * @param {Map<GPUBuffer, GPUBuffer>} copies
     * @param {Draw} draw
     * @param {GPURenderPipeline} pipeline
     * @param {GPURenderPassEncoder} pass
     */
    #bindGroups(device, copies, draw, pipeline, pass) {
        const isAutomatic = draw.pipeline.descriptor.layout === "auto";
        for (const [index, bound] of draw.groups.entries()) {
            if (!bound) continue;
            const { layout, entries: all } = /** @type {{layout: GPUBindGroupLayout, entries: any[]}} */ (
                this.#objects.descriptor(bound.group)
            );
            const used = draw.pipeline.resources.filter(({ group, forVertices }) => forVertices && group === index);
            const entries = all
                .filter(({ binding }) => !isAutomatic || used.some((each) => each.binding === binding))
                .map(({ binding, resource }) => {
                    const copy = copies.get(resource.buffer ?? resource);
                    return { binding, resource: copy ? { ...(resource.buffer && resource), buffer: copy } : resource };
                });
            if (entries.length > 0)
                pass.setBindGroup(
                    index,
                    device.createBindGroup({
                        layout: isAutomatic ? pipeline.getBindGroupLayout(index) : layout,
                        entries,
                    }),
                    bound.offsets,
                );
        }
    }

    /**
     * @param {GPUDevice} device
     * @param {Pipeline} known
     */
    static #createPipeline(device, { descriptor: { layout, vertex }, sources, resources }) {
        const source = /** @type {import("./wgsl_source.js").WgslSource} */ (sources.vertex);
        const entry = /** @type {import("./wgsl_source.js").WgslFunction} */ (
            source.entry("vertex", vertex.entryPoint)
        );
        const named = layout === "auto" ? resources.filter(({ forVertices }) => forVertices) : [];
        const module = device.createShaderModule({ code: source.withPositionAsColor(entry, named) });
        return device.createRenderPipeline({
            layout,
            vertex: { ...vertex, module, entryPoint: "normaPoint" },
            fragment: { module, entryPoint: "normaStore", targets: [{ format: "rgba32float" }] },
            primitive: { topology: "point-list" },
        });
    }
}
