// Which large textures a frame records. preload/texture_budget.c is the same for programs, and gives the reasons.

/** @typedef {{texels: number, texelBytes: number}} Cost */

export class TextureBudget {
    static MOST_FREE_TEXELS = 1024 * 1024;
    static BYTES = { surface: 512 << 20, unknown: 256 << 20 };
    static UNKNOWN_TEXEL_BYTES = 4;
    static SURFACE_WORDS = /norm|nrm|bump|height|displace/i;
    static COLOR_WORDS = /albedo|diffuse|colou?r|emissi|specular|gloss|rough|occlusion|metal|aomap|light|shadow|env/i;

    #left = { ...TextureBudget.BYTES };
    /** @type {WeakSet<Cost>} */
    #admitted = new WeakSet();

    /**
     * Whether to record the texture. Its bytes are spent once, however often it is asked about.
     * @param {Cost} texture
     * @param {{sampler: string, beyondDeclaration: boolean}} use as textures.js has it
     */
    admits(texture, { sampler, beyondDeclaration }) {
        if (texture.texels <= TextureBudget.MOST_FREE_TEXELS || this.#admitted.has(texture)) return true;
        if (beyondDeclaration || TextureBudget.SURFACE_WORDS.test(sampler)) return this.#spend("surface", texture);
        if (texture.texelBytes > TextureBudget.UNKNOWN_TEXEL_BYTES || TextureBudget.COLOR_WORDS.test(sampler))
            return false;
        return this.#spend("unknown", texture);
    }

    /**
     * @param {"surface" | "unknown"} budget
     * @param {Cost} texture
     */
    #spend(budget, texture) {
        const bytes = texture.texels * texture.texelBytes;
        if (bytes > this.#left[budget]) return false;
        this.#left[budget] -= bytes;
        this.#admitted.add(texture);
        return true;
    }
}
