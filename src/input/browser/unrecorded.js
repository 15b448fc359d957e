// Runs where draws cannot be recorded: in workers, in other windows and in frames of another origin. It tells norma
// when WebGL is used there. A context alone proves nothing, since libraries make one to see what it supports.
import { hookAfter } from "./hook.js";

/** @param {"worker" | "window" | "frame"} place */
export function reportWebGl(place) {
    const scope = /** @type {any} */ (globalThis);
    const tell = scope.__normaReport;
    for (const kind of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext])
        hookAfter(kind?.prototype, "linkProgram", () => tell(place));
    hookAfter(scope.OffscreenCanvas?.prototype, "getContext", (_, [kind]) => /webgl/.test(kind) || tell("flat"));
}
