// The address holds all of the page's state, so Back, reload and a copied link all give the same view.

/** Safari refuses more than 100 changes of address in 30 seconds, and a drag makes 60 a second. */
const QUIET_MILLISECONDS = 350;

/** @type {{hash: string, timer: number} | undefined} */
let unwritten;

/**
 * @param {string} hash
 * @returns {Route}
 */
export function parseRoute(hash) {
  const [name = "", ...query] = hash.replace(/^#/, "").split("?");
  const settings = new URLSearchParams(query.join("?"));
  try {
    return { name: decodeURIComponent(name), settings };
  } catch {
    return { name, settings };
  }
}

export function currentRoute() {
  return parseRoute(unwritten?.hash ?? location.hash);
}

/** @param {Route} route */
export function hashOf({ name, settings }) {
  const query = settings.toString();
  return `#${encodeURIComponent(name).replace(/%2F|%3D/g, decodeURIComponent)}${query && "?"}${query}`;
}

/** Call it when the address has changed by other means: a change that was held back belongs to the old one. */
export function dropUnwrittenRoute() {
  clearTimeout(unwritten?.timer);
  unwritten = undefined;
}

export function flushRoute() {
  if (unwritten) history.replaceState(history.state, "", unwritten.hash);
  dropUnwrittenRoute();
}

/**
 * Changes the address with no new step in the history, once the changes pause or `flushRoute` is called.
 * @param {Record<string, string>} changes An empty value removes its setting.
 * @param {string} [name]
 */
export function amendRoute(changes, name) {
  const route = currentRoute();
  for (const [key, value] of Object.entries(changes)) {
    if (value) route.settings.set(key, value);
    else route.settings.delete(key);
  }
  dropUnwrittenRoute();
  const hash = hashOf({ name: name ?? route.name, settings: route.settings });
  unwritten = { hash, timer: window.setTimeout(flushRoute, QUIET_MILLISECONDS) };
}
