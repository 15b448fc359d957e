// The page's thread and its workers that draw, taken together. worker.js is the other end.
import { hookAfter, unhooked } from "./hook.js";
import { Loading } from "./loading.js";
import { Thread } from "./thread.js";
import { reportDrawing, unrecordedDraws } from "./unrecorded.js";
import { WgslCompiler } from "./wgsl_compiler.js";

/**
 * @typedef {import("./thread.js").Status} Status
 * @typedef {import("./unrecorded.js").Reports} Reports
 *
 * @typedef {object} DrawingWorker
 * @property {Status} status as of its last message
 * @property {boolean} linked a program
 * @property {number} receivedCanvases on which it has made a context
 * @property {(value?: any) => void} [resolve] the call that it is answering
 */

export class Threads {
    /** Milliseconds. A worker that takes longer over one call is stuck in a loop of its own. */
    static PATIENCE = 20000;

    own = new Thread();
    compiler = new WgslCompiler();
    /** @type {Map<Worker, DrawingWorker>} */
    #workers = new Map();
    /** @type {WeakSet<Worker>} */
    #ended = new WeakSet();
    /** By workers that have ended. */
    #lostDraws = 0;

    /** @param {any} page a window */
    install(page) {
        this.own.install(page);
        page.Worker = new Proxy(page.Worker, {
            construct: (real, args, made) => {
                const worker = Reflect.construct(real, args, made);
                worker.addEventListener("message", (/** @type {MessageEvent} */ event) => this.#hear(worker, event));
                return worker;
            },
        });
        hookAfter(page.Worker.prototype, "terminate", (worker) => this.#end(worker));
    }

    /** @returns {Status} */
    get status() {
        const all = [this.own.status(), ...[...this.#workers.values()].map((worker) => worker.status)];
        const any = (/** @type {keyof Status} */ key) => all.some((status) => status[key]);
        return {
            total: all.reduce((sum, { total }) => sum + total, this.#lostDraws),
            nextEvent: Math.min(...all.map(({ nextEvent }) => nextEvent)),
            nextWork: Math.min(...all.map(({ nextWork }) => nextWork)),
            busy: any("busy"),
            lostContext: any("lostContext"),
            unlinked: any("unlinked"),
            unsampled: any("unsampled"),
            stillDecoding: any("stillDecoding"),
            workerIsSilent: any("workerIsSilent"),
        };
    }

    /**
     * Calls a method of Thread on each, the page's first.
     * @param {"configure" | "finishLoading" | "closeFrame"} method
     * @param {any} [argument]
     */
    async each(method, argument) {
        await this.own[method](argument);
        await this.#callWorkers(method, argument);
    }

    /** @param {number} least */
    async tick(least) {
        await this.own.tick(least);
        await this.#callWorkers("tick", this.own.clock.now);
    }

    /** Whether a canvas has gone to a worker, which has made no context on it. @param {Reports} reports */
    hasUnclaimedCanvas({ flat = 0 }) {
        const received = [...this.#workers.values()].reduce((sum, worker) => sum + worker.receivedCanvases, 0);
        return this.own.draws.canvasesGivenAway > received + flat;
    }

    /**
     * What all their canvases show, and an unread draw for each place that was missed.
     * @param {Reports} reports
     */
    async frame(reports) {
        /** @type {import("./thread.js").Frame} */
        const whole = { pictures: [], draws: [] };
        for (const part of [await this.own.frames(), ...(await this.#callWorkers("frames"))].flat().filter(Boolean)) {
            for (const draw of part.draws) whole.draws.push({ ...draw, picture: draw.picture + whole.pictures.length });
            whole.pictures.push(...part.pictures);
        }
        const recorded = [...this.#workers.values()].filter((worker) => worker.linked).length;
        const worker = this.#lostDraws > 0 || (reports.worker ?? 0) > recorded || this.hasUnclaimedCanvas(reports);
        const missed = unrecordedDraws({ worker, window: reports.window, frame: reports.frame });
        return { pictures: whole.pictures, draws: [...(await this.#compiled(whole.draws)), ...missed] };
    }

    /** WebGPU's draws get SPIR-V in place of their pipelines. @param {any[]} draws */
    async #compiled(draws) {
        const pipelines = [...new Set(draws.map(({ pipeline }) => pipeline).filter(Boolean))];
        const compiled = await Promise.all(pipelines.map((pipeline) => this.compiler.compile(pipeline)));
        const shaders = compiled.map(({ vertex, fragment, error }, i) => {
            const stages = JSON.parse(pipelines[i]);
            const sourceOf = (/** @type {string} */ stage) => ({
                source: { data: new TextEncoder().encode(stages[stage].code) },
            });
            return error
                ? { unread: error }
                : { vertex, fragment, spirv: { vertex: sourceOf("vertex"), fragment: sourceOf("fragment") } };
        });
        return draws.map(({ pipeline, ...draw }) => ({ ...draw, ...shaders[pipelines.indexOf(pipeline)] }));
    }

    /**
     * @param {string} method
     * @param {any} [argument]
     */
    async #callWorkers(method, argument) {
        const values = [];
        for (const [worker, state] of [...this.#workers]) {
            if (this.#ended.has(worker)) continue;
            const answer = new Promise((resolve) => (state.resolve = resolve));
            unhooked(() => worker.postMessage({ __norma: { method, argument } }));
            const stuck = Symbol();
            const value = await Promise.race([answer, Loading.sleep(Threads.PATIENCE).then(() => stuck)]);
            if (value === stuck) this.#end(worker);
            else values.push(value);
        }
        return values;
    }

    /**
     * @param {Worker} worker
     * @param {MessageEvent} event
     */
    #hear(worker, event) {
        if (!event.data?.__norma) return;
        event.stopImmediatePropagation();
        if (this.#ended.has(worker)) return;
        const { answers, value, closed, ...facts } = event.data.__norma;
        const state = Object.assign(this.#workers.get(worker) ?? {}, facts);
        this.#workers.set(worker, state);
        this.own.loading.ignore(worker);
        if (answers) state.resolve(value);
        if (closed) this.#end(worker);
    }

    /** @param {Worker} worker */
    #end(worker) {
        const state = this.#workers.get(worker);
        this.#lostDraws += state?.status.total ?? 0;
        state?.resolve?.();
        this.#workers.delete(worker);
        this.#ended.add(worker);
    }
}

/**
 * Frames of one origin share one recorder. Those of another only report that they draw.
 * @param {() => {install(page: any): void}} create
 */
export function attach(create) {
    try {
        const top = /** @type {any} */ (window.top);
        if (top === window) Object.defineProperty(top, "__norma", { value: create() });
        top.__norma.install(window);
    } catch (thrown) {
        if (window.top === window) throw thrown;
        reportDrawing("frame");
    }
}
