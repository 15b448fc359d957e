// Programs' text and uniforms, kept as they are set: each getUniform would be a round trip to the GPU process.
import { GL } from "./buffers.js";
import { hookAfter, unhooked } from "./hook.js";

/**
 * @typedef {object} Uniform
 * @property {string} name
 * @property {number} type
 * @property {number} size
 * @property {number} columns
 * @property {number} rows
 * @property {"Float32" | "Int32" | "Uint32" | "sampler"} scalar
 * @property {boolean} isArray
 * @property {import("./textures.js").Use} use
 * @property {number[]} values
 * @property {{block: number, offset: number, arrayStride: number, matrixStride: number, rowMajor: boolean}} [member]
 *
 * @typedef {object} Interface
 * @property {{name: string, location: number, columns: number}[]} attributes
 * @property {Map<string, Uniform>} uniforms
 * @property {number[]} bindings of its uniform blocks
 *
 * @typedef {{columns: number, rows: number, letters: string, takesList: boolean}} Setter such as uniform3fv
 *
 * @typedef {{vertex: string, fragment: string, interface?: Interface | null}} Linked
 */

export class Programs {
    /** @type {Map<number, [Uniform["scalar"], number, number]>} */
    static SHAPES = new Map();
    static {
        const constants = /** @type {any} */ (GL);
        /** @type {Record<string, Uniform["scalar"]>} */
        const scalars = { FLOAT: "Float32", INT: "Int32", UNSIGNED_INT: "Uint32", BOOL: "Int32" };
        for (const [name, scalar] of Object.entries(scalars))
            for (const rows of [1, 2, 3, 4])
                this.SHAPES.set(constants[rows > 1 ? `${name}_VEC${rows}` : name], [scalar, 1, rows]);
        for (const columns of [2, 3, 4])
            for (const rows of [2, 3, 4]) {
                const name = rows === columns ? `FLOAT_MAT${rows}` : `FLOAT_MAT${columns}x${rows}`;
                this.SHAPES.set(constants[name], ["Float32", columns, rows]);
            }
    }

    /** @type {number[]} */
    static BOOLEANS = [GL.BOOL, GL.BOOL_VEC2, GL.BOOL_VEC3, GL.BOOL_VEC4];

    #units = 0;
    /** @type {WeakMap<WebGLProgram, Linked>} */
    #linked = new WeakMap();
    /** @type {WeakMap<WebGLUniformLocation, {program: WebGLProgram, uniform: Uniform, element: number}>} */
    #locations = new WeakMap();

