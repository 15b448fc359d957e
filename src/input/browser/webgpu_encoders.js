// Follows render passes and bundles from their first command to their submission.
import { TextureBudget } from "./budget.js";
import { Draws } from "./draws.js";
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { Snapshots } from "./webgpu_snapshots.js";

/**
 * @typedef {{group: GPUBindGroup, offsets: number[]}} BoundGroup
 * @typedef {{buffer: GPUBuffer, offset: number, size?: number}} BoundBuffer
 *
 * @typedef {object} EncoderState
 * @property {import("./webgpu_objects.js").KnownPipeline} [pipeline]
 * @property {(BoundGroup | undefined)[]} groups
 * @property {(BoundBuffer | undefined)[]} vertices
 * @property {BoundBuffer & {format: string}} [indices]
 * @property {number[]} [viewport]
 *
 * @typedef {object} DrawCall
 * @property {import("./webgpu_objects.js").KnownPipeline} pipeline
 * @property {boolean} isIndexed
 * @property {number[]} [numbers] its arguments, as an indirect call would have them
 * @property {BoundBuffer} [indirect]
 * @property {string} [label]
 *
 * @typedef {EncoderState & DrawCall} EncodedDraw
 *
 * @typedef {object} EncodedPass or a bundle, which has only the first three
 * @property {EncoderState} state
 * @property {string[]} debugGroups
 * @property {EncodedDraw[]} draws
 * @property {GPUCommandEncoder} encoder
 * @property {GPUDevice} device
 * @property {ReturnType<import("./webgpu_objects.js").GpuObjects["view"]>} [target]
 * @property {GPUCanvasContext} [canvas] that the target is of
 * @property {Snapshots} [snapshots] unless its frame was hurried
 * @property {import("./webgpu_snapshots.js").Texels} [picture]
 */

export class Encoders {
    /** @type {WeakMap<object, EncodedPass>} by the encoder of a pass or a bundle, and by a bundle */
    #passes = new WeakMap();
    /** @type {WeakMap<object, {device: GPUDevice, passes: EncodedPass[]}>} by a command encoder, and by its buffer */
    #commands = new WeakMap();
    #objects;
    #draws;

    /**
     * @param {import("./webgpu_objects.js").GpuObjects} objects
     * @param {Draws} draws which has the labels, and says whether the frame is hurried
     */
    constructor(objects, draws) {
        this.#objects = objects;
        this.#draws = draws;
    }

