// What the page asks the API for. An estate of up to WHOLE assets comes whole and is filtered here,
// in scene.js. Of a larger one, the API applies the same filters and sends the most pressing assets.
/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */
import { tabOf } from "./view.js";

const WHOLE = 15_000;
const TOP = 1000;

/** What the status filter offers. */
export const STATES = ["stale", "late", "atRisk", "unknown", "fresh"];

/**
 * The view's filters, in the API's words.
 * @param {View} view
 */
export function filtersOf(view) {
  const { focus, direction, depth, lake, schema, status, kind, owner } = view;
  const around = {
    id: focus,
    direction: direction === "upstream" || direction === "downstream" ? direction : "",
    depth: /^\d+$/.test(depth) ? depth : "",
  };
  return given({
    ...(focus ? around : schema ? { schema } : { lake }),
    status: STATES.includes(status) ? status : "",
    kind,
    owner,
    problems: view.problems === "1" ? "true" : "",
    search: tabOf(view) === "assets" ? view.q.trim() : "",
  });
}

/** @param {View} view */
export function queryOf(view) {
  return given({
    ...filtersOf(view),
    about: view.id,
    suggest: tabOf(view) === "lineage" ? view.q.trim() : "",
    top: String(TOP),
    whole: String(WHOLE),
  });
}

/**
 * Whether the model holds all that a view needs.
 * @param {Model} model
 * @param {View} view
 * @param {string[]} ignored the parameters that do not matter to the caller
 */
export function covers({ isSelection, snapshot }, view, ...ignored) {
  const [had, wanted] = [snapshot.query ?? {}, queryOf(view)];
  const agrees = (/** @type {string} */ name) =>
    ignored.includes(name) || had[name] === wanted[name];
  return !isSelection || Object.keys({ ...had, ...wanted }).every(agrees);
}

/** @param {Record<string, string | undefined>} fields */
function given(fields) {
  return /** @type {Record<string, string>} */ (
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value))
  );
}
