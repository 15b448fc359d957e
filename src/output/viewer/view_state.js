// What the viewer shows: at first, and as settings in the address.

export const SOLID_VIEW = "3D";
const PICTURE_VIEWS = ["shaded", "mended", "error", "normals", "lines", "wire", "reference"];
const MOST_ZOOM = 64;

/** @type {Framing} */
export const WHOLE_FRAMING = { zoom: 1, x: 0.5, y: 0.5, yaw: 0, pitch: 0, aimed: false };

/** @param {Variant[]} variants */
export function viewsOf(variants) {
  const pictures = PICTURE_VIEWS.filter((view) => variants.some((variant) => variant.pictures[view]));
  return variants.some((variant) => variant.pictures.surface) ? [...pictures, SOLID_VIEW] : pictures;
}

/**
 * Whether two variants cover the same pixels, so that one picture may be laid over the other.
 * @param {Variant} left
 * @param {Variant} right
 */
export function sharePose(left, right) {
  return left === right || (left.pose !== undefined && left.pose === right.pose);
}

/**
 * A failure is graver than a doubt, and that than any pass, however large its angles were meant to be.
 * @param {Variant} variant
 */
export function gravityOf({ status, max = 0 }) {
  const rank = status === "pass" ? 0 : status === "inconclusive" ? 1 : 2;
  return 360 * rank + max;
}

/**
 * The gravest variant on the right, in a view that shows its fault, beside the best one of the same pose. One that is
 * meant to be wrong is no example of what is right, so a failure stands beside itself rather than beside that.
 * @param {Variant[]} variants At least one.
 * @returns {Choice}
 */
export function firstChoice(variants) {
  const rising = [...variants].sort((a, b) => gravityOf(a) - gravityOf(b));
  const worst = /** @type {Variant} */ (rising.at(-1));
  const others = rising.slice(0, -1).filter((each) => worst.status === "pass" || !each.meantToBeWrong);
  const right = others.filter((each) => each.status === "pass" && !each.meantToBeWrong);
  const best = right.find((each) => sharePose(each, worst)) ?? right[0] ?? others[0] ?? worst;
  const views = viewsOf(variants);
  const failed = worst.status !== "pass";
  const missed = Boolean(worst.mark?.hidden) && (worst.maxInPicture ?? 0) < (worst.max ?? 0) / 2;
  const aimed = failed && missed && views.includes(SOLID_VIEW);
  const wanted = aimed ? SOLID_VIEW : failed || !others.length ? "error" : "shaded";
  const view = views.includes(wanted) ? wanted : (views[0] ?? "");
  return { ...WHOLE_FRAMING, left: best.name, right: worst.name, view, aimed, wipe: null };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * A picture always fills its pane; a surface may be moved further, though not out of sight. Numbers are rounded
 * here, so that the address holds them exactly.
 * @param {Choice} choice
 * @returns {Choice}
 */
export function keepInRange(choice) {
  const round = (/** @type {number} */ value) => Number(value.toFixed(5));
  const zoom = round(clamp(choice.zoom, 1, MOST_ZOOM));
  const edge = choice.view === SOLID_VIEW ? 0 : 0.5 / zoom;
  const [x, y] = [choice.x, choice.y].map((middle) => round(clamp(middle, edge, 1 - edge)));
  return { ...choice, zoom, x, y, yaw: round(choice.yaw), pitch: round(choice.pitch) };
}

/**
 * Settings that are absent, or that name what this result lacks, stay as at first.
 * @param {URLSearchParams} settings
 * @param {Variant[]} variants
 */
export function choiceFrom(settings, variants) {
  const choice = firstChoice(variants);
  const names = variants.map(({ name }) => name);
  for (const key of /** @type {const} */ (["left", "right", "view"])) {
    const value = settings.get(key) ?? "";
    if ((key === "view" ? viewsOf(variants) : names).includes(value)) choice[key] = value;
  }
  for (const key of /** @type {const} */ (["zoom", "x", "y", "yaw", "pitch", "wipe"])) {
    const value = parseFloat(settings.get(key) ?? "");
    if (Number.isFinite(value)) choice[key] = value;
  }
  if (settings.has("view")) choice.aimed = settings.has("aimed");
  return keepInRange(choice);
}

/**
 * The variants and the view are always spelt out, since a later run may open on others.
 * @param {Choice} choice
 * @returns {Record<string, string>}
 */
export function settingsFrom(choice) {
  const { left, right, view, aimed, wipe } = choice;
  const numbers = /** @type {const} */ (["zoom", "x", "y", "yaw", "pitch"]).map((key) => [
    key,
    choice[key] === WHOLE_FRAMING[key] ? "" : `${choice[key]}`,
  ]);
  return { left, right, view, ...Object.fromEntries(numbers), aimed: aimed ? "1" : "", wipe: `${wipe ?? ""}` };
}
