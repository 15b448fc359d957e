// Shows the result that the address names, and follows links and keys to others.
import { element, findAll } from "./dom.js";
import { FILTER_KEYS, Overview } from "./overview.js";
import { currentRoute, dropUnwrittenRoute, flushRoute, hashOf, parseRoute } from "./route.js";
import { Viewer } from "./viewer.js";

const sections = new Map(findAll(".result").map((section) => [section.id, section]));
const nav = document.querySelector("nav");
const overview = nav && new Overview(nav, sections, showRoute);
const notice = element("p", { className: "message caution", role: "alert", hidden: true });
const sweepFavourite = parseRoute(document.querySelector(".sweep li a")?.getAttribute("href") ?? "").name;
const pageTitle = document.title;
const isSweep = Boolean(document.querySelector(".sweep"));
const backLink = element("a", { className: "back", href: "#" }, "← All results");

/** Marks an entry of the history that this page has shown. The browser restores the scroll position of those. */
const VISITED = "visited";

/** @type {{section: HTMLElement | undefined, viewer: Viewer | undefined, listed: string[], listTop: number}} */
const onShow = { section: undefined, viewer: undefined, listed: [], listTop: 0 };

/** A result's title links to it as it is shown now, so that following or copying the link keeps the comparison. */
function updateTitleLink() {
  const { section } = onShow;
  section?.querySelector("h2 a")?.setAttribute("href", hashOf({ name: section.id, settings: currentRoute().settings }));
}

/** @param {HTMLElement | undefined} section */
function openSection(section) {
  if (section === onShow.section) return;
  onShow.viewer?.remove();
  onShow.section?.classList.remove("open");
  section?.classList.add("open");
  // The browser can go back to a place on the page only once the pictures above it have their heights.
  for (const image of section?.querySelectorAll("img") ?? []) image.loading = "eager";
  const pictures = section?.querySelector(".pictures");
  onShow.section = section;
  onShow.viewer = section && pictures ? new Viewer(pictures, section.id, updateTitleLink) : undefined;
}

function showRoute() {
  const { name, settings } = currentRoute();
  onShow.listed = overview?.filter(settings) ?? [...sections.keys()];
  const named = sections.get(name);
  const usual = onShow.listed.includes(sweepFavourite) ? sweepFavourite : onShow.listed[0];
  openSection(name && overview ? named : sections.get(usual ?? ""));
  document.body.classList.toggle("named", Boolean(named) || !overview);
  document.title = named ? `${name} · ${pageTitle}` : pageTitle;
  notice.hidden = !name || Boolean(named);
  notice.textContent = `This report has no result called “${name}”.`;
  overview?.markOpen(onShow.section?.id ?? "");
  onShow.viewer?.show(settings);
  updateTitleLink();
}

/** A link that somebody shared, and that holds a comparison, opens at its pictures. */
function showAddress() {
  showRoute();
  const isComparison = [...currentRoute().settings.keys()].some((key) => !FILTER_KEYS.includes(key));
  if (history.state !== VISITED && isComparison) {
    const reveal = () => onShow.viewer?.reveal();
    reveal();
    // Pictures above the viewer push it down as they arrive.
    if (document.readyState !== "complete") addEventListener("load", reveal);
  }
  history.replaceState(VISITED, "");
}

/**
 * The filters always come along. The viewer's settings do where they still mean the same: in the result that is open,
 * and from one value of a sweep to another. Then the pictures also stay where they are on the screen.
 * @param {string} name
 */
function goTo(name) {
  flushRoute();
  if (!document.body.classList.contains("named")) onShow.listTop = scrollY;
  const keepsView = Boolean(name) && (isSweep || name === onShow.section?.id);
  const kept = [...currentRoute().settings].filter(([key]) => keepsView || FILTER_KEYS.includes(key));
  const hasView = kept.some(([key]) => !FILTER_KEYS.includes(key));
  const viewerTop = hasView ? onShow.viewer?.root.getBoundingClientRect().top : undefined;
  const hash = hashOf({ name, settings: new URLSearchParams(kept) });
  if (hash !== (location.hash || "#")) history.pushState(VISITED, "", hash);
  showRoute();
  if (viewerTop !== undefined && onShow.viewer) scrollBy(0, onShow.viewer.root.getBoundingClientRect().top - viewerTop);
  else scrollTo(0, 0);
  if (name) onShow.section?.querySelector("h2")?.focus({ preventScroll: true });
}

/** On a narrow screen, which shows the list or one result. */
function returnToList() {
  const name = onShow.section?.id ?? "";
  goTo("");
  scrollTo(0, onShow.listTop);
  overview?.revealRow(name);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link === backLink) returnToList();
  else goTo(parseRoute(link.getAttribute("href") ?? "").name);
}

/** @param {KeyboardEvent} event */
function followKey(event) {
  if (!overview || event.ctrlKey || event.metaKey || event.altKey) return;
  const searching = event.target === overview.search;
  const step = { j: 1, k: -1 }[event.key];
  const next = step && onShow.listed[onShow.listed.indexOf(onShow.section?.id ?? "") + step];
  if (searching && event.key === "Enter" && onShow.listed[0]) goTo(onShow.listed[0]);
  if (searching || event.target instanceof HTMLSelectElement) return;
  if (next) goTo(next);
  if (event.key !== "/") return;
  event.preventDefault();
  if (!overview.search.offsetParent) goTo("");
  overview.search.select();
  overview.search.focus();
}

document.querySelector("header")?.append(notice);
if (overview) document.querySelector("main")?.prepend(backLink);
addEventListener("click", followLink);
addEventListener("keydown", followKey);
for (const ending of ["click", "change", "pointerup", "keyup", "beforeunload"]) addEventListener(ending, flushRoute);
addEventListener("popstate", () => {
  dropUnwrittenRoute();
  showAddress();
});
showAddress();
