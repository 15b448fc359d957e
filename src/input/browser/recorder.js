// Plays the page a step at a time, at norma's word, and hands over the frames that were asked for.
import { Blobs } from "./blobs.js";
import { Clock } from "./clock.js";
import { Loading } from "./loading.js";
import { attach, Threads } from "./threads.js";

/**
 * @typedef {object} Step
 * @property {number[]} wanted the frames to hand over; none means one that is chosen here
 * @property {boolean} loaded whether anything has come over the network since the last step
 * @property {boolean} thorough whether every frame is to give positions
 * @property {boolean} hasScript the user's script is still to be started
 * @property {import("./unrecorded.js").Reports} reports
 *
 * @typedef {object} Progress
 * @property {string} [frame] as Blobs describes it
 * @property {number} number of the last frame that was drawn
 * @property {"due" | "running"} [script]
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

    blobs = new Blobs();
    #threads = new Threads();
    #clock = this.#threads.own.clock;
    /** The time and the number of draws from which frames count. */
    #start = { time: 0, draws: 0 };
    #frames = 0;
    #counted = 0;
    #idleTicks = 0;
    #calmFrames = 0;
    #waitedForWorkers = 0;
    #scriptIsRunning = false;
    #hidesWebGpu;
    compiler = this.#threads.compiler;

    /** @param {boolean} hidesWebGpu */
    constructor(hidesWebGpu) {
        this.#hidesWebGpu = hidesWebGpu;
    }

    /** @param {any} page a window */
    install(page) {
        this.#threads.install(page);
        this.#threads.own.fixTime(page);
        if (this.#hidesWebGpu) this.#threads.own.hideWebGpu(page);
    }

    /** Whether a page that has drawn nothing found no WebGPU where it looked. */
    get needsWebGpu() {
        return this.#threads.own.missedWebGpu && this.#threads.status.total === 0;
    }

    /**
     * The clock ticks on while it runs. What it throws is left unhandled, as the page's own errors are.
     * @param {() => Promise<void>} script
     */
    run(script) {
        this.#scriptIsRunning = true;
        script().then(() => {
            this.#scriptIsRunning = false;
            this.#start = { time: this.#clock.now, draws: this.#counted };
            this.#frames = this.#idleTicks = this.#calmFrames = 0;
        });
    }

    /**
     * @param {Step} step
     * @returns {Promise<Progress>}
     */
    async step(step) {
        await this.#threads.each("configure", { thorough: step.thorough });
        if (step.loaded || this.#threads.status.busy) this.#calmFrames = 0;
        const outcome = (await this.#awaitLoading(step.reports)) ? {} : await this.#advance(step);
        return { number: this.#frames, ...outcome };
    }

    /** Returns whether there was anything to wait for. @param {Step["reports"]} reports */
    async #awaitLoading(reports) {
        const awaitsWorker = this.#threads.hasUnclaimedCanvas(reports) && this.#waitedForWorkers < Loading.PATIENCE;
        if (this.#threads.status.busy) await this.#threads.each("finishLoading");
        else if (awaitsWorker || document.readyState === "loading") await Loading.sleep(Loading.POLL);
        else return false;
        this.#waitedForWorkers += awaitsWorker ? Loading.POLL : 0;
        return true;
    }

    /**
     * @param {Step} step
     * @returns {Promise<Partial<Progress>>}
     */
    async #advance({ wanted, hasScript, reports }) {
        if (this.#calmFrames < 2) await Loading.layOut();
        const counts = !hasScript && !this.#scriptIsRunning;
        const { nextEvent: event, total } = this.#threads.status;
        const drewBetweenTicks = total > this.#counted;
        const isLast = counts && !wanted.length && this.#isLate() && event > this.#horizon && this.#isSettled();
        if (!drewBetweenTicks || isLast) {
            if (drewBetweenTicks) await this.#threads.each("closeFrame");
            const mayBeKept = isLast || (counts && wanted.includes(this.#frames + 1));
            await this.#threads.each("configure", { hurrying: this.#calmFrames >= 1 && !mayBeKept });
            await this.#threads.tick(wanted.length || !counts ? 0 : this.#timeToSkipTo(event));
            await this.#threads.each("configure", { hurrying: false });
        }
        const { lostContext, unlinked } = this.#threads.status;
        if (lostContext || unlinked) return { end: lostContext ? "lost" : "unlinked" };
        if (!counts) return this.#countForScript();
        const drew = await this.#count(event <= Math.min(this.#clock.now, this.#horizon));
        if (drew && (isLast || wanted.includes(this.#frames)))
            return this.#handOver(isLast || this.#frames === wanted.at(-1), reports);
        if (drew || !(await this.#hasFinished())) return {};
        // A script may leave the page as it was drawn before.
        if (this.#counted > 0 && !wanted.length)
            return { ...(await this.#handOver(true, reports)), number: this.#frames || 1 };
        return { end: this.needsWebGpu ? "webgpu" : "stopped" };
    }

    /**
     * The script is due once the page has settled. The tick in which it ends does not count either.
     * @returns {Promise<Partial<Progress>>}
     */
    async #countForScript() {
        await this.#count(false);
        this.#frames = 0;
        if (this.#scriptIsRunning) return { script: "running" };
        const isSettled = Math.max(this.#calmFrames, this.#idleTicks) >= Recorder.SETTLING_FRAMES;
        return (isSettled && document.readyState === "complete") || this.#clock.now > this.#horizon
            ? { script: "due" }
            : {};
    }

    get #horizon() {
        return this.#start.time + Recorder.HORIZON;
    }

    #isLate() {
        const draws = this.#threads.status.total - this.#start.draws;
        return this.#frames + 1 >= Recorder.USUAL_FRAME || draws > Recorder.MOST_EARLY_DRAWS;
    }

    /** A page that never stops loading is not waited for past the horizon. */
    #isSettled() {
        return this.#calmFrames >= Recorder.SETTLING_FRAMES || this.#clock.now > this.#horizon;
    }

    /** @param {number} event */
    #timeToSkipTo(event) {
        if (!this.#isLate() && this.#idleTicks < Recorder.IDLE_TICKS) return 0;
        return event <= this.#horizon ? event : this.#start.time + Recorder.USUAL_FRAME * Clock.TICK;
    }

    /** Closes the frame, and returns whether it drew. @param {boolean} eventful */
    async #count(eventful) {
        await this.#threads.each("closeFrame");
        const { total } = this.#threads.status;
        const drew = total > this.#counted;
        this.#counted = total;
        this.#frames += Number(drew);
        this.#calmFrames = eventful ? 0 : this.#calmFrames + Number(drew);
        this.#idleTicks = drew || eventful ? 0 : this.#idleTicks + 1;
        return drew;
    }

    async #hasFinished() {
        const resting = this.#counted > 0 && this.#idleTicks > Recorder.IDLE_TICKS;
        const expired = (resting ? this.#threads.status.nextEvent : this.#clock.now) > this.#horizon;
        const hasWork = () => this.#threads.status.nextWork <= Math.max(this.#horizon, this.#clock.now);
        const givenUp = expired && this.#idleTicks > Recorder.IDLE_TICKS;
        if (this.#idleTicks < 2 || (hasWork() && !givenUp)) return false;
        await Loading.sleep(Recorder.GRACE);
        await this.#threads.each("configure", {});
        const { total, busy } = this.#threads.status;
        return total === this.#counted && !busy && (expired || !hasWork());
    }

    /**
     * @param {boolean} isLast
     * @param {Step["reports"]} reports
     * @returns {Promise<Partial<Progress>>}
     */
    async #handOver(isLast, reports) {
        const { unsampled, stillDecoding, workerIsSilent } = this.#threads.status;
        if (unsampled) return { end: "unsampled" };
        const frame = this.blobs.describe(await this.#threads.frame(reports));
        return { frame, end: isLast ? "done" : undefined, stillDecoding, workerIsSilent };
    }
}

/** @param {boolean} hidesWebGpu */
export function recordInSteps(hidesWebGpu) {
    attach(() => new Recorder(hidesWebGpu));
}
