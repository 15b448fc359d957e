// What only the benchmark installs is taken as untyped, as mypy takes Python's missing imports.
declare module "playwright-core";
declare module "node:*";
declare module "*/three.module.js";
declare module "*/job.js";
declare const process: { argv: string[]; env: Record<string, string>; exitCode: number; exit(status: number): never };
declare const Buffer: { from(text: string, encoding: string): Uint8Array };
