// Draws that cannot be recorded: in other windows, in frames of another origin, and in workers that the page cannot reach.
// A script there tells norma when WebGL or WebGPU is used. A context alone proves nothing, since libraries make one to see what it
// supports.
import { hookAfter } from "./hook.js";

/** @typedef {{worker?: number, window?: number, frame?: number, flat?: number}} Reports how many of each have come */

/**
 * Calls `listener` whenever a program is linked, or a render pipeline is made.
 * @param {any} scope
 * @param {() => void} listener
 */
export function watchLinking(scope, listener) {
    for (const kind of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext])
        hookAfter(kind?.prototype, "linkProgram", listener);
    for (const name of ["createRenderPipeline", "createRenderPipelineAsync"])
        hookAfter(scope.GPUDevice?.prototype, name, listener);
}

/** Reports a place once, and each canvas that gets a flat context. @param {"worker" | "window" | "frame"} place */
export function reportDrawing(place) {
    const scope = /** @type {any} */ (globalThis);
    const tell = (/** @type {string} */ what) => scope.__normaReport?.(what);
    let told = false;
    watchLinking(scope, () => {
        if (!told) tell(place);
        told = true;
    });
    hookAfter(scope.OffscreenCanvas?.prototype, "getContext", (_, [kind]) => /webg/.test(kind) || tell("flat"));
}

/**
 * A draw that is `unread` for each place that was missed.
 * @param {{worker: unknown, window: unknown, frame: unknown}} missed
 */
export function unrecordedDraws(missed) {
    const reasons = {
        worker: "a worker's canvas was out of reach; let a worker that the page itself starts draw it, and keep running",
        window: "the page draws in another window; run that window's page by itself",
        frame: "a frame of another origin draws; run that frame's page by itself",
    };
    return Object.entries(reasons)
        .filter(([place]) => missed[/** @type {keyof typeof reasons} */ (place)])
        .map(([label, unread]) => ({ mode: WebGLRenderingContext.TRIANGLES, label, unread }));
}
