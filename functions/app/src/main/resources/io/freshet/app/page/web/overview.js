// A large estate as one card for each schema. It draws no edges, which would only tangle.
/** @import { Model } from "./model.js" */
/** @import { Asset } from "./types.js" */
import { homeOf, tally } from "./assets.js";
import { html, svg } from "./dom.js";
import { count } from "./format.js";
import { Graph, linkKey } from "./graph.js";
import { AFRESH, hrefTo } from "./view.js";
import { badge, link, troubleBadges } from "./widgets.js";

/**
 * @param {Model} model
 * @param {Asset[]} assets
 */
export function overview(model, assets) {
  const flow = schemaFlow(model);
  const lakes = d3.groups(assets, ({ id }) => homeOf(id).lake);
  return html(
    "div",
    { class: "overview" },
    lakes.map(([lake, members]) => lakeBlock(model, flow, lake, members)),
  );
}

/**
 * Which schemas read which.
 * @param {Model} model
 */
function schemaFlow({ edges }) {
  const links = edges.map(({ from, to }) => ({ from: homeOf(from).schema, to: homeOf(to).schema }));
  return new Graph([...new Map(links.map((each) => [linkKey(each), each])).values()]);
}

/**
 * @param {Model} model
 * @param {Graph} flow
 * @param {string} lake
 * @param {Asset[]} assets
 */
function lakeBlock(model, flow, lake, assets) {
  // More lies upstream of a schema than of its sources, so this is the direction of the data.
  const schemas = d3.sort(
    d3.groups(assets, ({ id }) => homeOf(id).schema),
    ([schema]) => flow.upstream(schema).size,
  );
  const sources = new Set(assets.flatMap(({ id }) => model.graph.sources(id)));
  const feeders = [...new Set([...sources].map((id) => homeOf(id).lake))].filter(
    (other) => other !== lake,
  );
  return html(
    "section",
    { "aria-label": lake },
    html(
      "div",
      { class: "line" },
      html("h2", {}, link({ ...AFRESH, lake, schema: "" }, lake)),
      html(
        "span",
        { class: "note" },
        count(assets.length, "asset"),
        feeders.length > 0 && ` · reads from ${feeders.sort().join(", ")}`,
      ),
    ),
    html(
      "div",
      { class: "cards" },
      schemas.map(([schema, members]) => card(lake, schema, members)),
    ),
  );
}

/**
 * @param {string} lake
 * @param {string} schema
 * @param {Asset[]} assets
 */
function card(lake, schema, assets) {
  const counts = tally(assets);
  const trouble = troubleBadges(counts);
  let x = 0;
  const shares = /** @type {const} */ (["stale", "unknown", "fresh"]).map((status) => {
    x += counts[status];
    const tone = status === "fresh" ? "good" : status;
    return svg("rect", { class: tone, x: x - counts[status], width: counts[status], height: 1 });
  });
  return html(
    "a",
    { class: "card", href: hrefTo({ ...AFRESH, schema }), "data-schema": schema },
    html(
      "span",
      { class: "line" },
      html("strong", {}, schema.slice(lake.length + 1) || "No schema"),
      html("span", { class: "note" }, count(assets.length, "asset")),
    ),
    svg(
      "svg",
      {
        class: "shares",
        viewBox: `0 0 ${x} 1`,
        preserveAspectRatio: "none",
        "aria-hidden": "true",
      },
      shares,
    ),
    html("span", { class: "badges" }, trouble.length ? trouble : badge("fresh", "all fresh")),
  );
}
