import type { Page } from "playwright-core";

/** Starts recording a Chromium page. Call it before the page navigates. */
export function record(page: Page): Promise<void>;

/**
 * Writes the last frame that each canvas drew to `folder`, for `norma check FOLDER`. It may be called any number of
 * times. It rejects if nothing was drawn, or if the folder holds anything but an unchanged capture.
 */
export function save(page: Page, folder: string): Promise<void>;

/** What Chromium must be launched with, as its `args`, for a page that draws with WebGPU. */
export const webGpuArguments: string[];
