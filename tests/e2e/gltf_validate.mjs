// Prints, as JSON, the errors that Khronos's validator finds in each of the files named.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

// Unlike import, this looks in NODE_PATH.
const validator = createRequire(import.meta.url)("gltf-validator");

async function errorsIn(file) {
  const externalResourceFunction = async (uri) =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { externalResourceFunction });
  return report.issues.messages.filter((message) => message.severity === 0).map((message) => message.code);
}

Promise.all(process.argv.slice(2).map(errorsIn)).then((errors) => console.log(JSON.stringify(errors)));
