// Time and chance, fixed: the page's clock moves only when norma ticks it, so two runs draw the same frames.

/** @typedef {{due: number, delay: number, repeats: boolean, run: () => void}} Timer */

export class Clock {
    static TICK = 1000 / 60;
    static EPOCH = Date.UTC(2025, 0, 1, 12);
    /** A page that reads the clock this often in one tick is waiting for it to move. */
    static READS_OF_A_SPIN = 1e6;

    now = 0;
    #reads = 0;
    #seed = 1;
    #lastId = 0;
    /** @type {Map<number, FrameRequestCallback>} */
    #frameRequests = new Map();
    /** @type {Map<number, Timer>} */
    #timers = new Map();

    /** @param {any} page a window or a worker */
    install(page) {
        page.Math.random = () => this.#random();
        page.performance.now = () => this.#read();
        const date = () => Clock.EPOCH + Math.floor(this.#read());
        page.Date.now = date;
        page.Date = new Proxy(page.Date, {
            construct: (real, args, made) => Reflect.construct(real, args.length ? args : [date()], made),
        });
        if (page.AnimationTimeline)
            Object.defineProperty(page.AnimationTimeline.prototype, "currentTime", { get: () => this.now });
        page.requestAnimationFrame = (/** @type {FrameRequestCallback} */ callback) => {
            this.#frameRequests.set(++this.#lastId, callback);
            return this.#lastId;
        };
        page.cancelAnimationFrame = (/** @type {number} */ id) => void this.#frameRequests.delete(id);
        page.setTimeout = this.#timerSetter(page, false);
        page.setInterval = this.#timerSetter(page, true);
        page.clearTimeout = page.clearInterval = (/** @type {number} */ id) => void this.#timers.delete(id);
    }

    /** The earliest time at which the page has asked to be called again. */
    nextWork() {
        return this.#frameRequests.size > 0 ? 0 : Math.min(...[...this.#timers.values()].map((timer) => timer.due));
    }

    /** When the next timer is due that is no part of a loop of frames. */
    nextEvent() {
        const events = [...this.#timers.values()].filter((timer) => !timer.repeats && timer.delay > 6 * Clock.TICK);
        return Math.min(...events.map((timer) => timer.due));
    }

    /** Moves on by one frame, or to the time `least` if that is later. @param {number} least */
    async tick(least) {
        const end = Math.max(this.now + Clock.TICK, least);
        this.now = Math.max(this.now, end - Clock.TICK);
        this.#reads = 0;
        for (let due = this.#firstDue(end); due; due = this.#firstDue(end)) {
            const [id, timer] = due;
            this.now = Math.max(this.now, timer.due);
            if (timer.repeats) timer.due = this.now + timer.delay;
            else this.#timers.delete(id);
            await Clock.#call(timer.run);
        }
        this.now = Math.max(this.now, end);
        for (const [id, callback] of [...this.#frameRequests])
            if (this.#frameRequests.delete(id)) await Clock.#call(() => callback(this.now));
    }

    /** As in a browser, the promises that a callback settles run before the next one. @param {() => void} callback */
    static async #call(callback) {
        try {
            callback();
        } catch (thrown) {
            reportError(thrown);
        }
        await new Promise((resolve) => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = resolve;
            port2.postMessage(0);
        });
    }

    /** @param {number} end */
    #firstDue(end) {
        return [...this.#timers].filter(([, timer]) => timer.due <= end).sort((a, b) => a[1].due - b[1].due)[0];
    }

    /**
     * @param {any} page
     * @param {boolean} repeats
     */
    #timerSetter(page, repeats) {
        return (/** @type {any} */ handler, /** @type {any} */ wait, /** @type {any[]} */ ...args) => {
            const delay = Math.max(Number(wait) || 0, 1);
            const run = () => (typeof handler === "function" ? handler.apply(page, args) : page.eval(handler));
            this.#timers.set(++this.#lastId, { due: this.now + delay, delay, repeats, run });
            return this.#lastId;
        };
    }

    #read() {
        if (++this.#reads > Clock.READS_OF_A_SPIN) this.now += 1;
        return this.now;
    }

    /** A Weyl sequence through MurmurHash3's finaliser. */
    #random() {
        let bits = (this.#seed = (this.#seed + 0x9e3779b9) | 0);
        bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
        bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
        return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
    }
}
