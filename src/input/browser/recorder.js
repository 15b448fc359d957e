// Plays the page a step at a time, at norma's word, and hands over the frames that were asked for.
import { Clock } from "./clock.js";
import { Draws } from "./draws.js";
import { Loading } from "./loading.js";
import { reportWebGl } from "./unrecorded.js";

/**
 * @typedef {object} Progress
 * @property {string} [frame] as JSON, with the number of a blob in place of each digest
 * @property {number} [number] of that frame, or of the last one drawn
 * @property {boolean} [gaveCanvasAway] to a worker
 * @property {boolean} [stillDecoding]
 * @property {boolean} [workerIsSilent]
 * @property {"done" | "stopped" | "webgpu" | "lost" | "unlinked" | "unsampled"} [end]
 */

class Recorder {
    /** With no frame asked for: late enough that what moves has moved, at a time that is no round number. */
    static USUAL_FRAME = 50;
    /** A page of many draws gets to that time in fewer frames. */
    static MOST_EARLY_DRAWS = 10000;
    /** Timers that are due later than this, in milliseconds, are not waited for. */
    static HORIZON = 10000;
    /** Frames that are let pass after something has loaded, for engines that add it in stages. */
    static SETTLING_FRAMES = 5;
    /** Ticks with no draw, after which a page that has drawn is taken to have finished. */
    static IDLE_TICKS = 30;
    /** Real milliseconds, for work that cannot be seen, before a page with nothing to do is taken to have finished. */
    static GRACE = 300;
    static MOST_ARGUMENTS = 8192;
    /** A blob this small, such as a few positions, goes along with its frame, which saves norma a request. */
    static MOST_ENCLOSED_BYTES = 128;

    #clock = new Clock();
    #loading = new Loading();
    #draws = new Draws();
    #frames = 0;
    #counted = 0;
    #idleTicks = 0;
    #calmFrames = 0;
    #wantsWebGpu = false;
    /** @type {Map<Uint8Array | string, number>} */
    #blobNumbers = new Map();
    /** @type {Uint8Array[]} */
    #blobs = [];

