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
 * @property {number[]} values
 * @property {{block: number, offset: number, arrayStride: number, matrixStride: number, rowMajor: boolean}} [member]
 *
 * @typedef {object} Interface
 * @property {{name: string, location: number, columns: number}[]} attributes
 * @property {Map<string, Uniform>} uniforms
 * @property {number[]} bindings of its uniform blocks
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

    /** @type {WeakMap<WebGLProgram, Linked>} */
    #linked = new WeakMap();
    /** @type {WeakMap<WebGLUniformLocation, {uniform: Uniform, element: number}>} */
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
            if (uniform) this.#locations.set(location, { uniform, element: Number(element) });
        });
        hookAfter(methods, "uniformBlockBinding", (gl, [program, block, binding]) => {
            const bindings = this.describe(gl, program)?.interface?.bindings;
            if (bindings && block < bindings.length) bindings[block] = binding;
        });
        for (const name of Object.keys(methods).filter((key) => /^uniform(Matrix)?\d/.test(key)))
            hookAfter(methods, name, (_, [location, ...args]) => this.#set(name, location, args));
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
                ? unhooked(() => Programs.#reflect(gl, program))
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
     * @param {string} method
     * @param {WebGLUniformLocation} location
     * @param {any[]} args
     */
    #set(method, location, args) {
        const target = this.#locations.get(location);
        if (!target) return;
        const { values, columns, rows, scalar } = target.uniform;
        const transposed = columns > 1 && args.shift();
        const [source, start = 0, length = 0] = method.endsWith("v") ? args : [args.slice(0, rows)];
        const each = columns * rows;
        const first = target.element * each;
        const count = Math.min(length || source.length - start, values.length - first);
        for (let i = 0; i < count; i++) {
            const from = transposed ? i - (i % each) + (i % rows) * columns + Math.floor((i % each) / rows) : i;
            const value = source[start + from];
            values[first + i] = scalar === "Float32" ? Math.fround(value) : Math.trunc(value) || 0;
        }
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLProgram} program
     * @returns {Interface}
     */
    static #reflect(gl, program) {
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
            uniforms.set(name, { name, type, size, scalar, columns, rows, values, ...(member && { member }) });
        }
        const bindings = hasBlocks ? indices(GL.ACTIVE_UNIFORM_BLOCKS).fill(0) : [];
        return { attributes: attributes.filter(({ location }) => location >= 0), uniforms, bindings };
    }
}
