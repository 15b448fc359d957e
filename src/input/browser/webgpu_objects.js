// What each WebGPU object was made from, which the object itself does not tell. Buffers and textures are made so that
// they can be copied from.
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { WgslSource } from "./wgsl_source.js";

/**
 * @typedef {object} KnownPipeline
 * @property {any} descriptor
 * @property {string} text a PipelineText as JSON
 * @property {Record<"vertex" | "fragment", WgslSource | undefined>} sources
 * @property {(import("./wgsl_source.js").WgslResource & {forVertices: boolean})[]} resources that its shaders use
 * @property {boolean} writesColor
 * @property {number} unsignedTargets as the capture has them
 * @property {boolean} [hasDrawn]
 */

export class GpuObjects {
    /** @type {WeakMap<object, any>} */
    #descriptors = new WeakMap();
    /** @type {WeakMap<GPURenderPipeline, KnownPipeline>} */
    #pipelines = new WeakMap();
    /** @type {WeakMap<GPUShaderModule, WgslSource>} */
    #sources = new WeakMap();
    /** The context that each canvas's texture is of. @type {WeakMap<GPUTexture, GPUCanvasContext>} */
    canvases = new WeakMap();

    /** @param {any} scope a window or a worker */
    install(scope) {
        const device = scope.GPUDevice.prototype;
        hookAround(device, "createBuffer", (call, _, args) => {
            if (!(args[0].usage & GPUBufferUsage.MAP_READ))
                args[0] = GpuObjects.#withUsage(args[0], GPUBufferUsage.COPY_SRC);
            return call();
        });
        hookAround(device, "createTexture", (call, _, args) => {
            if (args[0].usage & GPUTextureUsage.TEXTURE_BINDING)
                args[0] = GpuObjects.#withUsage(args[0], GPUTextureUsage.COPY_SRC);
            return call();
        });
        for (const kind of ["ShaderModule", "BindGroup", "BindGroupLayout", "Sampler", "RenderPipeline"])
            hookAfter(device, `create${kind}`, (_, [given = {}], made) =>
                this.#descriptors.set(made, GpuObjects.#copy(given)),
            );
        hookAround(device, "createRenderPipelineAsync", (call, _, [given]) => {
            const descriptor = GpuObjects.#copy(given);
            return call().then((/** @type {object} */ made) => (this.#descriptors.set(made, descriptor), made));
        });
        hookAfter(scope.GPUTexture.prototype, "createView", (texture, [given], view) =>
            this.#descriptors.set(view, { ...given, texture }),
        );
        const context = scope.GPUCanvasContext.prototype;
        hookAround(context, "configure", (call, self, args) => {
            const usage = args[0].usage ?? GPUTextureUsage.RENDER_ATTACHMENT;
            args[0] = GpuObjects.#withUsage(
                args[0],
                usage | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC,
            );
            this.#descriptors.set(self, GpuObjects.#copy(args[0]));
            return call();
        });
        hookAfter(context, "getCurrentTexture", (self, _, texture) => this.canvases.set(texture, self));
    }

    /**
     * With no GPU, showing a canvas loses the device. So each canvas gets an ordinary texture, which is never shown.
     * @param {any} scope
     */
    replaceCanvases(scope) {
        /** @type {WeakMap<object, GPUTexture>} by the configuration that each is for */
        const textures = new WeakMap();
        hookAround(scope.GPUCanvasContext.prototype, "getCurrentTexture", (call, context) => {
            const configuration = this.descriptor(context);
            if (!configuration) return call();
            const { device, format, usage, viewFormats } = configuration;
            const size = [Math.max(context.canvas.width, 1), Math.max(context.canvas.height, 1)];
            let texture = textures.get(configuration);
            if (!texture || texture.width !== size[0] || texture.height !== size[1])
                texture = /** @type {GPUTexture} */ (
                    unhooked(() => device.createTexture({ size, format, usage, viewFormats }))
                );
            textures.set(configuration, texture);
            this.canvases.set(texture, context);
            return texture;
        });
    }

    /** A copy of the one that it was made from. @param {object} made */
    descriptor(made) {
        return this.#descriptors.get(made);
    }

    /**
     * A view's descriptor with its texture, and with nothing left to its default. A texture may stand for its whole view.
     * @param {any} viewOrTexture
     */
    view(viewOrTexture) {
        const given = this.descriptor(viewOrTexture) ?? { texture: viewOrTexture };
        const { texture, baseMipLevel = 0, baseArrayLayer = 0, format = texture.format } = given;
        const isArray = texture.dimension === "2d" && texture.depthOrArrayLayers > 1;
        const { dimension = isArray ? "2d-array" : texture.dimension, swizzle = "rgba" } = given;
        const layers =
            dimension === "2d-array" ? (given.arrayLayerCount ?? texture.depthOrArrayLayers - baseArrayLayer) : 1;
        const levels = given.mipLevelCount ?? texture.mipLevelCount - baseMipLevel;
        return { texture, format, dimension, swizzle, baseMipLevel, baseArrayLayer, layers, levels };
    }

    /** @param {GPURenderPipeline} made */
    pipeline(made) {
        const known = this.#pipelines.get(made) ?? this.#describePipeline(this.descriptor(made));
        this.#pipelines.set(made, known);
        return known;
    }

    /**
     * What is bound for a resource of a shader, with a buffer's dynamic offset added.
     * @param {import("./webgpu_encoders.js").BoundGroup | undefined} bound
     * @param {number} binding
     * @returns {{buffer?: GPUBuffer, offset: number, size?: number, other?: any}}
     */
    resource(bound, binding) {
        const group = bound && this.descriptor(bound.group);
        const resource = group?.entries.find((/** @type {any} */ entry) => entry.binding === binding)?.resource;
        const { buffer, offset = 0, size } = resource?.mapState ? { buffer: resource } : (resource ?? {});
        if (!bound || !buffer) return { other: resource, offset: 0 };
        /** @type {GPUBindGroupLayoutEntry[]} */
        const dynamic =
            this.descriptor(group.layout)?.entries.filter(
                (/** @type {any} */ entry) => entry.buffer?.hasDynamicOffset,
            ) ?? [];
        const place = dynamic
            .map((entry) => entry.binding)
            .sort((a, b) => a - b)
            .indexOf(binding);
        return { buffer, offset: offset + (bound.offsets[place] ?? 0), size };
    }

    /**
     * @param {any} descriptor
     * @returns {KnownPipeline}
     */
    #describePipeline(descriptor) {
        const { vertex, fragment, primitive, depthStencil, multisample } = descriptor;
        const sources = {
            vertex: this.#sourceOf(vertex.module),
            fragment: fragment && this.#sourceOf(fragment.module),
        };
        const used = (/** @type {"vertex" | "fragment"} */ stage) => {
            const source = sources[stage];
            const resources = source?.resourcesOf(source.entry(stage, descriptor[stage].entryPoint)) ?? [];
            return resources.map((/** @type {any} */ each) => ({ ...each, forVertices: stage === "vertex" }));
        };
        const textOf = (/** @type {any} */ stage) => ({
            ...stage,
            module: undefined,
            code: this.descriptor(stage.module).code,
        });
        const stages = { vertex: textOf(vertex), fragment: fragment && textOf(fragment) };
        return {
            descriptor,
            text: JSON.stringify({ ...stages, primitive, depthStencil, multisample }),
            sources,
            resources: [...used("vertex"), ...used("fragment")],
            writesColor: !!fragment?.targets.some((/** @type {any} */ target) => target && target.writeMask !== 0),
            unsignedTargets: (fragment?.targets ?? []).reduce(
                (/** @type {number} */ bits, /** @type {any} */ target, /** @type {number} */ i) =>
                    bits | (Number(/unorm|ufloat/.test(target?.format)) << i),
                0,
            ),
        };
    }

    /** @param {GPUShaderModule} module */
    #sourceOf(module) {
        const source = this.#sources.get(module) ?? new WgslSource(this.descriptor(module).code);
        this.#sources.set(module, source);
        return source;
    }

    /**
     * @param {any} descriptor
     * @param {number} usage
     */
    static #withUsage(descriptor, usage) {
        return { ...GpuObjects.#copy(descriptor), usage: descriptor.usage | usage };
    }

    /**
     * Engines reuse and empty their descriptors.
     * @param {any} value
     * @returns {any}
     */
    static #copy(value) {
        if (!value || typeof value !== "object" || /^GPU/.test(value[Symbol.toStringTag])) return value;
        if (Symbol.iterator in value) return Array.from(value, GpuObjects.#copy);
        /** @type {Record<string, any>} */
        const copy = {};
        for (const key in value) copy[key] = GpuObjects.#copy(value[key]);
        return copy;
    }
}
