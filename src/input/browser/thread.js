// What is recorded on one thread: the page's own, or a worker's. Its methods are the calls that a recorder makes on each.
import { Clock } from "./clock.js";
import { Draws } from "./draws.js";
import { Loading } from "./loading.js";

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
 * @typedef {{pictures: object[], draws: {picture?: number}[]}} Frame
 */

export class Thread {
    clock = new Clock();
    loading = new Loading();
    draws = new Draws();
    lookedForWebGpu = false;

    /** @param {any} scope a window or a worker */
    install(scope) {
        this.draws.install(scope);
        // Engines that find no WebGPU fall back to WebGL.
        const { prototype } = scope.Navigator ?? scope.WorkerNavigator;
        delete prototype.gpu;
        const note = (/** @type {string | symbol} */ key) => void (this.lookedForWebGpu ||= key === "gpu");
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
        const { total, lostContext, unlinked, unsampled } = this.draws;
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
    tick(least) {
        return this.clock.tick(least);
    }

    closeFrame() {
        this.draws.step++;
    }

    /** @returns {Frame} */
    frame() {
        return this.draws.frame();
    }
}
