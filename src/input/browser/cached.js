// State that every draw needs and few change. To ask WebGL for it is a round trip to the GPU process, which costs more
// than all the rest of recording a draw. So each answer is kept until the page makes a call that may change it.
import { GL } from "./buffers.js";
import { hookAfter } from "./hook.js";

/** @typedef {{mask?: boolean[], feedback?: boolean, constants?: number[][], targets?: number}} Answers */

export class CachedState {
    /** The calls that may change each answer. */
    static CHANGED_BY = {
        mask: /^colorMask/,
        feedback: /^(begin|end|bind)TransformFeedback$/,
        constants: /^vertexAttribI?\d/,
        targets: /^(bindFramebuffer|framebuffer(Texture|Renderbuffer)|drawBuffers|texImage2D|renderbufferStorage)/,
    };

    /** @type {WeakMap<WebGL2RenderingContext, Answers>} */
    static #answers = new WeakMap();

    /**
     * @param {any} owner a context's prototype, or an extension
     * @param {(self: any) => WebGL2RenderingContext} contextOf
     */
    static install(owner, contextOf) {
        for (const name in owner)
            for (const [key, calls] of Object.entries(CachedState.CHANGED_BY))
                if (calls.test(name))
                    hookAfter(owner, name, (self) => Reflect.deleteProperty(CachedState.#of(contextOf(self)), key));
    }

    /** For when a context is lost. @param {WebGL2RenderingContext} gl */
    static forget(gl) {
        CachedState.#answers.delete(gl);
    }

    /**
     * @param {WebGL2RenderingContext} gl
     * @returns {boolean[]}
     */
    static colorMask(gl) {
        return (CachedState.#of(gl).mask ??= gl.getParameter(GL.COLOR_WRITEMASK));
    }

    /** Whether transform feedback is active, even if paused. @param {WebGL2RenderingContext} gl */
    static feedsBack(gl) {
        return (CachedState.#of(gl).feedback ??= "readBuffer" in gl && gl.getParameter(GL.TRANSFORM_FEEDBACK_ACTIVE));
    }

    /**
     * The value of an attribute that has no array.
     * @param {WebGL2RenderingContext} gl
     * @param {number} location
     */
    static constant(gl, location) {
        const constants = (CachedState.#of(gl).constants ??= []);
        return (constants[location] ??= [...gl.getVertexAttrib(location, GL.CURRENT_VERTEX_ATTRIB)]);
    }

    /** A bit for each draw buffer of a framebuffer object that has no sign. @param {WebGL2RenderingContext} gl */
    static unsignedTargets(gl) {
        return (CachedState.#of(gl).targets ??= gl.getParameter(GL.FRAMEBUFFER_BINDING)
            ? CachedState.#findUnsignedTargets(gl)
            : 0);
    }

    /** In WebGL 1 all targets are alike. Floats of 11 bits have no sign. @param {WebGL2RenderingContext} gl */
    static #findUnsignedTargets(gl) {
        const describe = (/** @type {number} */ target, /** @type {number} */ what) =>
            gl.getFramebufferAttachmentParameter(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0 + target, what);
        const isAttached = (/** @type {number} */ target) => describe(target, GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        const isFixedPoint = (/** @type {number} */ target) =>
            describe(target, GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) === GL.UNSIGNED_NORMALIZED;
        if (!("readBuffer" in /** @type {object} */ (gl)))
            return gl.getExtension("EXT_color_buffer_half_float") && isAttached(0) && isFixedPoint(0) ? 0xff : 0;
        let targets = 0;
        for (let i = 0; i < gl.getParameter(GL.MAX_DRAW_BUFFERS); i++)
            if (isAttached(i) && (isFixedPoint(i) || describe(i, GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE) === 11))
                targets |= 1 << i;
        return targets;
    }

    /** @param {WebGL2RenderingContext} gl */
    static #of(gl) {
        const answers = CachedState.#answers.get(gl) ?? {};
        CachedState.#answers.set(gl, answers);
        return answers;
    }
}
