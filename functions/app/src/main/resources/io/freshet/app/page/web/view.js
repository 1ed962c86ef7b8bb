// What the reader is looking at. It lives in the address's fragment.
import { closest } from "./dom.js";

const NO_FILTERS = { lake: "", schema: "", status: "", kind: "", owner: "", problems: "" };
const BLANK = {
  tab: "",
  gate: "",
  period: "",
  ...NO_FILTERS,
  group: "",
  focus: "",
  direction: "",
  depth: "",
  id: "",
  q: "",
  sort: "",
  page: "",
};

/** @typedef {typeof BLANK} View an empty field has its default */

/** The change that leaves an asset's surroundings, and lets the size of what follows be judged anew. */
export const AFRESH = { focus: "", direction: "", depth: "", id: "", group: "", page: "" };

/** The change that lets every asset through. */
export const UNFILTERED = {
  ...AFRESH,
  ...NO_FILTERS,
  q: "",
};

const TABS = ["assets", "gates", "incidents"];

let current = parse(location.hash);
let onChange = () => {};

export function currentView() {
  return current;
}

/** @param {View} view */
export function tabOf(view) {
  if (TABS.includes(view.tab)) return view.tab;
  return view.gate && !view.tab ? "gates" : "lineage";
}

/**
 * The change that leads to a tab.
 * @param {string} name
 */
export function toTab(name) {
  return { tab: name === "lineage" ? "" : name, gate: "", period: "" };
}

/**
 * The change that leads to a gate.
 * @param {string} gate
 * @param {string} [period] the current one if it is left out
 */
export function toGate(gate, period = "") {
  return { tab: "", id: "", gate, period };
}

/**
 * The change that shows an asset's surroundings.
 * @param {string} id
 */
export function toFocus(id) {
  return { ...UNFILTERED, ...toTab("lineage"), id, focus: id };
}

/** @param {Partial<View>} change */
export function hrefTo(change) {
  const fields = Object.entries({ ...current, ...change }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`;
}

/**
 * Moves to another view, as a step that the Back button undoes.
 * @param {Partial<View>} change
 */
export function go(change) {
  record(change, "pushState");
  onChange();
}

/**
 * Changes the address alone.
 * @param {Partial<View>} change
 */
export function amend(change) {
  record(change, "replaceState");
}

/** @param {() => void} listener */
export function watchView(listener) {
  onChange = listener;
  addEventListener("hashchange", () => {
    current = parse(location.hash);
    onChange();
  });
  // In a notebook's frame, the browser would resolve these links against the notebook's address.
  document.addEventListener("click", (event) => {
    const href = closest(event, 'a[href^="#"]')?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(parse(href));
  });
}

/** @param {string} fragment */
function parse(fragment) {
  const given = new URLSearchParams(fragment.slice(1));
  given.set("period", given.get("period") ?? given.get("date") ?? "");
  const fields = Object.keys(BLANK).map((key) => [key, given.get(key) ?? ""]);
  return /** @type {View} */ (Object.fromEntries(fields));
}

/**
 * @param {Partial<View>} change
 * @param {"pushState" | "replaceState"} method
 */
function record(change, method) {
  const [before, after] = [hrefTo({}), hrefTo(change)];
  current = { ...current, ...change };
  try {
    if (after !== before) history[method](null, "", after);
  } catch {
    // A sandboxed frame has no address to keep the view in.
  }
}
