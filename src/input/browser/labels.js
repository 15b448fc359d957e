// What an engine calls the object that it is drawing. GL never hears these names, so the engines are asked.
import { hookAfter, hookAround } from "./hook.js";

export class Labels {
    /** @type {string | undefined} */
    current;
    /** @type {WeakSet<object>} */
    #watched = new WeakSet();

    /**
     * three.js and PlayCanvas show themselves to their developer tools, however they were bundled.
     * @param {any} page a window or a worker
     */
    install(page) {
        page.__THREE_DEVTOOLS__ = new page.EventTarget();
        page.__THREE_DEVTOOLS__.addEventListener("observe", (/** @type {CustomEvent} */ { detail: renderer }) => {
            const nameOf = Labels.#ofThree;
            this.#watch(renderer, "renderBufferDirect", (_, [, , , material, object]) => nameOf(object, material));
            this.#watch(renderer, "renderObject", (_, [object, , , , material]) => nameOf(object, material));
        });
        page[Symbol.for("playcanvas.inspector")] = {
            register: (/** @type {any} */ app) => this.#watchPlayCanvas(app.renderer, app.graphicsDevice),
        };
    }

    /**
     * Engines that are found by a global exist by the time that they make a context.
     * @param {any} page a window or a worker
     * @param {unknown} context
     */
    findEngines(page, context) {
        const [kind] = /^(WebGL|GPU)/.exec(/** @type {any} */ (context)?.[Symbol.toStringTag]) ?? [];
        if (!kind) return;
        const device = kind === "GPU" ? page.pc?.WebgpuGraphicsDevice : page.pc?.WebglGraphicsDevice;
        this.#watchPlayCanvas(page.pc?.ForwardRenderer?.prototype, device?.prototype);
        for (const renderer of [page.p5?.Renderer3D?.prototype, page.p5?.RendererGL?.prototype]) {
            this.#watch(renderer, "_drawFills", (_, [geometry]) => Labels.#ofP5(geometry?.gid));
            this.#watch(renderer, "drawBuffers", (_, [id]) => Labels.#ofP5(id));
        }
        this.#findBabylon(page, kind === "GPU" ? "_context" : "_gl");
    }

    /**
     * @param {any} object
     * @param {any} material
     */
    static #ofThree(object, material) {
        const shape = object?.geometry?.type === "BufferGeometry" ? "" : object?.geometry?.type;
        return object?.name || material?.name || object?.parent?.name || shape || material?.type;
    }

    /** An id is a shape's name or a model's file, and then its settings; p5's own ids only count up. @param {unknown} id */
    static #ofP5(id) {
        return typeof id === "string" && !id.startsWith("_") ? id.replace(/[|?].*/, "").replace(/.*\//, "") : undefined;
    }

    /**
     * A bundled Babylon has no global. But its engine stores the new context at once as `key`, and so is caught by a setter
     * that is there just for that moment.
     * @param {any} page
     * @param {string} key
     */
    #findBabylon(page, key) {
        const all = page.Object.prototype;
        const found = (/** @type {any} */ engine) =>
            hookAfter(engine, "enableEffect", () => {
                for (const scene of engine.scenes ?? []) this.#watchBabylon(scene);
            });
        Object.defineProperty(all, key, {
            configurable: true,
            set(value) {
                delete all[key];
                this[key] = value;
                found(this);
            },
        });
        queueMicrotask(() => delete all[key]);
    }

    /** All meshes inherit the method that draws them, and those that draw nothing have none. @param {any} scene */
    #watchBabylon(scene) {
        let owner = scene.meshes?.find((/** @type {any} */ mesh) => mesh._draw);
        while (owner && !Object.hasOwn(owner, "_draw")) owner = Object.getPrototypeOf(owner);
        this.#watch(owner, "_draw", (mesh) => mesh.name || mesh.material?.name);
    }

    /**
     * The renderer hears of each mesh instance just before the device draws it.
     * @param {any} renderer
     * @param {any} device
     */
    #watchPlayCanvas(renderer, device) {
        if (typeof device?.draw !== "function" || this.#watched.has(device.draw)) return;
        /** @type {any} */
        let next;
        hookAfter(renderer, "setSkinning", (_, [, instance]) => (next = instance));
        this.#watch(device, "draw", () => {
            const names = [next?.node?.name, next?.node?.parent?.name, next?.material?.name];
            next = undefined;
            return names.find((name) => name && name !== "Untitled");
        });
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
