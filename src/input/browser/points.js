// Room in GL for the positions of one frame's points. Many draws share a block, which is read back once, and only if
// the frame is handed over. A block is a buffer in WebGL 2, and a row of pixels in WebGL 1.
import { GL } from "./buffers.js";
import { Passes } from "./passes.js";

/**
 * @typedef {object} Block
 * @property {WebGLBuffer | WebGLFramebuffer} target
 * @property {number} size in points, as is `used`
 * @property {number} used
 * @property {(into: Float32Array) => void} read
 * @property {() => void} dispose
 * @property {Float32Array} [positions] four numbers for each point, once it is read
 */

export class PointStore {
    /** No more than the width that a framebuffer may always have here. */
    static BLOCK_POINTS = 4096;

    #gl;
    /** @type {Block[]} */
    #blocks = [];

    /** @param {WebGL2RenderingContext} gl */
    constructor(gl) {
        this.#gl = gl;
    }

    /** Room for so many points in a row, from `start` in `block`. @param {number} points */
    reserve(points) {
        let block = this.#blocks.at(-1);
        if (!block || block.used + points > block.size) {
            const size = Math.max(points, PointStore.BLOCK_POINTS);
            block = { size, used: 0, ...(Passes.isModern(this.#gl) ? this.#buffer(size) : this.#row(size)) };
            this.#blocks.push(block);
        }
        block.used += points;
        return { block, start: block.used - points };
    }

    /** Gives each block its `positions`, unless the context is lost. */
    read() {
        for (const block of this.#gl.isContextLost() ? [] : this.#blocks)
            block.read((block.positions = new Float32Array(4 * block.size)));
        this.dispose();
    }

    dispose() {
        for (const block of this.#blocks.splice(0)) block.dispose();
    }

    /** @param {number} size */
    #buffer(size) {
        const gl = this.#gl;
        const target = gl.createBuffer();
        const whileBound = (/** @type {() => void} */ work) => {
            const before = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
            gl.bindBuffer(GL.COPY_READ_BUFFER, target);
            work();
            gl.bindBuffer(GL.COPY_READ_BUFFER, before);
        };
        whileBound(() => gl.bufferData(GL.COPY_READ_BUFFER, 16 * size, GL.STREAM_COPY));
        const read = (/** @type {Float32Array} */ into) =>
            whileBound(() => gl.getBufferSubData(GL.COPY_READ_BUFFER, 0, into));
        return { target, read, dispose: () => gl.deleteBuffer(target) };
    }

    /** @param {number} size */
    #row(size) {
        const gl = this.#gl;
        const { framebuffer: target, dispose } = Passes.createTarget(gl, GL.FLOAT, size, 1);
        const read = (/** @type {Float32Array} */ into) =>
            Passes.withReadFramebuffer(gl, target, () => gl.readPixels(0, 0, size, 1, GL.RGBA, GL.FLOAT, into));
        return { target, read, dispose };
    }
}
