// Draws of norma's own in the page's context, into a texture that is then read. The page's state is put back after.
import { GL } from "./buffers.js";
import { CachedState } from "./cached.js";

export class Passes {
    /** Each of these would keep what a fragment shader writes from reaching the texture as it is. */
    static TESTS = [GL.CULL_FACE, GL.DEPTH_TEST, GL.DITHER, GL.SCISSOR_TEST, GL.STENCIL_TEST];

    /** Whether it is WebGL 2. @param {WebGL2RenderingContext} gl */
    static isModern(gl) {
        return "readBuffer" in gl;
    }

    /**
     * A program that was deleted while in use would be gone for good once another took its place.
     * @param {WebGL2RenderingContext} gl
     */
    static canRun(gl) {
        const program = gl.getParameter(GL.CURRENT_PROGRAM);
        return !program || !gl.getProgramParameter(program, GL.DELETE_STATUS);
    }

    /**
     * Null if it does not link.
     * @param {WebGL2RenderingContext} gl
     * @param {string} vertex
     * @param {string} fragment
     * @param {{name: string, location: number}[]} attributes
     */
    static link(gl, vertex, fragment, attributes) {
        const program = gl.createProgram();
        for (const stage of [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER]) {
            const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
            if (!shader) return null;
            gl.shaderSource(shader, stage === GL.VERTEX_SHADER ? vertex : fragment);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            gl.deleteShader(shader);
        }
        for (const { name, location } of attributes) gl.bindAttribLocation(program, location, name);
        gl.linkProgram(program);
        return gl.getProgramParameter(program, GL.LINK_STATUS) ? program : null;
    }

    /**
     * A framebuffer of RGBA texels. `type` is UNSIGNED_BYTE, FLOAT, INT or UNSIGNED_INT.
     * @param {WebGL2RenderingContext} gl
     * @param {number} type
     * @param {number} width
     * @param {number} height
     */
    static createTarget(gl, type, width, height) {
        const modern = Passes.isModern(gl);
        const extensions = modern ? ["EXT_color_buffer_float"] : ["OES_texture_float", "WEBGL_color_buffer_float"];
        if (type === GL.FLOAT) for (const name of extensions) gl.getExtension(name);
        const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
        const bound = gl.getParameter(GL.TEXTURE_BINDING_2D);
        gl.bindTexture(GL.TEXTURE_2D, texture);
        /** @type {Record<number, number>} */
        const formats = { [GL.FLOAT]: GL.RGBA32F, [GL.INT]: GL.RGBA32I, [GL.UNSIGNED_INT]: GL.RGBA32UI };
        if (modern) gl.texStorage2D(GL.TEXTURE_2D, 1, formats[type] ?? GL.RGBA8, width, height);
        else gl.texImage2D(GL.TEXTURE_2D, 0, GL.RGBA, width, height, 0, GL.RGBA, type, null);
        gl.bindTexture(GL.TEXTURE_2D, bound);
        Passes.withReadFramebuffer(gl, framebuffer, (point) => {
            gl.framebufferTexture2D(point, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, texture, 0);
        });
        const dispose = () => {
            gl.deleteFramebuffer(framebuffer);
            gl.deleteTexture(texture);
        };
        return { framebuffer, dispose };
    }

    /**
     * Runs `work` with `program` drawing plainly into `framebuffer`. It may change the viewport.
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLProgram} program
     * @param {WebGLFramebuffer} framebuffer
     * @param {() => void} work
     */
    static draw(gl, program, framebuffer, work) {
        const modern = Passes.isModern(gl);
        const point = modern ? GL.DRAW_FRAMEBUFFER : GL.FRAMEBUFFER;
        const [pagesFramebuffer, pagesProgram, viewport] = [GL.FRAMEBUFFER_BINDING, GL.CURRENT_PROGRAM, GL.VIEWPORT].map(
            (key) => gl.getParameter(key),
        );
        const mask = CachedState.colorMask(gl);
        const enabled = [...Passes.TESTS, ...(modern ? [GL.RASTERIZER_DISCARD] : [])].filter((on) => gl.isEnabled(on));
        const feedsBack = CachedState.feedsBack(gl) && !gl.getParameter(GL.TRANSFORM_FEEDBACK_PAUSED);
        if (feedsBack) gl.pauseTransformFeedback();
        for (const test of enabled) gl.disable(test);
        const blends = gl.isEnabled(GL.BLEND);
        Passes.#setWriting(gl, false, [true, true, true, true]);
        gl.bindFramebuffer(point, framebuffer);
        gl.useProgram(program);
        work();
        gl.useProgram(pagesProgram);
        gl.bindFramebuffer(point, pagesFramebuffer);
        gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
        Passes.#setWriting(gl, blends, mask);
        for (const test of enabled) gl.enable(test);
        if (feedsBack) gl.resumeTransformFeedback();
    }

    /**
     * Sets how the first colour buffer is written. The page may have set the others apart from it.
     * @param {WebGL2RenderingContext} gl
     * @param {boolean} blends
     * @param {boolean[]} mask
     */
    static #setWriting(gl, blends, [red, green, blue, alpha]) {
        const indexed = Passes.isModern(gl) && gl.getExtension("OES_draw_buffers_indexed");
        if (indexed) {
            indexed[blends ? "enableiOES" : "disableiOES"](GL.BLEND, 0);
            indexed.colorMaskiOES(0, red, green, blue, alpha);
        } else {
            gl[blends ? "enable" : "disable"](GL.BLEND);
            gl.colorMask(red, green, blue, alpha);
        }
    }

    /**
     * Runs `work` with readPixels set to read `framebuffer` into an array, with its rows packed.
     * @template T
     * @param {WebGL2RenderingContext} gl
     * @param {WebGLFramebuffer?} framebuffer
     * @param {(point: number) => T} work
     */
    static withReadFramebuffer(gl, framebuffer, work) {
        const modern = Passes.isModern(gl);
        const point = modern ? GL.READ_FRAMEBUFFER : GL.FRAMEBUFFER;
        const before = gl.getParameter(modern ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING);
        const packing = modern && gl.getParameter(GL.PIXEL_PACK_BUFFER_BINDING);
        const keys = [
            GL.PACK_ALIGNMENT,
            ...(modern ? [GL.PACK_ROW_LENGTH, GL.PACK_SKIP_ROWS, GL.PACK_SKIP_PIXELS] : []),
        ];
        const settings = keys.map((key) => gl.getParameter(key));
        for (const key of keys) gl.pixelStorei(key, key === GL.PACK_ALIGNMENT ? 4 : 0);
        gl.bindFramebuffer(point, framebuffer);
        if (packing) gl.bindBuffer(GL.PIXEL_PACK_BUFFER, null);
        const result = work(point);
        if (packing) gl.bindBuffer(GL.PIXEL_PACK_BUFFER, packing);
        gl.bindFramebuffer(point, before);
        for (const [i, key] of keys.entries()) gl.pixelStorei(key, settings[i]);
        return result;
    }
}
