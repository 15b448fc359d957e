// Prints, as JSON, the errors that Khronos's validator finds in each of the files named.
const fs = require("node:fs");
const path = require("node:path");
const validator = require("gltf-validator");

async function errorsIn(file) {
  const externalResourceFunction = async (uri) =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { externalResourceFunction });
  return report.issues.messages.filter((message) => message.severity === 0).map((message) => message.code);
}

Promise.all(process.argv.slice(2).map(errorsIn)).then((errors) => console.log(JSON.stringify(errors)));
