// Gerstner job with three.js in headless Chromium.  Usage: node peer_threejs.mjs OUTDIR
// Exit 1 if the analytic normals are off by more than 0.05 degrees at any vertex.
import { chromium } from 'playwright-core';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const out = process.argv[2];
if (!out) { console.error('usage: node peer_threejs.mjs OUTDIR'); process.exit(2); }
fs.mkdirSync(out, { recursive: true });
const executablePath = process.env.CHROMIUM ??
  process.env.PATH.split(':').map(d => path.join(d, 'chromium')).find(fs.existsSync);
/** @type {Record<string, string>} */
const files = {
  '/job.js': 'peer_threejs_page.js',
  '/three.module.js': 'node_modules/three/build/three.module.js',
  '/three.core.js': 'node_modules/three/build/three.core.js',
};
const server = http.createServer((/** @type {{url: string}} */ req, /** @type {any} */ res) => {
  const f = files[req.url];
  res.setHeader('content-type', f ? 'text/javascript' : 'text/html');
  res.end(f ? fs.readFileSync(new URL(f, import.meta.url)) : '<!doctype html>');
});
await new Promise(ok => server.listen(0, '127.0.0.1', ok));

const t0 = performance.now();
const browser = await chromium.launch({ executablePath, args: [
  '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic', '--no-first-run',
  '--disable-background-networking', '--disable-component-update', '--disable-sync'] });
try {
  const page = await browser.newPage();
  page.on('console', (/** @type {any} */ m) => m.type() === 'error' && console.error(m.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const t1 = performance.now();
  const { report, pngs } = await page.evaluate(async () => (await import('/job.js')).run());
  for (const [name, url] of Object.entries(pngs))
    fs.writeFileSync(path.join(out, name), Buffer.from(url.split(',')[1], 'base64'));
  fs.writeFileSync(path.join(out, 'report.json'), JSON.stringify(report, null, 1) + '\n');
  console.error(`ms: node+import ${t0 | 0}, browser ${t1 - t0 | 0}, job ${performance.now() - t1 | 0}`);
  process.exitCode = report.methods.analytic.vertex.max <= 0.05 ? 0 : 1;
} finally {
  await browser.close();
  server.close();
}
