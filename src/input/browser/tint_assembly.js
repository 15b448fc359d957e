// SPIR-V as Chromium's compiler, Tint, prints it, made to say what the WGSL says: its sets and bindings, its names and
// its lines.

/** @typedef {import("./wgsl_source.js").WgslSource} Source */

export class TintAssembly {
    /** For a resource that Tint has added, which nothing is bound to. */
    static NO_GROUP = 255;

    #text;
    #source;

    /**
     * @param {string} printed
     * @param {Source} source
     */
    constructor(printed, source) {
        this.#text = printed.slice(printed.indexOf("; SPIR-V")).replace(/^ +/gm, "");
        this.#source = source;
    }

    /**
     * @param {import("./wgsl_source.js").WgslFunction} entry
     * @param {string} marker as for WgslSource.withLines
     */
    tidied(entry, marker) {
        // Its own name for the entry point holds the page's origin.
        this.#text = this.#text.replace(/^(OpEntryPoint \w+ %\w+) "\w+"/m, '$1 "main"');
        this.#restoreBindings();
        this.#nameResources();
        this.#nameInterface(entry);
        this.#addLines(marker);
        return this.#text;
    }

    /** The first group of the first line that matches. @param {string} pattern */
    #find(pattern) {
        return new RegExp(`^${pattern}$`, "m").exec(this.#text)?.[1];
    }

    /** A buffer's variable may have no name, and then its type is named after it. @param {string} variable */
    #nameOf(variable) {
        const block = this.#find(`${this.#find(`${variable} = OpVariable (%\\w+) .*`)} = OpTypePointer \\w+ (%\\w+)`);
        return this.#find(`OpName ${variable} "(.*)"`) ?? this.#find(`OpName ${block} "(.*)_block(?:_tint_\\w+)?"`);
    }

    #restoreBindings() {
        this.#text = this.#text.replace(/^OpDecorate (%\w+) (DescriptorSet|Binding) \d+$/gm, (_, variable, kind) => {
            const name = this.#nameOf(variable);
            const { group, binding } = this.#source.resources.find((each) => each.name === name) ?? {};
            const number = kind === "Binding" ? binding : group;
            return `OpDecorate ${variable} ${kind} ${Number.isInteger(number) ? number : TintAssembly.NO_GROUP}`;
        });
    }

    /** A buffer's value is the member `inner` of a block. Once that has the buffer's name, no local value may. */
    #nameResources() {
        const buffers = new Set(this.#source.resources.filter(({ isBuffer }) => isBuffer).map(({ name }) => name));
        const wrapper = /^(OpMemberName (%\w+) 0) "inner"(?=\nOpName \2 "(.*)_block(?:_tint_\w+)?"$)/gm;
        this.#text = this.#text
            .replace(/^(OpName (%\w+)) "(.*)"$/gm, (line, start, id, name) =>
                buffers.has(name) && !this.#text.includes(`OpDecorate ${id} Binding`)
                    ? `${start} "${name}_local"`
                    : line,
            )
            .replace(wrapper, '$1 "$3"')
            .replace(/^(OpMemberName %\w+ \d) "(col\d)"$/gm, '$1 "matrix_$2"');
    }

    /** @param {import("./wgsl_source.js").WgslFunction} entry */
    #nameInterface({ parameters, result }) {
        const source = this.#source;
        const sides = { Input: source.flatten(parameters), Output: source.flatten([result]) };
        const taken = new Set([...sides.Input, ...source.resources].map(({ name }) => name));
        this.#text = this.#text.replace(
            /^(OpName %\w+) ".*_loc(\d+)_(Input|Output)"$/gm,
            (line, start, location, side) => {
                const members = sides[/** @type {"Input" | "Output"} */ (side)];
                const name = members.find((member) => source.locationOf(member) === Number(location))?.name;
                return name ? `${start} "${side === "Output" && taken.has(name) ? `out_${name}` : name}"` : line;
            },
        );
    }

    /** @param {string} marker */
    #addLines(marker) {
        const call = new RegExp(`^%\\w+ = OpFunctionCall %void %${marker} %uint_(\\d+)$`, "gm");
        this.#text = this.#text
            .replace(call, "OpLine %normaSource $1 0")
            .replace(/^Op(Member)?Name /m, '%normaSource = OpString "WGSL"\n$&')
            .replaceAll(marker, "normaLine");
    }
}
