// What is recorded on one thread: the page's own, or a worker's. Its methods are the calls that a recorder makes on each.
import { Clock } from "./clock.js";
import { Draws } from "./draws.js";
import { Loading } from "./loading.js";
import { WebGpu } from "./webgpu.js";

/**
 * @typedef {object} Status
 * @property {number} total how many draws it has made
 * @property {boolean} busy with loading
 * @property {number} nextEvent
 * @property {number} nextWork
 * @property {boolean} lostContext
 * @property {boolean} unlinked
 * @property {boolean} unsampled
 * @property {boolean} stillDecoding
 * @property {boolean} workerIsSilent
 *
 * @typedef {{pictures: object[], draws: any[]}} Frame
 */

export class Thread {
    clock = new Clock();
    loading = new Loading();
    draws = new Draws();
    #webGpu = new WebGpu(this.draws);
    #lookedForHiddenWebGpu = false;

    /** Whether it has looked for WebGPU, and found none. */
    get missedWebGpu() {
        return this.#lookedForHiddenWebGpu || this.#webGpu.foundNoAdapter;
    }

    /** @param {any} scope a window or a worker */
    install(scope) {
        this.draws.install(scope);
        this.#webGpu.install(scope);
    }

    /** Engines that find none fall back to WebGL. @param {any} scope a window */
    hideWebGpu(scope) {
        const { prototype } = scope.Navigator;
        delete prototype.gpu;
        const note = (/** @type {string | symbol} */ key) => void (this.#lookedForHiddenWebGpu ||= key === "gpu");
        const lookout = new Proxy(new scope.Object(), {
            has: (target, key) => note(key) ?? Reflect.has(target, key),
            get: (target, key, self) => note(key) ?? Reflect.get(target, key, self),
        });
        Object.setPrototypeOf(prototype, lookout);
    }

    /** From now on, time moves only at `tick`. @param {any} scope */
    fixTime(scope) {
        this.clock.install(scope);
        this.loading.install(scope);
        this.#webGpu.fixTime(scope);
    }

    /** Time stays the browser's, and each of its frames is one here. @param {any} scope */
    followTime(scope) {
        const request = scope.requestAnimationFrame.bind(scope);
        const loop = () => {
            this.closeFrame();
            request(loop);
        };
        request(loop);
    }

    /** @returns {Status} */
    status() {
        const total = this.draws.total + this.#webGpu.total;
        const lostContext = this.draws.lostContext || this.#webGpu.lostDevice;
        const unsampled = this.draws.unsampled || this.#webGpu.unsampled;
        const { unlinked } = this.draws;
        const { busy, overdue } = this.loading;
        const times = { nextEvent: this.clock.nextEvent(), nextWork: this.clock.nextWork() };
        return { total, lostContext, unlinked, unsampled, busy, ...overdue, ...times };
    }

    /** @param {{hurrying?: boolean, thorough?: boolean}} settings as Draws has them */
    configure(settings) {
        Object.assign(this.draws, settings);
    }

    finishLoading() {
        return this.loading.finish();
    }

    /** @param {number} least */
    async tick(least) {
        await this.clock.tick(least);
        await this.#webGpu.settle();
    }

    closeFrame() {
        this.draws.step++;
    }

    /** @returns {Promise<Frame[]>} each counts its own pictures from 0 */
    async frames() {
        return [this.draws.frame(), ...(await this.#webGpu.frames())];
    }
}