    /** @param {any} methods a context's prototype */
    install(methods) {
        // Engines detach and delete their shaders once they are linked.
        hookAfter(methods, "linkProgram", (gl, [program]) => {
            const linked = { vertex: "", fragment: "" };
            for (const shader of gl.getAttachedShaders(program) ?? []) {
                const isVertex = gl.getShaderParameter(shader, GL.SHADER_TYPE) === GL.VERTEX_SHADER;
                linked[isVertex ? "vertex" : "fragment"] = gl.getShaderSource(shader) ?? "";
            }
            this.#linked.set(program, linked);
        });
        hookAfter(methods, "getUniformLocation", (gl, [program, path], location) => {
            const [, name = "", element = 0] = /^(.*?)(?:\[(\d+)\])?$/.exec(path) ?? [];
            const uniform = location && this.describe(gl, program)?.interface?.uniforms.get(name);
            if (uniform) this.#locations.set(location, { program, uniform, element: Number(element) });
        });
        hookAfter(methods, "uniformBlockBinding", (gl, [program, block, binding]) => {
            const bindings = this.describe(gl, program)?.interface?.bindings;
            if (bindings && block < bindings.length) bindings[block] = binding;
        });
        for (const name of Object.keys(methods)) {
            const [, matrix, side, rows = side, letters, list] =
                /^uniform(Matrix)?(\d)(?:x(\d))?(f|i|ui)(v?)$/.exec(name) ?? [];
            const setter = { columns: matrix ? Number(side) : 1, rows: Number(rows), letters, takesList: !!list };
            if (side) hookAfter(methods, name, (gl, [location, ...args]) => this.#set(gl, setter, location, args));
        }
    }

    /**
     * Its `interface` is null if it did not link.
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLProgram} program
     */
    describe(gl, program) {
        const linked = this.#linked.get(program);
        if (linked && linked.interface === undefined)
            linked.interface = gl.getProgramParameter(program, GL.LINK_STATUS)
                ? unhooked(() => Programs.#reflect(gl, program, linked.vertex))
                : null;
        return linked;
    }

    /**
     * The numbers of a member of a uniform block.
     * @param {Uniform} uniform
     * @param {Uint8Array} block
     */
    static decode({ member, size, columns, rows, scalar }, block) {
        const view = new DataView(block.buffer, block.byteOffset, block.byteLength);
        const numbers = [];
        for (let i = 0; member && scalar !== "sampler" && i < size * columns * rows; i++) {
            const [row, column] = [i % rows, Math.floor(i / rows) % columns];
            const [major, minor] = member.rowMajor ? [row, column] : [column, row];
            const element = member.offset + Math.floor(i / (rows * columns)) * member.arrayStride;
            const at = element + major * member.matrixStride + 4 * minor;
            numbers.push(at + 4 <= view.byteLength ? view[`get${scalar}`](at, true) : 0);
        }
        return numbers;
    }

    /**
     * A call that WebGL refuses changes nothing.
     * @param {WebGL2RenderingContext} gl
     * @param {Setter} setter
     * @param {WebGLUniformLocation} location
     * @param {any[]} args
     */
    #set(gl, setter, location, args) {
        const target = this.#locations.get(location);
        if (!target || target.program !== gl.getParameter(GL.CURRENT_PROGRAM)) return;
        const { uniform } = target;
        const { values, columns, rows } = uniform;
        const modern = "readBuffer" in gl;
        const transposed = setter.columns > 1 && args.shift();
        const [list, start = 0, length = 0] = setter.takesList ? args.slice(0, modern ? 3 : 1) : [args.slice(0, rows)];
        const source = list.length === undefined ? [...list] : list;
        const given = length || source.length - start;
        const each = columns * rows;
        const fits =
            given > 0 && start + given <= source.length && given % each === 0 && (uniform.isArray || given === each);
        if (!fits || (transposed && !modern) || !Programs.#accepts(uniform, setter)) return;
        const first = target.element * each;
        const numbers = Array.from({ length: Math.min(given, values.length - first) }, (_, i) => {
            const from = transposed ? i - (i % each) + (i % rows) * columns + Math.floor((i % each) / rows) : i;
            const value = source[start + from];
            return setter.letters === "f" ? Math.fround(value) : setter.letters === "i" ? value | 0 : value >>> 0;
        });
        if (uniform.scalar === "sampler" && numbers.some((unit) => unit < 0 || unit >= this.#unitsOf(gl))) return;
        const isBoolean = Programs.BOOLEANS.includes(uniform.type);
        for (const [i, number] of numbers.entries()) values[first + i] = isBoolean ? Number(number !== 0) : number;
    }

    /**
     * @param {Uniform} uniform
     * @param {Setter} setter
     */
    static #accepts({ type, scalar, columns, rows }, setter) {
        const letters = { Float32: "f", Int32: "i", Uint32: "ui", sampler: "i" }[scalar];
        const sameShape = setter.columns === columns && setter.rows === rows;
        return sameShape && (setter.letters === letters || Programs.BOOLEANS.includes(type));
    }

    /** @param {WebGL2RenderingContext} gl */
    #unitsOf(gl) {
        return (this.#units ||= gl.getParameter(GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS));
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLProgram} program
     * @param {string} vertexShader
     * @returns {Interface}
     */
    static #reflect(gl, program, vertexShader) {
        const indices = (/** @type {number} */ what) => [...Array(gl.getProgramParameter(program, what)).keys()];
        const attributes = indices(GL.ACTIVE_ATTRIBUTES).map((index) => {
            const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveAttrib(program, index));
            const columns = Programs.SHAPES.get(type)?.[1] ?? 1;
            return { name, location: gl.getAttribLocation(program, name), columns };
        });
        const hasBlocks = "getActiveUniforms" in gl;
        const all = indices(GL.ACTIVE_UNIFORMS);
        const [blocks, offsets, arrayStrides, matrixStrides, rowMajors] = [
            GL.UNIFORM_BLOCK_INDEX,
            GL.UNIFORM_OFFSET,
            GL.UNIFORM_ARRAY_STRIDE,
            GL.UNIFORM_MATRIX_STRIDE,
            GL.UNIFORM_IS_ROW_MAJOR,
        ].map((what) => (hasBlocks && all.length ? gl.getActiveUniforms(program, all, what) : []));
        const uniforms = new Map();
        const words = /** @type {string[]} */ (vertexShader.match(/\w+/g) ?? []);
        for (const i of all) {
            const { name: path, type, size } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
            const [scalar, columns, rows] = Programs.SHAPES.get(type) ?? ["sampler", 1, 1];
            const name = path.replace(/\[0\]$/, "");
            const values = Array(size * columns * rows).fill(0);
            const member = blocks[i] >= 0 && {
                block: blocks[i],
                offset: offsets[i],
                arrayStride: arrayStrides[i],
                matrixStride: matrixStrides[i],
                rowMajor: rowMajors[i],
            };
            const stem = name.replace(/\W.*/, "");
            const mentions = scalar === "sampler" ? words.filter((word) => word === stem).length : 0;
            const onSurface = vertexShader.includes(stem);
            const use = { sampler: name, byVertices: mentions > 0, beyondDeclaration: mentions > 1, onSurface };
            const shape = { type, size, scalar, columns, rows, isArray: name !== path };
            uniforms.set(name, { name, ...shape, use, values, ...(member && { member }) });
        }
        const bindings = hasBlocks ? indices(GL.ACTIVE_UNIFORM_BLOCKS).fill(0) : [];
        return { attributes: attributes.filter(({ location }) => location >= 0), uniforms, bindings };
    }
}
