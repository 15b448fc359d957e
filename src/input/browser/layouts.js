// The layouts of vertex arrays, kept as they are set: getVertexAttrib can be a round trip to the GPU process.
import { GL } from "./buffers.js";
import { hookAfter } from "./hook.js";

/**
 * @typedef {object} Layout
 * @property {boolean} [enabled]
 * @property {WebGLBuffer?} [buffer]
 * @property {number} [divisor]
 * @property {{size: number, type: number, normalized: boolean, stride: number, offset: number}} [pointer]
 */

export class Layouts {
    /**
     * Those that are `modern` need WebGL 2.
     * @type {Record<number, {bytes: number, modern?: boolean, packed?: boolean}>}
     */
    static TYPES = {
        [GL.BYTE]: { bytes: 1 },
        [GL.UNSIGNED_BYTE]: { bytes: 1 },
        [GL.SHORT]: { bytes: 2 },
        [GL.UNSIGNED_SHORT]: { bytes: 2 },
        [GL.FLOAT]: { bytes: 4 },
        [GL.HALF_FLOAT]: { bytes: 2, modern: true },
        [GL.INT]: { bytes: 4, modern: true },
        [GL.UNSIGNED_INT]: { bytes: 4, modern: true },
        [GL.INT_2_10_10_10_REV]: { bytes: 4, modern: true, packed: true },
        [GL.UNSIGNED_INT_2_10_10_10_REV]: { bytes: 4, modern: true, packed: true },
    };

    /** Each context's vertex array; the context stands for its default one. @type {WeakMap<object, object>} */
    #bound = new WeakMap();
    /** @type {WeakMap<object, Layout[]>} */
    #arrays = new WeakMap();

    /**
     * @param {any} owner a context's prototype, or an extension
     * @param {(self: any) => WebGL2RenderingContext} contextOf
     */
    install(owner, contextOf) {
        /** @type {Record<string, (args: any[], gl: WebGL2RenderingContext) => Layout>} */
        const changes = {
            enableVertexAttribArray: () => ({ enabled: true }),
            disableVertexAttribArray: () => ({ enabled: false }),
            vertexAttribDivisor: ([divisor]) => ({ divisor: divisor | 0 }),
            vertexAttribDivisorANGLE: ([divisor]) => ({ divisor: divisor | 0 }),
            vertexAttribPointer: (args, gl) => Layouts.#point(gl, args),
            vertexAttribIPointer: ([size, type, ...rest], gl) =>
                type <= GL.UNSIGNED_INT ? Layouts.#point(gl, [size, type, false, ...rest]) : {},
        };
        for (const [name, change] of Object.entries(changes))
            hookAfter(owner, name, (self, [location, ...args]) => {
                Object.assign(this.at(contextOf(self), location | 0), change(args, contextOf(self)));
            });
        for (const suffix of ["", "OES"]) {
            hookAfter(owner, `bindVertexArray${suffix}`, (self, [array]) => {
                this.#bound.set(contextOf(self), array ?? contextOf(self));
            });
            hookAfter(owner, `deleteVertexArray${suffix}`, (self, [array]) => {
                if (this.#bound.get(contextOf(self)) === array) this.#bound.delete(contextOf(self));
            });
        }
    }

    /** For when a context is lost, and its objects with it. @param {WebGL2RenderingContext} gl */
    forget(gl) {
        this.#bound.delete(gl);
        this.#arrays.delete(gl);
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} location
     */
    at(gl, location) {
        const array = this.#bound.get(gl) ?? gl;
        const layouts = this.#arrays.get(array) ?? [];
        this.#arrays.set(array, layouts);
        return (layouts[location] ??= {});
    }

    /**
     * A call that GL refuses changes nothing.
     * @param {WebGL2RenderingContext} gl
     * @param {any[]} args
     */
    static #point(gl, [size, type, normalized, stride, offset]) {
        const pointer = { size: size | 0, type, normalized: !!normalized, stride: stride | 0, offset: offset | 0 };
        const buffer = gl.getParameter(GL.ARRAY_BUFFER_BINDING);
        const { bytes = 0, modern = false, packed = false } = Layouts.TYPES[type] ?? {};
        const known = bytes > 0 && (!modern || "readBuffer" in gl) && (packed ? size === 4 : size >= 1 && size <= 4);
        const aligned = [pointer.stride, pointer.offset].every((length) => length >= 0 && length % bytes === 0);
        return known && aligned && pointer.stride <= 255 && (buffer || !pointer.offset) ? { buffer, pointer } : {};
    }
}
