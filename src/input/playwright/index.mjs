// The npm package norma-capture: norma's recorder, in a page that Playwright drives. index.d.mts has its contract.
import { readFileSync } from "node:fs";
import { digestOf, writeCapture } from "./capture_folder.mjs";
import { joinScripts } from "./scripts.mjs";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{reports: Record<string, number>, loaded: Set<string>}} Recording of the page's present document
 */

/** Bytes of a blob in one message. */
const BLOB_PART = 3 << 20;

export const webGpuArguments = [
    ...readFileSync(new URL("../browser/webgpu.flags", import.meta.url), "utf8")
        .trim()
        .split("\n"),
    // With no GPU, showing a canvas otherwise loses the device.
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
];

/** @type {WeakMap<Page, Recording>} */
const recordings = new WeakMap();

/**
 * Playwright tells of a worker only once it runs, which is too late. So a session of our own stops each new one at its
 * first statement, as browser/other_targets.c does.
 * @param {import("playwright-core").CDPSession} session
 * @param {(what: string) => void} report
 */
async function recordWorkers(session, report) {
    const script = joinScripts("worker.js", "recordWorker('followTime')");
    let lastId = 0;
    /** A worker may end at any moment. @type {(sessionId: string, method: string, params?: object) => void} */
    const send = (sessionId, method, params) => {
        const message = JSON.stringify({ id: ++lastId, method, params });
        session.send("Target.sendMessageToTarget", { sessionId, message }).catch(() => {});
    };
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
        if (targetInfo.type === "worker") {
            send(sessionId, "Runtime.enable");
            send(sessionId, "Runtime.addBinding", { name: "__normaReport" });
            send(sessionId, "Debugger.enable");
            send(sessionId, "Debugger.setInstrumentationBreakpoint", { instrumentation: "beforeScriptExecution" });
        }
        send(sessionId, "Runtime.runIfWaitingForDebugger");
    });
    session.on("Target.receivedMessageFromTarget", ({ sessionId, message }) => {
        const { method, params } = JSON.parse(message);
        if (method === "Runtime.bindingCalled") report(params.payload);
        if (method !== "Debugger.paused") return;
        send(sessionId, "Runtime.evaluate", { expression: script });
        send(sessionId, "Debugger.disable");
    });
    await session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: false });
}

/** See browser/wgsl_compiler.js. @param {import("playwright-core").CDPSession} session */
async function handBackShaders(session) {
    session.on("Log.entryAdded", ({ entry: { text } }) => {
        const expression = `__norma.compiler.hear(${JSON.stringify(text)})`;
        if (text.includes("%normaLine")) session.send("Runtime.evaluate", { expression }).catch(() => {});
    });
    await session.send("Log.enable");
}

/** @param {Page} page */
export async function record(page) {
    if (recordings.has(page)) return;
    /** @type {Recording} */
    const recording = { reports: {}, loaded: new Set() };
    recordings.set(page, recording);
    const report = (/** @type {string} */ what) => (recording.reports[what] = (recording.reports[what] ?? 0) + 1);
    page.on("request", (request) => {
        if (request.isNavigationRequest() && request.frame() === page.mainFrame())
            Object.assign(recording, { reports: {}, loaded: new Set() });
        if (!["image", "media"].includes(request.resourceType())) recording.loaded.add(request.url());
    });
    await page.exposeFunction("__normaReport", report);
    await page.addInitScript(joinScripts("live_recorder.js", "recordLive()"));
    const session = await page.context().newCDPSession(page);
    await recordWorkers(session, report);
    await handBackShaders(session);
}

/**
 * @param {Page} page
 * @param {{blob: number, base64?: string}} mention
 */
async function fetchBlob(page, { blob, base64 }) {
    if (base64 !== undefined) return Buffer.from(base64, "base64");
    const parts = [];
    do {
        /** @type {string} */
        const expression = `__norma.blobs.part(${blob}, ${parts.length * BLOB_PART}, ${BLOB_PART})`;
        parts.push(Buffer.from(await page.evaluate(expression), "base64"));
    } while (parts[parts.length - 1].length === BLOB_PART);
    return Buffer.concat(parts);
}

/**
 * Puts a digest in the place of each mention of a blob. The text is edited, since parsing it would spoil its numbers.
 * @param {Page} page
 * @param {string} described
 */
async function fetchBlobs(page, described) {
    const mentions = /\{"blob":(\d+)(?:,"base64":"[^"]*")?\}/g;
    /** @type {Map<string, string>} */
    const digests = new Map();
    /** @type {Map<string, Uint8Array>} */
    const blobs = new Map();
    for (const [mention, number] of described.matchAll(mentions)) {
        if (digests.has(number)) continue;
        const bytes = await fetchBlob(page, JSON.parse(mention));
        const digest = digestOf(bytes);
        digests.set(number, digest);
        blobs.set(digest, bytes);
    }
    return { frame: described.replace(mentions, (_, number) => `"${digests.get(number)}"`), blobs };
}

/**
 * An address's user and query may be secrets, so only paths are kept.
 * @param {Page} page
 * @param {Recording} recording
 */
function describePage(page, { loaded }) {
    const { protocol, host, pathname, origin } = new URL(page.url());
    const paths = [...loaded]
        .map((address) => new URL(address))
        .filter((url) => url.origin === origin && url.protocol === protocol)
        .map((url) => decodeURIComponent(url.pathname.replace(/%(?![\da-f]{2})/gi, "%25")))
        .map((path) => path.replace(/\/$/, "/index.html").slice(1));
    return { loaded: [...new Set(paths)], source: host ? `${protocol}//${host}${pathname}` : protocol };
}

/**
 * @param {Page} page
 * @param {string} folder
 */
export async function save(page, folder) {
    const recording = recordings.get(page);
    /** @type {{frame: string, lostContext: boolean, unlinked: boolean} | undefined} */
    const latest =
        recording && (await page.evaluate(`globalThis.__norma?.handOver(${JSON.stringify(recording.reports)})`));
    if (!recording || !latest) throw new Error("norma-capture: call `await record(page)` before the page navigates");
    if (latest.lostContext) throw new Error("norma-capture: the page lost its WebGL context or its WebGPU device");
    if (latest.unlinked) throw new Error("norma-capture: one of the page's shaders did not compile or link");
    if (latest.frame.endsWith('"draws":[]}'))
        throw new Error("norma-capture: the page has drawn nothing with WebGL or WebGPU");
    await writeCapture(folder, { manifest: describePage(page, recording), ...(await fetchBlobs(page, latest.frame)) });
}
