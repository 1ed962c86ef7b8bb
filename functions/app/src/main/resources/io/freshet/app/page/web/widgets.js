// Small pieces that several parts of the page share.
/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { Asset } from "./types.js" */
/** @import { View } from "./view.js" */
import { look } from "./assets.js";
import { html, svg } from "./dom.js";
import { fullTime, number, when, words } from "./format.js";
import { icon } from "./icons.js";
import { hrefTo } from "./view.js";

const FIRST_SHOWN = 6;
const MOST_SHOWN = 200;

/** The colour and icon of each of the API's states. */
const TONES = new Map([
  ...["fresh", "onTime", "ready", "confirmed", "landed", "done", "passed", "resolved"].map((word) =>
    tone(word, "good", "good"),
  ),
  tone("stale", "stale", "stale"),
  tone("late", "late", "late"),
  tone("atRisk", "stale", "late"),
  tone("missed", "late", "cross"),
  tone("open", "late", "stale"),
  tone("waiting", "view", "waiting"),
  tone("awaited", "view", "waiting"),
  tone("held", "stale", "held"),
  tone("forced", "stale", "force"),
  tone("failed", "late", "cross"),
  tone("unreadable", "late", "cross"),
  tone("notLanded", "late", "cross"),
  tone("muted", "unknown", "muted"),
  ...["warning", "rows", "schema"].map((word) => tone(word, "stale", "stale")),
  ...["closed", "waived", "notDue", "notNeeded", "removed", "shadow"].map((word) =>
    tone(word, "unknown", "minus"),
  ),
  tone("simulated", "simulated", "simulated"),
  tone("acknowledged", "unknown", "good"),
]);

/**
 * @param {string} word
 * @param {string} colour
 * @param {string} shape
 */
function tone(word, colour, shape) {
  return /** @type {const} */ ([word, { colour, shape }]);
}

/**
 * @param {string} state
 * @param {string} [text]
 */
export function badge(state, text = words(state)) {
  const { colour, shape } = TONES.get(state) ?? { colour: "unknown", shape: "unknown" };
  return html("span", { class: `badge ${colour}` }, icon(shape, { size: 12 }), text);
}

/**
 * A badge for each kind of trouble in a tally.
 * @param {{stale: number, unknown: number, late: number}} counts
 */
export function troubleBadges(counts) {
  return /** @type {const} */ (["stale", "late", "unknown"])
    .filter((state) => counts[state] > 0)
    .map((state) => badge(state, `${number(counts[state])} ${state}`));
}

/**
 * @param {Partial<View>} change
 * @param {Child[]} children
 */
export function link(change, ...children) {
  return html("a", { href: hrefTo(change) }, ...children);
}

/** @param {Asset} asset */
export function kindIcon(asset) {
  return html("span", { class: `kind ${look(asset)}` }, icon(asset.kind, { size: 14 }));
}

/**
 * @param {Model} model
 * @param {string} id plain text if there is no such asset
 */
export function assetLink(model, id) {
  const asset = model.byId.get(id);
  if (!asset && !model.isSelection) return html("span", { class: "asset" }, id);
  return html(
    "a",
    { class: "asset", href: hrefTo({ id }) },
    asset && kindIcon(asset),
    html("span", {}, id),
  );
}

/**
 * @param {string} time
 * @param {string} now
 * @param {string} [zone]
 */
export function moment(time, now, zone) {
  return html("time", { datetime: time, title: fullTime(time) }, when(time, now, zone));
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function section(title, ...children) {
  return html("section", { "aria-label": title }, html("h3", {}, title), ...children);
}

/**
 * A list that folds away all but its first items.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child} draw
 * @param {number} [first]
 */
export function shortList(items, draw, first = FIRST_SHOWN) {
  const list = (/** @type {T[]} */ part) =>
    html(
      "ul",
      { class: "rows" },
      part.map((item) => html("li", {}, draw(item))),
    );
  if (items.length <= first + 1) return list(items);
  const beyond = items.length - MOST_SHOWN;
  return html(
    "div",
    {},
    list(items.slice(0, first)),
    html(
      "details",
      {},
      html("summary", {}, `${number(items.length - first)} more`),
      list(items.slice(first, MOST_SHOWN)),
      beyond > 0 && note(`And ${number(beyond)} that are not listed.`),
    ),
  );
}

/** @param {[string, Child][]} pairs those with no value are left out */
export function facts(pairs) {
  return html(
    "dl",
    {},
    pairs
      .filter(([, value]) => value || value === 0)
      .map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]),
  );
}

/** @param {Child[]} children */
export function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/** @param {string[]} texts */
export function warningList(texts) {
  return (
    texts.length > 0 &&
    section(
      "Warnings",
      shortList(texts, (text) => html("p", { class: "warning" }, text), 3),
    )
  );
}

/**
 * Stands where there is nothing to show, and says what to do next.
 * @param {string} title
 * @param {Child[]} paragraphs
 */
export function blank(title, ...paragraphs) {
  const body = paragraphs.filter(Boolean).map((paragraph) => html("p", {}, paragraph));
  return html("div", { class: "blank" }, html("h2", {}, title), body);
}

/** @param {string} text */
export function code(text) {
  return html("code", {}, text);
}

/**
 * Explains a chart's marks.
 * @param {[Child, string][]} entries each a mark, drawn around the origin, and its meaning
 */
export function chartKey(entries) {
  const box = {
    class: "swatch",
    viewBox: "-9 -9 18 18",
    width: 18,
    height: 18,
    "aria-hidden": "true",
  };
  return html(
    "ul",
    { class: "chart-key note", "aria-label": "Legend" },
    entries.map(([mark, meaning]) => html("li", {}, svg("svg", box, mark), meaning)),
  );
}
