// Work that ends in its own time, off the network: decoding, compiling and workers. The clock waits for it.
import { hookAfter, hookAround } from "./hook.js";

const realTimeout = setTimeout.bind(globalThis);
const realFrame = globalThis.requestAnimationFrame?.bind(globalThis);

export class Loading {
    /** Milliseconds. Some workers never answer, and some promises never settle. */
    static PATIENCE = 5000;
    static POLL = 10;

    /** @type {Set<object>} */
    #pending = new Set();
    /** @type {WeakSet<object>} */
    #givenUp = new WeakSet();
    /** Those that were given up, and have still not ended. @type {Set<object>} */
    #overdue = new Set();

    /** @param {any} page a window or a worker */
    install(page) {
        /** @type {[any, string[]][]} */
        const promising = [
            // norma sees a window's requests from outside.
            [page, ["createImageBitmap", ...(page.document ? [] : ["fetch"])]],
            [page.HTMLImageElement?.prototype, ["decode"]],
            [page.Response.prototype, ["arrayBuffer", "blob", "bytes", "json", "text"]],
            [page.Blob.prototype, ["arrayBuffer", "bytes", "text"]],
            [page.WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]],
            [page.BaseAudioContext?.prototype, ["decodeAudioData"]],
            [page.GPU?.prototype, ["requestAdapter"]],
            [page.GPUAdapter?.prototype, ["requestDevice"]],
            [page.GPUDevice?.prototype, ["createRenderPipelineAsync", "createComputePipelineAsync"]],
        ];
        for (const [owner, names] of promising)
            for (const name of names)
                hookAround(owner, name, (call) => {
                    const promise = call();
                    this.#pending.add(promise);
                    return promise.finally(() => this.#end(promise));
                });
        hookAfter(page.Worker.prototype, "postMessage", (worker) => this.#awaitEvent(worker, "message"));
        for (const name of ["readAsArrayBuffer", "readAsDataURL", "readAsText"])
            hookAfter(page.FileReader.prototype, name, (reader) => this.#awaitEvent(reader, "loadend"));
    }

    get busy() {
        return this.#pending.size > 0;
    }

    /** For a worker that is stepped along with the page, and so needs no waiting for. @param {Worker} worker */
    ignore(worker) {
        this.#givenUp.add(worker);
        this.#end(worker);
    }

    /** A worker need never answer, so its silence proves less. */
    get overdue() {
        const isWorker = (/** @type {object} */ work) => "postMessage" in work;
        const all = [...this.#overdue];
        return { workerIsSilent: all.some(isWorker), stillDecoding: !all.every(isWorker) };
    }

    async finish() {
        for (let waited = 0; this.busy && waited < Loading.PATIENCE; waited += Loading.POLL)
            await Loading.sleep(Loading.POLL);
        for (const stuck of this.#pending) {
            this.#givenUp.add(stuck);
            this.#overdue.add(stuck);
        }
        this.#pending.clear();
    }

    /** @param {number} milliseconds */
    static sleep(milliseconds) {
        return new Promise((resolve) => realTimeout(resolve, milliseconds));
    }

    /** Layout, and the observers of size and visibility, run only in the browser's own frames. */
    static layOut() {
        return new Promise((resolve) => realFrame(() => realTimeout(resolve)));
    }

    /**
     * @param {EventTarget} target
     * @param {string} event
     */
    #awaitEvent(target, event) {
        if (this.#givenUp.has(target)) return;
        this.#pending.add(target);
        target.addEventListener(event, () => this.#end(target), { once: true });
    }

    /** @param {object} work */
    #end(work) {
        this.#pending.delete(work);
        this.#overdue.delete(work);
    }
}
