// Writes a capture's folder, whole or not at all. docs/capture-format.md has the format.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

const FRAME_FILE = "frame-1.json";
const BLANK_CHECKSUM = "0".repeat(16);

/** 64-bit FNV-1a, in halves, since BigInt would take seconds over a texture. @param {Uint8Array} bytes */
export function digestOf(bytes) {
    let [high, low] = [0xcbf29ce4, 0x84222325];
    for (let i = 0; i < bytes.length; i++) {
        // The prime is 2^40 + 0x1b3.
        const mixed = (low ^ bytes[i]) >>> 0;
        const product = mixed * 0x1b3;
        high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
        low = product >>> 0;
    }
    return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

/** @param {string} manifest as text */
function checksumOf(manifest) {
    return digestOf(Buffer.from(manifest.replace(/(?<="checksum": ")\w{16}/, BLANK_CHECKSUM)));
}

/** Each file's name or the manifest says what its digest must be. @param {string} folder */
async function holdsUnchangedCapture(folder) {
    try {
        const text = await readFile(join(folder, "capture.json"), "utf8");
        const { checksum, digests } = JSON.parse(text);
        const expected = Object.entries(digests);
        for (const name of await readdir(join(folder, "data"))) expected.push([join("data", name), name]);
        for (const [file, digest] of expected)
            if (digestOf(await readFile(join(folder, file))) !== digest) return false;
        const others = (await readdir(folder)).filter((name) => !["capture.json", "data"].includes(name));
        return checksum === checksumOf(text) && others.every((name) => Object.hasOwn(digests, name));
    } catch {
        return false;
    }
}

/**
 * @param {string} folder
 * @param {{manifest: object, frame: string, blobs: Map<string, Uint8Array>}} capture with its blobs by their digests
 */
export async function writeCapture(folder, { manifest, frame, blobs }) {
    const target = resolve(folder);
    if (existsSync(target) && (await readdir(target)).length > 0 && !(await holdsUnchangedCapture(target)))
        throw new Error(`norma-capture: '${folder}' holds something other than a capture as norma wrote it`);
    await mkdir(dirname(target), { recursive: true });
    const workspace = await mkdtemp(join(dirname(target), ".norma-"));
    try {
        const fresh = join(workspace, "new");
        await mkdir(join(fresh, "data"), { recursive: true });
        for (const [digest, bytes] of blobs) await writeFile(join(fresh, "data", digest), bytes);
        await writeFile(join(fresh, FRAME_FILE), frame);
        const digests = { [FRAME_FILE]: digestOf(Buffer.from(frame)) };
        const text = JSON.stringify(
            { checksum: BLANK_CHECKSUM, digests, format: 2, frames: [1], ...manifest },
            null,
            2,
        );
        await writeFile(join(fresh, "capture.json"), text.replace(BLANK_CHECKSUM, checksumOf(text)));
        if (existsSync(target)) await rename(target, join(workspace, "old"));
        await rename(fresh, target);
    } finally {
        await rm(workspace, { recursive: true, force: true });
    }
}
