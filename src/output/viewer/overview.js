// The list of results: its search, its filters and the mark on the result that is open.
import { button, element, findAll } from "./dom.js";
import { amendRoute, currentRoute, parseRoute } from "./route.js";

export const FILTER_KEYS = ["search", "status", "kind"];

/**
 * Without case or accents, so that "zurich" finds "Zürich".
 * @param {string} text
 */
function foldText(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export class Overview {
  /**
   * @param {HTMLElement} nav
   * @param {Map<string, HTMLElement>} sections By name.
   * @param {() => void} onFilter
   */
  constructor(nav, sections, onFilter) {
    this.onFilter = onFilter;
    this.entries = findAll("li > a", nav).map((link) => {
      const { name } = parseRoute(link.getAttribute("href") ?? "");
      return { link, name, section: sections.get(name), text: "" };
    });
    this.search = element("input", { type: "search", placeholder: "Search names, causes, fixes", autocomplete: "off" });
    Object.assign(this.search, { ariaLabel: "Search the results", title: "Search (/)" });
    this.search.oninput = () => this.change({ search: this.search.value });
    this.statuses = this.makeStatusButtons();
    this.kinds = /** @type {HTMLButtonElement[]} */ (findAll(".kinds button", nav));
    for (const kind of this.kinds) Object.assign(kind, { disabled: false, onclick: () => this.toggle("kind", kind) });
    this.count = element("span", { role: "status" });
    this.clear = button("Show all", () => this.change({ search: "", status: "", kind: "" }));
    const hidden = this.statuses.length < 2;
    nav.prepend(this.search, element("div", { className: "statuses", hidden }, ...this.statuses));
    nav.querySelector("ul")?.before(element("p", { className: "count" }, this.count, " ", this.clear));
  }

  makeStatusButtons() {
    const statuses = this.entries.flatMap(({ link }) => link.dataset.statuses?.split(" ") ?? []);
    return [...new Set(statuses)].map((value) => {
      const count = element("small", {}, `${statuses.filter((each) => each === value).length}`);
      const made = element("button", { type: "button", className: value, value }, `${value} `, count);
      made.onclick = () => this.toggle("status", made);
      return made;
    });
  }

  /**
   * @param {string} key
   * @param {HTMLButtonElement} pressed
   */
  toggle(key, { value }) {
    this.change({ [key]: currentRoute().settings.get(key) === value ? "" : value });
  }

  /** @param {Record<string, string>} changes */
  change(changes) {
    amendRoute(changes);
    this.onFilter();
  }

  /**
   * Every word must be somewhere in the result. Its text is gathered only once somebody searches.
   * @param {Overview["entries"][number]} entry
   * @param {string[]} words
   */
  holdsWords(entry, words) {
    if (words.length && !entry.text) {
      const prose = findAll("h2, h3, p:not(.legend, [data-variant]), dd, pre", entry.section ?? entry.link);
      entry.text = foldText([entry.link, ...prose].map((part) => part.textContent).join(" "));
    }
    return words.every((word) => entry.text.includes(word));
  }

  /**
   * Returns the names of the results that are left.
   * @param {URLSearchParams} settings
   */
  filter(settings) {
    const [search = "", status, kind] = FILTER_KEYS.map((key) => settings.get(key) ?? "");
    const words = foldText(search).match(/\S+/g) ?? [];
    const left = this.entries.filter((entry) => {
      const { statuses = "", kinds = "" } = entry.link.dataset;
      const fits = (!status || statuses.split(" ").includes(status)) && (!kind || kinds.split(" ").includes(kind));
      entry.link.hidden = !(fits && this.holdsWords(entry, words));
      return !entry.link.hidden;
    });
    if (this.search.value !== search) this.search.value = search;
    for (const each of this.statuses) each.ariaPressed = `${each.value === status}`;
    for (const each of this.kinds) each.ariaPressed = `${each.value === kind}`;
    this.clear.hidden = !(search || status || kind);
    this.count.textContent = `${this.clear.hidden ? "" : `${left.length} of `}${this.entries.length} results`;
    return left.map(({ name }) => name);
  }

  /**
   * Brings a result's row onto the screen, if it is not there, for a list that scrolls with the page.
   * @param {string} name
   */
  revealRow(name) {
    const link = this.entries.find((entry) => entry.name === name)?.link;
    link?.scrollIntoView({ block: "nearest" });
    link?.focus({ preventScroll: true });
  }

  /** @param {string} name */
  markOpen(name) {
    for (const { link, name: own } of this.entries) {
      link.ariaCurrent = own === name ? "true" : null;
      const list = link.closest("ul");
      if (own !== name || !list) continue;
      // Not scrollIntoView, which would move the page as well.
      const lowest = link.offsetTop + link.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), link.offsetTop);
    }
  }
}
