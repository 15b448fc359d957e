// Compiles a WGSL file that no pipeline comes with. Each entry point gets one that is made to fit it.
import { WgslCompiler } from "./wgsl_compiler.js";
import { WgslSource } from "./wgsl_source.js";

/** @typedef {import("./wgsl_source.js").WgslFunction} Entry */

class WgslFile {
    static DEPTH = { format: "depth24plus", depthWriteEnabled: true, depthCompare: "less" };

    compiler = new WgslCompiler();

    /**
     * For each entry point's name, its `spirv` as assembly, or an `error` and perhaps its `line`.
     * @param {string} code
     */
    async compile(code) {
        const source = new WgslSource(WgslFile.#widened(code));
        const stages = /** @type {const} */ (["vertex", "fragment"]);
        const outcomes = stages.flatMap((stage) =>
            source.entries(stage).map(async (entry) => {
                const pipeline =
                    stage === "vertex" ? WgslFile.#forVertex(source, entry) : WgslFile.#forFragment(source, entry);
                const compiled = await this.compiler.compile(
                    JSON.stringify({ ...pipeline, depthStencil: WgslFile.DEPTH }),
                );
                return [entry.name, { spirv: compiled[stage], error: compiled.error, line: compiled.line }];
            }),
        );
        return Object.fromEntries(await Promise.all(outcomes));
    }

    /** SwiftShader has no floats of 16 bits, and nor has GL. @param {string} code */
    static #widened(code) {
        if (!/\benable\s+f16\s*;/.test(code)) return code;
        return code
            .replace(/\benable\s+f16\s*;/, "")
            .replace(/\bf16\b/g, "f32")
            .replace(/\b(vec[234]|mat[234]x[234]|\d[\d.]*(?:e[-+]?\d+)?)h\b/g, "$1f");
    }

    /**
     * @param {WgslSource} source
     * @param {import("./wgsl_source.js").WgslMember[]} members
     */
    static #located(source, members) {
        return source.flatten(members).flatMap((member) => {
            const sign = /(?:^|<|vec\d)([iu])(?:32|$)/.exec(source.resolve(member.type))?.[1];
            const kind = sign === "i" ? "sint" : sign === "u" ? "uint" : "float";
            return "location" in member.attributes ? [{ member, location: source.locationOf(member), kind }] : [];
        });
    }

    /**
     * @param {WgslSource} source
     * @param {Entry} entry
     */
    static #forVertex(source, entry) {
        const attributes = WgslFile.#located(source, entry.parameters).map(({ location, kind }) => ({
            shaderLocation: location,
            offset: 0,
            format: `${kind}32x4`,
        }));
        return { vertex: { code: source.code, entryPoint: entry.name, buffers: [{ arrayStride: 0, attributes }] } };
    }

    /**
     * @param {WgslSource} source
     * @param {Entry} entry
     */
    static #forFragment(source, entry) {
        const inputs = WgslFile.#located(source, entry.parameters).map(({ member }) => WgslSource.declare(member));
        const code = `${source.code}
            struct NormaVaryings { @builtin(position) normaPosition: vec4f, ${inputs} }
            @vertex fn normaVertex() -> NormaVaryings { return NormaVaryings(); }`;
        /** @type {{format: string}[]} */
        const targets = [];
        for (const { location, kind } of WgslFile.#located(source, [entry.result]))
            targets[location] = { format: `r16${kind}` };
        return { vertex: { code, entryPoint: "normaVertex" }, fragment: { code, entryPoint: entry.name, targets } };
    }
}

export function compileFiles() {
    Object.defineProperty(globalThis, "__norma", { value: new WgslFile() });
}
