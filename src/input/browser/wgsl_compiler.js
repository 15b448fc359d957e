// WGSL to SPIR-V by Chromium's own compiler, which with the switches of webgpu.flags prints each shader to the log. A
// page cannot read its log, so whoever drives the browser hands each such entry back to `hear`.
import { unhooked } from "./hook.js";
import { Loading } from "./loading.js";
import { TintAssembly } from "./tint_assembly.js";
import { WgslSource } from "./wgsl_source.js";

/**
 * @typedef {{code: string, entryPoint?: string}} StageText and all else that a stage's descriptor has, but its module
 * @typedef {{vertex: StageText, fragment?: StageText}} PipelineText and all else of its descriptor, but its layout
 * @typedef {{vertex?: string, fragment?: string, error?: string, line?: number}} Compiled each stage as assembly
 */

const realGpu = globalThis.navigator.gpu;

export class WgslCompiler {
    /** Milliseconds from when a pipeline is made until its shaders have come back. */
    static PATIENCE = 5000;
    static NO_ADAPTER = "this Chromium has no WebGPU; use a newer one";
    static NO_OUTPUT =
        "this Chromium does not print the shaders that it compiles; use a newer one, or in Playwright give it " +
        "`webGpuArguments`";

    /** @type {Promise<GPUDevice | undefined> | undefined} */
    #device;
    /** @type {Map<string, Promise<Compiled>>} */
    #compiled = new Map();
    /** What has been printed for each marker, by stage. @type {Map<string, Record<string, string>>} */
    #printed = new Map();

    /** @param {string} printed */
    hear(printed) {
        const stages = this.#printed.get(/normaLine\d+x/.exec(printed)?.[0] ?? "");
        if (stages) stages[/OpEntryPoint (\w+)/.exec(printed)?.[1].toLowerCase() ?? ""] = printed;
    }

    /** @param {string} pipeline a PipelineText as JSON */
    compile(pipeline) {
        const compiled = this.#compiled.get(pipeline) ?? this.#compileAnyway(JSON.parse(pipeline));
        this.#compiled.set(pipeline, compiled);
        return compiled;
    }

    /** @param {PipelineText} pipeline */
    async #compileAnyway(pipeline) {
        const device = await (this.#device ??= WgslCompiler.#openDevice());
        if (!device) return { error: WgslCompiler.NO_ADAPTER };
        const compiled = await this.#compileOn(device, pipeline, true);
        return compiled.error && compiled.error !== WgslCompiler.NO_OUTPUT
            ? this.#compileOn(device, pipeline, false)
            : compiled;
    }

    /** It has all that any of the page's devices could have. */
    static async #openDevice() {
        const adapter = await unhooked(() => realGpu?.requestAdapter());
        if (!adapter) return undefined;
        /** @type {Record<string, number>} */
        const requiredLimits = {};
        for (const name in adapter.limits) requiredLimits[name] = /** @type {any} */ (adapter.limits)[name];
        const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
        return unhooked(() => adapter.requestDevice({ requiredFeatures, requiredLimits }));
    }

    /**
     * The marker differs each time, since Chromium prints nothing for a shader that it has seen.
     * @param {GPUDevice} device
     * @param {PipelineText} pipeline
     * @param {boolean} keepsValues
     * @returns {Promise<Compiled>}
     */
    async #compileOn(device, pipeline, keepsValues) {
        const marker = `normaLine${this.#printed.size}${Math.trunc(performance.timeOrigin)}x`;
        /** @type {Record<string, string>} */
        const printed = {};
        this.#printed.set(marker, printed);
        /** @type {any} */
        const descriptor = { ...pipeline, layout: "auto" };
        const stages = /** @type {const} */ (["vertex", "fragment"]).flatMap((stage) => {
            const given = pipeline[stage];
            return given ? [{ stage, given, source: new WgslSource(given.code) }] : [];
        });
        device.pushErrorScope("validation");
        for (const { stage, given, source } of stages) {
            const module = unhooked(() => device.createShaderModule({ code: source.withLines(marker, keepsValues) }));
            descriptor[stage] = { ...given, module };
        }
        unhooked(() => device.createRenderPipeline(descriptor));
        const fault = await unhooked(() => device.popErrorScope());
        if (fault) return WgslCompiler.#explain(fault.message);

        const isWhole = () => stages.every(({ stage }) => printed[stage]);
        for (let waited = 0; !isWhole() && waited < WgslCompiler.PATIENCE; waited += Loading.POLL)
            await Loading.sleep(Loading.POLL);
        if (!isWhole()) return { error: WgslCompiler.NO_OUTPUT };
        const tidied = stages.map(({ stage, given, source }) => {
            const entry = /** @type {import("./wgsl_source.js").WgslFunction} */ (
                source.entry(stage, given.entryPoint)
            );
            return [stage, new TintAssembly(printed[stage], source).tidied(entry, marker)];
        });
        return Object.fromEntries(tidied);
    }

    /** @param {string} message */
    static #explain(message) {
        const [, line, error = message.split("\n")[0]] = /:(\d+):\d+ error: (.*)/.exec(message) ?? [];
        return { error, line: Number(line ?? 0) };
    }
}