    /**
     * @param {any} scope a window or a worker
     * @param {(pass: EncodedPass) => void} submitted
     */
    install(scope, submitted) {
        const start = () => ({ state: { groups: [], vertices: [] }, debugGroups: [], draws: [] });
        const [device, commands] = [scope.GPUDevice.prototype, scope.GPUCommandEncoder.prototype];
        hookAfter(device, "createCommandEncoder", (self, _, made) =>
            this.#commands.set(made, { device: self, passes: [] }),
        );
        hookAfter(device, "createRenderBundleEncoder", (_, __, made) =>
            this.#passes.set(made, /** @type {any} */ (start())),
        );
        hookAfter(commands, "beginRenderPass", (encoder, [{ colorAttachments }], made) => {
            const color = [...colorAttachments].find(Boolean);
            const target = color && this.#objects.view(color.resolveTarget ?? color.view);
            const canvas = this.#objects.canvases.get(target?.texture);
            const { device } = /** @type {any} */ (this.#commands.get(encoder));
            this.#passes.set(made, { ...start(), encoder, device, target, canvas });
        });
        hookAfter(commands, "finish", (encoder, _, made) =>
            this.#commands.set(made, /** @type {any} */ (this.#commands.get(encoder))),
        );
        hookAfter(scope.GPURenderBundleEncoder.prototype, "finish", (self, _, made) =>
            this.#passes.set(made, this.#passOf(self)),
        );
        hookAfter(scope.GPUQueue.prototype, "submit", (_, [buffers]) => {
            for (const buffer of buffers) this.#commands.get(buffer)?.passes.splice(0).forEach(submitted);
        });
        for (const { prototype } of [scope.GPURenderPassEncoder, scope.GPURenderBundleEncoder]) {
            this.#watchState(prototype);
            this.#watchDraws(prototype);
        }
        hookAfter(scope.GPURenderPassEncoder.prototype, "end", (self) => unhooked(() => this.#end(this.#passOf(self))));
    }

    /** @param {object} encoder */
    #passOf(encoder) {
        return /** @type {EncodedPass} */ (this.#passes.get(encoder));
    }

    /** @param {any} methods */
    #watchState(methods) {
        /** @type {(name: string, change: (pass: EncodedPass, ...args: any[]) => unknown) => void} */
        const on = (name, change) => hookAfter(methods, name, (self, args) => change(this.#passOf(self), ...args));
        on("setPipeline", ({ state }, pipeline) => (state.pipeline = this.#objects.pipeline(pipeline)));
        on(
            "setVertexBuffer",
            ({ state }, slot, buffer, offset = 0, size) => (state.vertices[slot] = buffer && { buffer, offset, size }),
        );
        on("setIndexBuffer", ({ state }, buffer, format, offset = 0) => (state.indices = { buffer, format, offset }));
        on("setBindGroup", ({ state }, index, group, offsets = [], first = 0, count = Infinity) => {
            state.groups[index] = group && { group, offsets: [...offsets].slice(first, first + count) };
        });
        on("setViewport", ({ state }, ...box) => (state.viewport = box.slice(0, 4)));
        on("pushDebugGroup", ({ debugGroups }, name) => debugGroups.push(name));
        on("popDebugGroup", ({ debugGroups }) => debugGroups.pop());
        on("executeBundles", (pass, bundles) => {
            const { viewport } = pass.state;
            for (const bundle of bundles)
                for (const draw of this.#passOf(bundle).draws) pass.draws.push({ ...draw, viewport });
        });
    }

    /** @param {any} methods */
    #watchDraws(methods) {
        for (const name of [
            "draw",
            "drawIndexed",
            "drawIndirect",
            "drawIndexedIndirect",
            "multiDrawIndirect",
            "multiDrawIndexedIndirect",
        ])
            hookAround(methods, name, (call, self, args) => {
                const pass = this.#passOf(self);
                const { pipeline, groups, vertices } = pass.state;
                if (!pipeline) return call();
                const isIndexed = name.includes("Indexed");
                const defaults = isIndexed ? [0, 1, 0, 0, 0] : [0, 1, 0, 0];
                const numbers = name.includes("Indirect")
                    ? undefined
                    : defaults.map((value, i) => Math.trunc(args[i] ?? value));
                const indirect = /^draw.*Indirect/.test(name) ? { buffer: args[0], offset: args[1] } : undefined;
                const names = [
                    this.#draws.labels.current,
                    vertices[0]?.buffer.label,
                    pass.debugGroups.at(-1),
                    pipeline.descriptor.label,
                ];
                const label = names.find(Boolean);
                pass.draws.push({
                    ...pass.state,
                    groups: [...groups],
                    vertices: [...vertices],
                    pipeline,
                    isIndexed,
                    numbers,
                    indirect,
                    label,
                });
                if (this.#isNeeded(pass, pipeline, numbers?.[0] ?? Infinity)) call();
                pipeline.hasDrawn = true;
            });
    }

    /**
     * A hurried frame leaves out the draws that can only make a picture, as for WebGL.
     * @param {EncodedPass} pass
     * @param {import("./webgpu_objects.js").KnownPipeline} pipeline
     * @param {number} vertexCount
     */
    #isNeeded({ encoder, target, canvas }, pipeline, vertexCount) {
        const texels = target ? target.texture.width * target.texture.height : Infinity;
        const isBundle = !encoder;
        return (
            !this.#draws.hurrying ||
            isBundle ||
            !pipeline.hasDrawn ||
            (!canvas && Draws.maySimulate(vertexCount, texels))
        );
    }

    /** @param {EncodedPass} pass */
    #end(pass) {
        if (pass.draws.length === 0) return;
        this.#commands.get(pass.encoder)?.passes.push(pass);
        if (this.#draws.hurrying && !this.#draws.thorough) return;
        const snapshots = (pass.snapshots = new Snapshots(pass.device, pass.encoder));
        /** @type {Map<object, {sampler: string, beyondDeclaration: boolean}>} */
        const views = new Map();
        for (const draw of pass.draws.filter(({ pipeline }) => pipeline.writesColor)) {
            for (const bound of [...draw.vertices, draw.isIndexed ? draw.indices : undefined, draw.indirect])
                snapshots.addBuffer(bound?.buffer);
            for (const { name, group, binding, forVertices } of draw.pipeline.resources) {
                const { buffer, other } = this.#objects.resource(draw.groups[group], binding);
                snapshots.addBuffer(buffer);
                if (/^GPUTexture/.test(other?.[Symbol.toStringTag]) && (forVertices || !views.has(other)))
                    views.set(other, { sampler: name, beyondDeclaration: forVertices });
            }
        }
        this.#copyTextures(snapshots, views);
        if (pass.canvas && pass.target) pass.picture = snapshots.copyTexture(pass.target, "u8", 1);
    }

    /**
     * Each pass has the whole budget, since it is not known yet which passes will make up a frame.
     * @param {Snapshots} snapshots
     * @param {Map<object, {sampler: string, beyondDeclaration: boolean}>} views and how each is used
     */
    #copyTextures(snapshots, views) {
        const budget = new TextureBudget();
        for (const [bound, use] of views) {
            const view = this.#objects.view(bound);
            const { width, height, depthOrArrayLayers, usage } = view.texture;
            const scalar = Snapshots.scalarOf(view.format);
            const cost = { texels: width * height * depthOrArrayLayers, texelBytes: scalar === "u8" ? 4 : 16 };
            const isWanted =
                usage & GPUTextureUsage.TEXTURE_BINDING && (view.dimension !== "3d" || use.beyondDeclaration);
            const texels =
                isWanted &&
                budget.admits(cost, use) &&
                snapshots.copyTexture(view, scalar, use.beyondDeclaration ? view.levels : 1);
            if (texels) snapshots.textures.set(bound, texels);
        }
    }
}
