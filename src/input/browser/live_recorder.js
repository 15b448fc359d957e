// Records a page that someone else drives, in its own time, and hands over the latest frame when asked.
import { Blobs } from "./blobs.js";
import { Loading } from "./loading.js";
import { attach, Threads } from "./threads.js";

class LiveRecorder {
    blobs = new Blobs();
    #threads = new Threads();
    compiler = this.#threads.compiler;
    /** Then the recorder has only Playwright's timers, and would wait for ever while those are paused. */
    #clockCameFirst = "__pwClock" in globalThis;

    /** @param {any} page a window */
    install(page) {
        this.#threads.install(page);
        if (page === page.top) this.#threads.own.followTime(page);
    }

    /**
     * What has just been done to the page is given a frame in which to be drawn.
     * @param {import("./unrecorded.js").Reports} reports
     */
    async handOver(reports) {
        if (this.#clockCameFirst) throw new Error("norma-capture: call `record` before `page.clock`");
        await Loading.layOut();
        this.blobs = new Blobs();
        const frame = await this.#threads.frame(reports);
        const { lostContext, unlinked } = this.#threads.status;
        return { frame: this.blobs.describe(frame), lostContext, unlinked };
    }
}

export function recordLive() {
    attach(() => new LiveRecorder());
}
