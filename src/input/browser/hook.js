// Watching the calls that a page makes. scripts.c and the npm package join this folder's modules into one script, so their top-level
// names must all differ.

let hooksAreOff = false;

/**
 * Runs `work` without the hooks seeing its calls.
 * @template T
 * @param {() => T} work
 */
export function unhooked(work) {
    const before = hooksAreOff;
    hooksAreOff = true;
    try {
        return work();
    } finally {
        hooksAreOff = before;
    }
}

/**
 * Replaces a method, if there is one, by `wrapper`, which gets a function that makes the original call.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, self: any, args: any[]) => any} wrapper
 */
export function hookAround(owner, name, wrapper) {
    const original = owner?.[name];
    if (typeof original !== "function") return;
    owner[name] = function (/** @type {any[]} */ ...args) {
        const call = () => original.apply(this, args);
        return hooksAreOff ? call() : wrapper(call, this, args);
    };
}

/**
 * Calls `listener` after each call of a method, with its object, its arguments and its result.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], result: any) => void} listener
 */
export function hookAfter(owner, name, listener) {
    hookAround(owner, name, (call, self, args) => {
        const result = call();
        listener(self, args, result);
        return result;
    });
}
