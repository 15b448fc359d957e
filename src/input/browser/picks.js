// Which vertices of a draw give their positions, and the calls that draw those as points.
import { GL } from "./buffers.js";

/**
 * @typedef {{instance: number, vertex: number}} Picked
 * @typedef {{first: number, count: number, instances: number}} Points the arguments of a call that draws some
 * @typedef {{type: number, data: Uint8Array, restart?: number}} Indices
 */

export class Picks {
    /** For one call of the page's, over all its parts, picks and instances. */
    static MOST_POINTS = 1 << 20;
    /** A call costs about as much as this many points. */
    static POINTS_PER_CALL = 256;
    /** @type {Points} */
    static NO_POINTS = { first: 0, count: 0, instances: 0 };

    /**
     * Vertices at steps of the golden ratio, which fall in step with no grid, in instances from first to last.
     * @param {import("./draws.js").Call} call
     * @param {Indices | undefined} indices
     * @param {number} most
     * @param {number} parts how many parts of a multi-draw call share MOST_POINTS
     * @returns {Picked[]}
     */
    static choose({ first, count, instances: drawn = 1, base_vertex: base = 0 }, indices, most, parts) {
        const width = indices?.type === GL.UNSIGNED_BYTE ? 1 : indices?.type === GL.UNSIGNED_SHORT ? 2 : 4;
        if (count < 3 || drawn < 1 || first < 0 || (indices && first + count * width > indices.data.length)) return [];
        const points = Math.ceil(Picks.MOST_POINTS / parts);
        const instances = Math.min(drawn, points);
        const wanted = Math.min(most, count * instances, Math.floor(points / instances));
        const picks = [];
        for (let i = 0; i < wanted; i++) {
            const isLast = i > 0 && i + 1 === wanted;
            const place = isLast ? count - 1 : Math.floor(((0.6180339887498949 * i) % 1) * count);
            const bytes = indices?.data.subarray(first + place * width, first + (place + 1) * width);
            const index = bytes ? bytes.reduceRight((sum, byte) => 256 * sum + byte, 0) : first + place;
            const instance = Math.floor(((i + 1) * instances - 1) / wanted);
            if (index !== indices?.restart) picks.push({ instance, vertex: index + base });
        }
        return picks;
    }

    /**
     * GL cannot start at a later gl_InstanceID, so earlier instances are drawn too.
     * @param {Picked} pick
     * @returns {Points}
     */
    static alone({ instance, vertex }) {
        return { first: vertex, count: 1, instances: instance + 1 };
    }

    /**
     * The calls that draw the picks of all parts, and the place of each pick among the points that those draw. Each
     * call has an entry for each part, so that gl_DrawID is the page's.
     * @param {Picked[][]} parts
     * @returns {{calls: Points[][], places: number[][], points: number}}
     */
    static plan(parts) {
        const span = parts.length === 1 && Picks.#span(parts[0]);
        if (span && span.count * span.instances <= Picks.POINTS_PER_CALL * parts[0].length) {
            const places = parts[0].map(({ instance, vertex }) => instance * span.count + vertex - span.first);
            return { calls: [[span]], places: [places], points: span.count * span.instances };
        }
        const calls = [];
        const places = parts.map(() => /** @type {number[]} */ ([]));
        let points = 0;
        for (let i = 0; parts.some((picks) => i < picks.length); i++) {
            const call = parts.map((picks) => (picks[i] ? Picks.alone(picks[i]) : Picks.NO_POINTS));
            for (const [part, { instances }] of call.entries()) {
                points += instances;
                if (instances > 0) places[part].push(points - 1);
            }
            calls.push(call);
        }
        return { calls, places, points };
    }

    /** One call that takes in all the picks. @param {Picked[]} picks */
    static #span(picks) {
        const first = Math.min(...picks.map(({ vertex }) => vertex));
        const count = Math.max(...picks.map(({ vertex }) => vertex)) - first + 1;
        return { first, count, instances: Math.max(...picks.map(({ instance }) => instance)) + 1 };
    }
}
