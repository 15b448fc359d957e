// The contents of buffers, kept as they are uploaded: WebGL 1 cannot read them back, and WebGL 2 does so slowly.
import { hookAfter } from "./hook.js";

export const GL = WebGL2RenderingContext;

export class Buffers {
    /** @type {Record<number, number>} */
    static BINDINGS = {
        [GL.ARRAY_BUFFER]: GL.ARRAY_BUFFER_BINDING,
        [GL.ELEMENT_ARRAY_BUFFER]: GL.ELEMENT_ARRAY_BUFFER_BINDING,
        [GL.UNIFORM_BUFFER]: GL.UNIFORM_BUFFER_BINDING,
        [GL.COPY_READ_BUFFER]: GL.COPY_READ_BUFFER_BINDING,
        [GL.COPY_WRITE_BUFFER]: GL.COPY_WRITE_BUFFER_BINDING,
        [GL.TRANSFORM_FEEDBACK_BUFFER]: GL.TRANSFORM_FEEDBACK_BUFFER_BINDING,
        [GL.PIXEL_PACK_BUFFER]: GL.PIXEL_PACK_BUFFER_BINDING,
        [GL.PIXEL_UNPACK_BUFFER]: GL.PIXEL_UNPACK_BUFFER_BINDING,
    };

    /**
     * `lent` bytes belong to a recorded draw, so a change copies them.
     * @type {WeakMap<WebGLBuffer, {bytes: Uint8Array, lent: boolean}>}
     */
    #contents = new WeakMap();
    /** @type {WeakSet<WebGLBuffer>} */
    #writtenByGl = new WeakSet();

    /** @param {any} methods a context's prototype */
    install(methods) {
        hookAfter(methods, "bufferData", (gl, [target, data, usage, start, length]) => {
            if (data === null || !(usage >= GL.STREAM_DRAW && usage <= GL.DYNAMIC_COPY)) return;
            const buffer = Buffers.#bound(gl, target);
            const bytes =
                typeof data === "object" ? Buffers.bytesOf(data, start, length).slice() : new Uint8Array(data);
            if (buffer) this.#contents.set(buffer, { bytes, lent: false });
        });
        hookAfter(methods, "bufferSubData", (gl, [target, offset, data, start, length]) => {
            const kept = this.#contents.get(Buffers.#bound(gl, target));
            const bytes = Buffers.bytesOf(data, start, length);
            if (!kept || offset < 0 || offset + bytes.length > kept.bytes.length) return;
            if (kept.lent) Object.assign(kept, { bytes: kept.bytes.slice(), lent: false });
            kept.bytes.set(bytes, offset);
        });
        const written = (/** @type {WebGLBuffer?} */ buffer) => buffer && this.#writtenByGl.add(buffer);
        hookAfter(methods, "copyBufferSubData", (gl, [, target]) => written(Buffers.#bound(gl, target)));
        hookAfter(methods, "bindBuffer", (_, [target, buffer]) => target === GL.PIXEL_PACK_BUFFER && written(buffer));
        for (const name of ["bindBufferBase", "bindBufferRange"])
            hookAfter(methods, name, (_, [to, , buffer]) => to === GL.TRANSFORM_FEEDBACK_BUFFER && written(buffer));
    }

    /**
     * What the buffer holds now. The array never changes, and is the same one for as long as the buffer does not.
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLBuffer?} buffer
     */
    lend(gl, buffer) {
        const kept = buffer && this.#contents.get(buffer);
        if (!buffer || !kept) return new Uint8Array();
        kept.lent = true;
        if (!this.#writtenByGl.has(buffer)) return kept.bytes;
        const bytes = new Uint8Array(kept.bytes.length);
        const before = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
        gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
        gl.getBufferSubData(GL.COPY_READ_BUFFER, 0, bytes);
        gl.bindBuffer(GL.COPY_READ_BUFFER, before);
        return bytes;
    }

    /**
     * @param {any} data an ArrayBuffer, a view of one, or null
     * @param {number} start in the view's elements, as is `length`, where 0 means all the rest
     */
    static bytesOf(data, start = 0, length = 0) {
        if (!data?.buffer) return new Uint8Array(data ?? 0);
        const each = data.BYTES_PER_ELEMENT ?? 1;
        const all = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
        return all.subarray(start * each, length ? (start + length) * each : undefined);
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} target
     */
    static #bound(gl, target) {
        return gl.getParameter(Buffers.BINDINGS[target] ?? GL.NONE);
    }
}
