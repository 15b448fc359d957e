// Keeps the passes of each WebGPU canvas's latest frame.
import { GL } from "./buffers.js";
import { hookAfter, hookAround, unhooked } from "./hook.js";
import { Encoders } from "./webgpu_encoders.js";
import { PassEntries } from "./webgpu_entries.js";
import { GpuObjects } from "./webgpu_objects.js";
import { GpuPositions } from "./webgpu_positions.js";

/**
 * A pass does not say which canvas it is for, so all that a device does in one step stands for the canvases that it
 * draws on in that step.
 * @typedef {{device: GPUDevice, step: number, passes: import("./webgpu_encoders.js").EncodedPass[]}} DeviceFrame
 */

export class WebGpu {
    total = 0;
    lostDevice = false;
    foundNoAdapter = false;

    #objects = new GpuObjects();
    #positions = new GpuPositions(this.#objects);
    #draws;
    /** @type {DeviceFrame[]} */
    #frames = [];
    /** Those whose snapshots are being read. @type {Set<DeviceFrame>} */
    #held = new Set();
    /** What the page waits for from the device. @type {Promise<unknown>[]} */
    #pending = [];

    /** @param {import("./draws.js").Draws} draws which counts the steps */
    constructor(draws) {
        this.#draws = draws;
    }

    /** @param {any} scope a window or a worker */
    install(scope) {
        if (!scope.GPUDevice) return;
        this.#objects.install(scope);
        new Encoders(this.#objects, this.#draws).install(scope, (pass) => this.#add(pass));
        hookAfter(scope.GPU.prototype, "requestAdapter", (_, __, promise) =>
            promise.then((/** @type {unknown} */ adapter) => (this.foundNoAdapter ||= !adapter)),
        );
    }

    /**
     * What a page waits for in every frame then ends within the frame, and so is not taken for loading.
     * @param {any} scope
     */
    fixTime(scope) {
        if (!scope.GPUDevice) return;
        this.#objects.replaceCanvases(scope);
        const waits = {
            GPUBuffer: "mapAsync",
            GPUQueue: "onSubmittedWorkDone",
            GPUDevice: "popErrorScope",
            GPUShaderModule: "getCompilationInfo",
        };
        for (const [kind, name] of Object.entries(waits))
            hookAround(scope[kind].prototype, name, (call) => {
                const promise = call();
                this.#pending.push(promise);
                return promise.finally(() => {});
            });
    }

    /** Waits for the devices to do what they have been given. */
    async settle() {
        for (const { device } of this.#frames) this.#pending.push(unhooked(() => device.queue.onSubmittedWorkDone()));
        await Promise.allSettled(this.#pending.splice(0));
    }

    /** Whether a canvas stopped drawing in a hurried frame. */
    get unsampled() {
        this.#dropReplaced();
        return this.#frames.some(({ passes }) => passes.some((pass) => !pass.snapshots));
    }

    /** @returns {Promise<import("./thread.js").Frame[]>} one for each frame that is kept */
    async frames() {
        this.#dropReplaced();
        this.#held = new Set(this.#frames);
        const frames = await Promise.all([...this.#held].map((frame) => this.#read(frame)));
        this.#held.clear();
        return frames;
    }

    /** @param {import("./webgpu_encoders.js").EncodedPass} pass */
    #add(pass) {
        const { device } = pass;
        const { step } = this.#draws;
        const isNew = !this.#frames.some((frame) => frame.device === device);
        if (isNew) device.lost.then(({ reason }) => (this.lostDevice ||= reason !== "destroyed"));
        const present = this.#frames.find((frame) => frame.device === device && frame.step === step);
        if (present) {
            present.passes.push(pass);
        } else {
            this.#dropReplaced();
            this.#frames.push({ device, step, passes: [pass] });
        }
        this.total += pass.draws.length;
    }

    /** A frame is replaced once its device has drawn again on each of its canvases. */
    #dropReplaced() {
        const canvasesOf = (/** @type {DeviceFrame} */ frame) => frame.passes.flatMap(({ canvas }) => canvas ?? []);
        this.#frames = this.#frames.filter((frame, i, all) => {
            const later = all.slice(i + 1).filter(({ device }) => device === frame.device);
            const redrawn = new Set(later.flatMap(canvasesOf));
            if (later.length === 0 || canvasesOf(frame).some((canvas) => !redrawn.has(canvas))) return true;
            if (!this.#held.has(frame)) for (const { snapshots } of frame.passes) snapshots?.dispose();
            return false;
        });
    }

    /** @param {DeviceFrame} frame */
    async #read({ passes }) {
        const blank = { width: 1, height: 1, data: new Uint8Array(4) };
        try {
            const read = await Promise.all(
                passes.flatMap((pass) =>
                    pass.snapshots ? new PassEntries(pass, pass.snapshots, this.#objects).read(this.#positions) : [],
                ),
            );
            const picture = read.findLast((each) => each.picture)?.picture ?? blank;
            return {
                pictures: [picture],
                draws: read.flatMap(({ draws }) => draws.map((draw) => ({ ...draw, picture: 0 }))),
            };
        } catch (thrown) {
            if (!(thrown instanceof DOMException)) throw thrown;
            const unread = "its WebGPU device was destroyed before the frame was read; keep the device";
            return { pictures: [blank], draws: [{ mode: GL.TRIANGLES, label: "device", unread, picture: 0 }] };
        }
    }
}
