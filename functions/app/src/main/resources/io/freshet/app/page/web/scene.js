// Chooses what the diagram shows, so that no lake opens as a tangle.
/** @import { Model } from "./model.js" */
/** @import { Asset, Edge } from "./types.js" */
/** @import { View } from "./view.js" */
import { timelinessOf } from "./assets.js";
import { covers } from "./selection.js";
import { tabOf, toFocus } from "./view.js";

/** The most assets that are drawn unasked. */
const READABLE = 120;
/** Above this, the overview says more than a diagram of the problems. */
const HUGE = 1000;
/** The most assets that are ever drawn. */
const MOST_DRAWN = 800;

/**
 * @typedef {object} Scene
 * @property {Asset[]} assets
 * @property {Edge[]} edges
 * @property {Set<string>} outside the sources that are drawn although the filter leaves them out
 * @property {number} wanted how many assets match, drawn or not
 */

/**
 * The assets that the toolbar's filters let through. Those around a focus come nearest first.
 * @param {Model} model
 * @param {View} view
 */
export function matching(model, view) {
  // A selection can lack the assets between a focus and those that match.
  if (model.isSelection && view.focus && covers(model, view, "about", "suggest")) {
    return model.assets.filter(({ id, top }) => top || id === view.focus);
  }
  const scope = view.focus ? model.all(around(model, view)) : inScope(model, view);
  return scope.filter((asset) => passes(asset, view) || asset.id === view.focus);
}

/**
 * @param {Asset} asset
 * @param {View} view
 */
function passes(asset, { problems, status, kind, owner }) {
  const state =
    status === "late" ? timelinessOf(asset) : status === "atRisk" ? asset.timeliness : asset.status;
  return (
    (problems !== "1" || asset.problem) &&
    (!status || state === status) &&
    (!kind || asset.kind === kind) &&
    (!owner || asset.owner?.toLowerCase() === owner.toLowerCase())
  );
}

/**
 * @param {Model} model
 * @param {View} view
 * @returns {Scene}
 */
export function sceneOf(model, view) {
  const wanted = matching(model, view);
  const cut = wanted.length > MOST_DRAWN && (!view.focus || model.isSelection);
  const ranked = cut
    ? d3.sort(wanted, ({ id, urgency }) => (id === view.focus ? -Infinity : -urgency))
    : wanted;
  const inside = new Set(ranked.slice(0, MOST_DRAWN).map((asset) => asset.id));
  const sources = view.focus ? [] : [...inside].flatMap((id) => model.graph.sources(id));
  const outside = new Set(
    sources.filter(
      (id) => !inside.has(id) && (view.problems !== "1" || model.byId.get(id)?.problem),
    ),
  );
  if (inside.size + outside.size > MOST_DRAWN) outside.clear();
  const ids = new Set([...inside, ...outside]);
  return {
    assets: model.all([...ids].sort()),
    edges: model.edges.filter((edge) => ids.has(edge.from) && ids.has(edge.to)),
    outside,
    wanted: sizeOf(model, wanted),
  };
}

/**
 * How many assets match, including those of a large estate that were not fetched.
 * @param {Model} model
 * @param {Asset[]} matched
 */
export function sizeOf({ isSelection, snapshot }, matched) {
  return Math.max(matched.length, isSelection ? (snapshot.matching ?? 0) : 0);
}

/** @param {View} view */
export function isOverview(view) {
  return view.group === "1" && !view.focus;
}

/**
 * Decides what an address leaves open. It runs on a move and not on a refresh, so that new data
 * never swaps the picture under the reader.
 * @param {Model} model
 * @param {View} given
 */
export function settle(model, given) {
  const view = { ...given };
  view.id = model.find(view.id)?.id ?? view.id;
  view.focus = model.find(view.focus)?.id ?? view.focus;
  if (tabOf(view) !== "lineage") return view;
  if (!view.focus && !view.group) Object.assign(view, opening(model, view));
  const mayExist = model.isSelection ? view.id !== "" : model.byId.has(view.id);
  if (mayExist && view.id !== view.focus && !isDrawn(model, view))
    Object.assign(view, toFocus(view.id));
  if (view.focus && !view.depth) view.depth = model.isSelection ? "2" : readableDepth(model, view);
  return view;
}

/**
 * @param {Model} model
 * @param {View} view
 * @returns {Partial<View>}
 */
function opening(model, view) {
  if (model.isSelection)
    return view.schema || view.status || view.problems === "1" ? {} : { group: "1" };
  const size = matching(model, view).length;
  if (size <= READABLE) return {};
  const problems = matching(model, { ...view, problems: "1" }).length;
  const mayNarrow = !view.problems && problems > 0;
  if (view.schema) return mayNarrow && !view.id ? { problems: "1" } : {};
  return mayNarrow && !view.id && problems <= READABLE && size <= HUGE
    ? { problems: "1" }
    : { group: "1" };
}

/**
 * @param {Model} model
 * @param {View} view
 */
function isDrawn(model, view) {
  return !isOverview(view) && sceneOf(model, view).assets.some((asset) => asset.id === view.id);
}

/**
 * @param {Model} model
 * @param {View} view
 */
function readableDepth(model, view) {
  const fits = (/** @type {string} */ depth) =>
    matching(model, { ...view, depth }).length <= READABLE;
  return ["all", "5", "4", "3", "2"].find(fits) ?? "1";
}

/**
 * @param {Model} model
 * @param {View} view
 */
function inScope(model, view) {
  if (view.schema) return model.schemas.get(view.schema) ?? [];
  return view.lake ? (model.lakes.get(view.lake) ?? []) : model.assets;
}

/**
 * @param {Model} model
 * @param {View} view
 */
function around({ graph }, { focus, direction, depth }) {
  const limit = /^\d+$/.test(depth) ? Number(depth) : Infinity;
  const reached = [
    ...(direction === "downstream" ? [] : graph.upstream(focus)),
    ...(direction === "upstream" ? [] : graph.downstream(focus)),
  ];
  const near = reached.filter(([, steps]) => steps <= limit).sort((a, b) => a[1] - b[1]);
  return new Set(near.map(([id]) => id));
}
