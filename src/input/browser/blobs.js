// A frame leaves the page as JSON, and its buffers, pixels and shaders one by one as numbered blobs.

export class Blobs {
    static MOST_ARGUMENTS = 8192;
    /** A blob this small, such as a few positions, goes along with its frame, which saves a request. */
    static MOST_ENCLOSED_BYTES = 128;
    /** A blob is compared with this many earlier ones, so that thousands of uniform buffers take no quadratic time. */
    static MOST_COMPARED = 64;

    /** @type {Map<Uint8Array | string, number>} */
    #numbers = new Map();
    /** @type {Uint8Array[]} */
    #all = [];
    /** The numbers of the blobs of each length. @type {Map<number, number[]>} */
    #byLength = new Map();

    /** The frame as JSON, with `{blob: NUMBER}` in place of each digest. @param {object} frame */
    describe(frame) {
        const mention = this.#mention.bind(this);
        return JSON.stringify(frame, function (key, converted) {
            // A page may have given all arrays a toJSON of its own.
            const value = ArrayBuffer.isView(this[key]) || Array.isArray(this[key]) ? this[key] : converted;
            // Such a number would be written as an integer, of more than 64 bits.
            if (typeof value === "number" && Math.abs(value) >= 2 ** 63 && Math.abs(value) < 1e21)
                return /** @type {any} */ (JSON).rawJSON(value.toExponential());
            // Engines name a model for its URL, whose user and query may be secrets.
            if (key === "label") return value?.toWellFormed().replace(/(?<=\/\/)[^/]*@|(?<=[/.]\w+)\?\S*/g, "");
            const isText = typeof value === "string" && (key === "vertex" || key === "fragment");
            return isText || ArrayBuffer.isView(value) ? mention(/** @type {any} */ (value)) : value;
        });
    }

    /**
     * Part of a blob, in base64.
     * @param {number} number
     * @param {number} start
     * @param {number} length
     */
    part(number, start, length) {
        const bytes = /** @type {any} */ (this.#all[number].subarray(start, start + length));
        if (bytes.toBase64) return bytes.toBase64();
        // Chromium has that from version 140.
        let characters = "";
        for (let at = 0; at < bytes.length; at += Blobs.MOST_ARGUMENTS)
            characters += String.fromCharCode(...bytes.subarray(at, at + Blobs.MOST_ARGUMENTS));
        return btoa(characters);
    }

    /** @param {Uint8Array | string} blob */
    #mention(blob) {
        if (this.#numbers.has(blob)) return { blob: this.#numbers.get(blob) };
        const bytes = typeof blob === "string" ? new TextEncoder().encode(blob) : blob;
        const isSmall = bytes.length <= Blobs.MOST_ENCLOSED_BYTES;
        const number = isSmall ? this.#all.push(bytes) - 1 : this.#findOrAdd(bytes);
        this.#numbers.set(blob, number);
        return { blob: number, ...(isSmall && { base64: this.part(number, 0, bytes.length) }) };
    }

    /**
     * Meshes share indices and passes share textures, and comparing is far quicker than sending.
     * @param {Uint8Array} bytes
     */
    #findOrAdd(bytes) {
        const alike = this.#byLength.get(bytes.length) ?? [];
        this.#byLength.set(bytes.length, alike);
        const isEqual = (/** @type {number} */ number) => {
            const other = this.#all[number];
            for (let i = 0; i < bytes.length; i++) if (bytes[i] !== other[i]) return false;
            return true;
        };
        const known = alike.slice(-Blobs.MOST_COMPARED).find(isEqual);
        if (known === undefined) alike.push(this.#all.push(bytes) - 1);
        return known ?? this.#all.length - 1;
    }
}
