// Records in a worker. Once the worker makes a WebGL or WebGPU context it tells the page, whose recorder then calls its Thread by
// messages. Those go through the worker's own port, so they stay in order with the page's, and neither side's code sees
// them. Other workers keep the real clock.
import { hookAfter } from "./hook.js";
import { Thread } from "./thread.js";
import { reportDrawing, watchLinking } from "./unrecorded.js";

/**
 * What a message can carry of a frame, whose values may be worked out only by their `toJSON`.
 * @param {any} value
 * @returns {any}
 */
function withoutFunctions(value) {
    if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map(withoutFunctions);
    if (typeof value.toJSON === "function") return withoutFunctions(value.toJSON());
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutFunctions(member)]));
}

/** @param {"fixTime" | "followTime"} timing */
export function recordWorker(timing) {
    const scope = /** @type {any} */ (globalThis);
    const thread = new Thread();
    const post = scope.postMessage.bind(scope);
    const facts = { linked: false, receivedCanvases: 0 };
    const tell = (/** @type {object} */ more) => post({ __norma: { ...facts, status: thread.status(), ...more } });
    thread.install(scope);
    reportDrawing("worker");

    // Its own canvases, and those that have been counted.
    const known = new WeakSet();
    scope.OffscreenCanvas = new Proxy(scope.OffscreenCanvas, {
        construct(real, args, made) {
            const canvas = Reflect.construct(real, args, made);
            known.add(canvas);
            return canvas;
        },
    });
    let draws = false;
    hookAfter(scope.OffscreenCanvas.prototype, "getContext", (canvas, [kind], context) => {
        if (!context || !/webg/.test(kind)) return;
        if (!draws) thread[timing](scope);
        draws = true;
        facts.receivedCanvases += Number(!known.has(canvas));
        known.add(canvas);
        tell({});
    });
    watchLinking(scope, () => (facts.linked = true));
    hookAfter(scope, "close", () => draws && tell({ closed: true }));

    scope.addEventListener("message", async (/** @type {MessageEvent} */ event) => {
        if (!event.data?.__norma) return;
        event.stopImmediatePropagation();
        const { method, argument } = event.data.__norma;
        tell({ answers: true, value: withoutFunctions(await /** @type {any} */ (thread)[method](argument)) });
    });
}