    /** @param {any} page a window */
    install(page) {
        for (const part of [this.#clock, this.#loading, this.#draws]) part.install(page);
        // Engines that find no WebGPU fall back to WebGL.
        delete page.Navigator.prototype.gpu;
        const note = (/** @type {string | symbol} */ key) => void (this.#wantsWebGpu ||= key === "gpu");
        const lookout = new Proxy(new page.Object(), {
            has: (target, key) => note(key) ?? Reflect.has(target, key),
            get: (target, key, self) => note(key) ?? Reflect.get(target, key, self),
        });
        Object.setPrototypeOf(page.Navigator.prototype, lookout);
    }

    /** Whether a page that has drawn nothing looked for WebGPU. */
    get needsWebGpu() {
        return this.#wantsWebGpu && this.#draws.total === 0;
    }

    /**
     * @param {number[]} wanted the frames to hand over; none means one that is chosen here
     * @param {boolean} loaded whether anything has come over the network since the last step
     * @param {boolean} thorough whether every frame is to give positions
     * @returns {Promise<Progress>}
     */
    async step(wanted, loaded, thorough) {
        this.#draws.thorough = thorough;
        if (loaded || this.#loading.busy) this.#calmFrames = 0;
        if (this.#loading.busy) return this.#loading.finish().then(() => ({}));
        if (this.#calmFrames < 2) await Loading.layOut();
        const event = this.#clock.nextEvent();
        const drewBetweenTicks = this.#draws.total > this.#counted;
        const isLast = !wanted.length && this.#isLate() && event > Recorder.HORIZON && this.#isSettled();
        if (!drewBetweenTicks || isLast) {
            this.#draws.step += Number(drewBetweenTicks);
            this.#draws.hurrying = this.#calmFrames >= 1 && !isLast && !wanted.includes(this.#frames + 1);
            await this.#clock.tick(wanted.length ? 0 : this.#timeToSkipTo(event));
            this.#draws.hurrying = false;
        }
        const drew = this.#count(event <= Math.min(this.#clock.now, Recorder.HORIZON));
        if (this.#draws.lostContext) return { end: "lost" };
        if (this.#draws.unlinked) return { end: "unlinked" };
        if (drew && (isLast || wanted.includes(this.#frames)))
            return this.#handOver(isLast || this.#frames === wanted.at(-1));
        if (drew || !(await this.#hasFinished())) return {};
        if (this.#frames > 0 && !wanted.length) return this.#handOver(true);
        return { number: this.#frames, end: this.needsWebGpu ? "webgpu" : "stopped" };
    }

    /**
     * Part of a blob, in base64.
     * @param {number} number
     * @param {number} start
     * @param {number} length
     */
    blob(number, start, length) {
        const bytes = /** @type {any} */ (this.#blobs[number].subarray(start, start + length));
        if (bytes.toBase64) return bytes.toBase64();
        // Chromium has that from version 140.
        let characters = "";
        for (let at = 0; at < bytes.length; at += Recorder.MOST_ARGUMENTS)
            characters += String.fromCharCode(...bytes.subarray(at, at + Recorder.MOST_ARGUMENTS));
        return btoa(characters);
    }

    #isLate() {
        return this.#frames + 1 >= Recorder.USUAL_FRAME || this.#draws.total > Recorder.MOST_EARLY_DRAWS;
    }

    /** A page that never stops loading is not waited for past the horizon. */
    #isSettled() {
        return this.#calmFrames >= Recorder.SETTLING_FRAMES || this.#clock.now > Recorder.HORIZON;
    }

    /** @param {number} event */
    #timeToSkipTo(event) {
        if (!this.#isLate() && this.#idleTicks < Recorder.IDLE_TICKS) return 0;
        return event <= Recorder.HORIZON ? event : Recorder.USUAL_FRAME * Clock.TICK;
    }

    /** Closes the frame, and returns whether it drew. @param {boolean} eventful */
    #count(eventful) {
        const drew = this.#draws.total > this.#counted;
        this.#counted = this.#draws.total;
        this.#draws.step++;
        this.#frames += Number(drew);
        this.#calmFrames = eventful ? 0 : this.#calmFrames + Number(drew);
        this.#idleTicks = drew || eventful ? 0 : this.#idleTicks + 1;
        return drew;
    }

    async #hasFinished() {
        const resting = this.#frames > 0 && this.#idleTicks > Recorder.IDLE_TICKS;
        const expired = resting ? this.#clock.nextEvent() > Recorder.HORIZON : this.#clock.now > Recorder.HORIZON;
        const horizon = Math.max(Recorder.HORIZON, this.#clock.now);
        const givenUp = expired && this.#idleTicks > Recorder.IDLE_TICKS;
        if (this.#idleTicks < 2 || (this.#clock.hasWork(horizon) && !givenUp)) return false;
        await Loading.sleep(Recorder.GRACE);
        return this.#draws.total === this.#counted && !this.#loading.busy && (expired || !this.#clock.hasWork(horizon));
    }

    /**
     * @param {boolean} isLast
     * @returns {Progress}
     */
    #handOver(isLast) {
        if (this.#draws.unsampled) return { end: "unsampled" };
        const frame = JSON.stringify(this.#draws.frame(), (key, value) => {
            // Such a number would be written as an integer, of more than 64 bits.
            if (typeof value === "number" && Math.abs(value) >= 2 ** 63 && Math.abs(value) < 1e21)
                return /** @type {any} */ (JSON).rawJSON(value.toExponential());
            const isText = typeof value === "string" && (key === "vertex" || key === "fragment");
            if (key === "label") return value?.toWellFormed();
            if (!isText && !ArrayBuffer.isView(value)) return value;
            const blob = /** @type {Uint8Array | string} */ (value);
            if (this.#blobNumbers.has(blob)) return { blob: this.#blobNumbers.get(blob) };
            const number = this.#blobs.push(typeof blob === "string" ? new TextEncoder().encode(blob) : blob) - 1;
            this.#blobNumbers.set(blob, number);
            const { length } = this.#blobs[number];
            return { blob: number, ...(length <= Recorder.MOST_ENCLOSED_BYTES && { base64: this.blob(number, 0, length) }) };
        });
        const { gaveCanvasAway } = this.#draws;
        const end = isLast ? "done" : undefined;
        return { frame, number: this.#frames, end, gaveCanvasAway, ...this.#loading.overdue };
    }
}

/** Frames of one origin share one recorder. Those of another only report that they draw. */
function attach() {
    try {
        const top = /** @type {any} */ (window.top);
        if (top === window) Object.defineProperty(top, "__norma", { value: new Recorder() });
        top.__norma.install(window);
    } catch (thrown) {
        if (window.top === window) throw thrown;
        reportWebGl("frame");
    }
}

attach();
