// What the reader is looking at. It lives in the address's fragment, which no server sees.
import { closest } from "./dom.js";

const BLANK = {
  tab: "",
  gate: "",
  lake: "",
  schema: "",
  problems: "",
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

let current = parse(location.hash);
let onChange = () => {};

export function currentView() {
  return current;
}

/** @param {View} view */
export function tabOf(view) {
  if (view.tab === "assets" || view.tab === "gates") return view.tab;
  return view.gate && !view.tab ? "gates" : "lineage";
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
