// What norma needs to know of a WGSL module, and the two ways in which it rewrites one. The browser checks the code, so
// this only has to get through text that is wrong.

/**
 * @typedef {{text: string, start: number, line: number}} WgslToken
 * @typedef {{name: string, type: string, attributes: Record<string, string>}} WgslMember a parameter or a result too
 * @typedef {{name: string, group: number, binding: number, isBuffer: boolean}} WgslResource
 *
 * @typedef {object} WgslFunction
 * @property {string} name
 * @property {Record<string, string>} attributes
 * @property {WgslMember[]} parameters
 * @property {WgslMember} result
 * @property {number} first its first token, which may be an attribute's
 * @property {number} body the token of its opening brace
 * @property {number} end the token after its closing one
 */

export class WgslSource {
    /** @type {Map<string, WgslMember[]>} */
    structs = new Map();
    /** @type {Map<string, WgslFunction>} */
    functions = new Map();
    /** @type {WgslResource[]} */
    resources = [];
    /** The text of each constant and alias. @type {Map<string, string>} */
    #definitions = new Map();
    #tokens;
    #at = 0;

    /** @param {string} code */
    constructor(code) {
        this.code = code;
        this.#tokens = WgslSource.#scan(code);
        while (this.#at < this.#tokens.length) this.#readDeclaration();
    }

    /** @param {"vertex" | "fragment"} stage */
    entries(stage) {
        return [...this.functions.values()].filter(({ attributes }) => stage in attributes);
    }

    /**
     * @param {"vertex" | "fragment"} stage
     * @param {string | undefined} name which a module with only one need not give
     */
    entry(stage, name) {
        return this.entries(stage).find((entry) => !name || entry.name === name);
    }

    /** The members that have a location or are built in, with structs opened. @param {WgslMember[]} members */
    flatten(members) {
        return members.flatMap((member) => this.structs.get(this.resolve(member.type)) ?? [member]);
    }

    /** What a constant or an alias stands for, and otherwise the text itself. @param {string} text */
    resolve(text) {
        for (let left = this.#definitions.size; left > 0; left--) text = this.#definitions.get(text) ?? text;
        return text;
    }

    /** NaN for one that has none. @param {WgslMember} member */
    locationOf(member) {
        return parseInt(this.resolve(member.attributes.location ?? ""));
    }

    /** As WGSL, with its attributes. @param {WgslMember} member */
    static declare({ name, type, attributes }) {
        const written = Object.entries(attributes).map(([key, value]) => (value ? `@${key}(${value}) ` : `@${key} `));
        return `${written.join("")}${name}: ${type}`;
    }

    /** Those that the function names, or a function that it calls. @param {WgslFunction | undefined} entry */
    resourcesOf(entry) {
        const names = new Set(entry ? [entry.name] : []);
        for (const name of names) {
            const { body = 0, end = 0 } = this.functions.get(name) ?? {};
            for (let i = body; i < end; i++) if (this.#tokens[i - 1].text !== ".") names.add(this.#tokens[i].text);
        }
        return this.resources.filter(({ name }) => names.has(name));
    }

    /**
     * The compiler writes no lines, so each statement gets a call of `marker` before it, with its line's number. A value
     * that is a `var` also keeps a statement of its own in the translation, where a `let` would be folded into its user.
     * @param {string} marker
     * @param {boolean} keepsValues whether to make each `let` a `var`, which a pointer cannot be
     */
    withLines(marker, keepsValues) {
        /** @type {[number, number, string][]} */
        const edits = [];
        for (const { body, end } of this.functions.values()) {
            for (let i = body + 1, brackets = 0; i < end; i++) {
                const { text, start, line } = this.#tokens[i];
                const follows = brackets === 0 && "{};".includes(this.#tokens[i - 1].text);
                if (i === body + 1 || (follows && !/^(else|case|default|[};])$/.test(text)))
                    edits.push([start, start, `${marker}(${line}u); `]);
                if (keepsValues && text === "let" && this.#tokens[i + 3]?.text !== "&")
                    edits.push([start, start + 3, "var"]);
                brackets += Number(text === "(") - Number(text === ")");
            }
        }
        return `${this.#edited(edits)}\nfn ${marker}(line: u32) {}\n`;
    }

    /**
     * The module with two more entry points. normaPoint calls `entry` and draws a point, to which normaStore gives the
     * position as its colour.
     * @param {WgslFunction} entry
     * @param {WgslResource[]} named resources that normaPoint is to use in any case
     */
    withPositionAsColor(entry, named) {
        const { name, parameters, result, first, body } = entry;
        const plain = `fn ${name}(${parameters.map((each) => `${each.name}: ${each.type}`)}) -> ${result.type} `;
        const position = this.flatten([result]).find(({ attributes }) => attributes.builtin === "position");
        return `${this.#edited([[this.#tokens[first].start, this.#tokens[body].start, plain]])}
            struct NormaPoint { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) clip: vec4f }
            @vertex fn normaPoint(${parameters.map(WgslSource.declare)}) -> NormaPoint {
                ${named.map((each) => `_ = ${each.isBuffer ? "&" : ""}${each.name};`).join(" ")}
                let normaResult = ${name}(${parameters.map((each) => each.name)});
                return NormaPoint(vec4f(0, 0, 0, 1), normaResult${position?.name ? `.${position.name}` : ""});
            }
            @fragment fn normaStore(point: NormaPoint) -> @location(0) vec4f { return point.clip; }`;
    }

    /** @param {[number, number, string][]} edits in order: where each starts and ends, and its text */
    #edited(edits) {
        const parts = edits.map(([start, , text], i) => this.code.slice(edits[i - 1]?.[1] ?? 0, start) + text);
        return parts.join("") + this.code.slice(edits.at(-1)?.[1] ?? 0);
    }

    /** @param {string} code */
    static #scan(code) {
        /** @type {WgslToken[]} */
        const tokens = [];
        let [line, comments, restIsComment] = [1, 0, false];
        for (const { 0: text, index: start } of code.matchAll(/\r\n?|\n|\/\*|\*\/|\/\/|->|[\p{ID_Continue}]+|\S/gu)) {
            if (/^[\r\n]/.test(text)) [line, restIsComment] = [line + 1, false];
            else if (restIsComment) continue;
            else if (text === "/*") comments++;
            else if (comments > 0) comments -= Number(text === "*/");
            else if (text === "//") restIsComment = true;
            else tokens.push({ text, start, line });
        }
        return tokens;
    }

    get #next() {
        return this.#tokens[this.#at]?.text ?? "";
    }

    #take() {
        return this.#tokens[this.#at++]?.text ?? "";
    }

