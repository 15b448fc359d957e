// Joins the recorder's modules into one script, as browser/scripts.c does for the program.
import { readFileSync } from "node:fs";

/**
 * A script that holds `module`, such as "worker.js", with all that it imports, and then runs `statement`.
 * @param {string} module
 * @param {string} statement
 */
export function joinScripts(module, statement) {
    const added = new Set();
    /** @type {(name: string) => string} */
    const expand = (name) => {
        if (added.has(name)) return "";
        added.add(name);
        return readFileSync(new URL(`../browser/${name}`, import.meta.url), "utf8")
            .replace(/^export /gm, "")
            .replace(/^import .*"\.\/(.*)";$/gm, (_, imported) => expand(imported));
    };
    return `(() => {\n"use strict";\n${expand(module)}${statement};\n})();\n`;
}
