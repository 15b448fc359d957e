// What an engine calls the object that it is drawing. GL never hears these names, so the engines are asked.
import { hookAround } from "./hook.js";

export class Labels {
    /** @type {string | undefined} */
    current;
    /** @type {WeakSet<object>} */
    #watched = new WeakSet();

    /** three.js shows each new renderer to its developer tools, however it was bundled. @param {any} page a window */
    install(page) {
        page.__THREE_DEVTOOLS__ = new page.EventTarget();
        page.__THREE_DEVTOOLS__.addEventListener("observe", (/** @type {CustomEvent} */ { detail: renderer }) => {
            const nameOf = Labels.#ofThree;
            this.#watch(renderer, "renderBufferDirect", (_, [, , , material, object]) => nameOf(object, material));
            this.#watch(renderer, "renderObject", (_, [object, , , , material]) => nameOf(object, material));
        });
    }

    /** Engines that are found by a global exist by the time that they make a context. @param {any} page a window */
    findEngines(page) {
        this.#watch(page.BABYLON?.Mesh?.prototype, "_draw", (mesh) => mesh.name || mesh.material?.name);
    }

    /**
     * @param {any} object
     * @param {any} material
     */
    static #ofThree(object, material) {
        const shape = object?.geometry?.type === "BufferGeometry" ? "" : object?.geometry?.type;
        return object?.name || material?.name || object?.parent?.name || shape || material?.type;
    }

    /**
     * @param {any} owner
     * @param {string} method that draws one object
     * @param {(self: any, args: any[]) => unknown} nameOf
     */
    #watch(owner, method, nameOf) {
        if (typeof owner?.[method] !== "function" || this.#watched.has(owner[method])) return;
        hookAround(owner, method, (call, self, args) => {
            const outer = this.current;
            const name = nameOf(self, args);
            this.current = typeof name === "string" ? name : undefined;
            try {
                return call();
            } finally {
                this.current = outer;
            }
        });
        this.#watched.add(owner[method]);
    }
}