    /**
     * The text up to the first of `ends` that is outside brackets.
     * @param {string} ends
     * @param {string} [brackets] the pairs that count
     */
    #readUntil(ends, brackets = "()<>") {
        let text = "";
        for (let depth = 0; this.#next && (depth > 0 || !ends.includes(this.#next)); text += this.#take()) {
            const place = brackets.indexOf(this.#next);
            if (place >= 0) depth += place % 2 ? -1 : 1;
        }
        return text;
    }

    #readAttributes() {
        /** @type {Record<string, string>} */
        const attributes = {};
        while (this.#next === "@") {
            this.#take();
            const name = this.#take();
            attributes[name] = "";
            if (/** @type {string} */ (this.#next) !== "(") continue;
            this.#take();
            attributes[name] = this.#readUntil(")", "()");
            this.#take();
        }
        return attributes;
    }

    /** From the opening bracket to after `closing`. @param {string} closing */
    #readMembers(closing) {
        /** @type {WgslMember[]} */
        const members = [];
        while (this.#next && this.#take() !== closing && this.#next !== closing) {
            const attributes = this.#readAttributes();
            const name = this.#take();
            this.#take();
            members.push({ name, attributes, type: this.#readUntil(`,${closing}`) });
        }
        if (this.#next === closing) this.#take();
        return members;
    }

    /**
     * @param {number} first
     * @param {Record<string, string>} attributes
     */
    #readFunction(first, attributes) {
        const name = this.#take();
        const parameters = this.#readMembers(")");
        if (this.#next === "->") this.#take();
        const result = { name: "", attributes: this.#readAttributes(), type: this.#readUntil("{@") };
        this.#readAttributes();
        const body = this.#at++;
        this.#readUntil("}", "{}");
        this.#take();
        const end = Math.min(this.#at, this.#tokens.length);
        this.functions.set(name, { name, attributes, parameters, result, first, body, end });
    }

    #readDeclaration() {
        const first = this.#at;
        const attributes = this.#readAttributes();
        const keyword = this.#take();
        if (keyword === ";") return;
        if (keyword === "fn") return this.#readFunction(first, attributes);
        if (keyword === "struct") return void this.structs.set(this.#take(), this.#readMembers("}"));
        const [, space, name = "", value] = /^(<.*?>)?([^:=]*)[^=]*=?(.*)/.exec(this.#readUntil(";", "")) ?? [];
        if (keyword === "const" || keyword === "alias") this.#definitions.set(name, value);
        const [group, binding] = [attributes.group, attributes.binding].map((text) =>
            parseInt(this.resolve(text ?? "")),
        );
        if (keyword === "var" && "binding" in attributes)
            this.resources.push({ name, group, binding, isBuffer: !!space });
    }
}
