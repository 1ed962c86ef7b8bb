// A large estate as one card for each schema. It draws no edges, which would only tangle.
/** @import { Model } from "./model.js" */
/** @import { Asset, SchemaTally } from "./types.js" */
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
  const tallies =
    model.snapshot.schemas ??
    d3
      .groups(assets, ({ id }) => homeOf(id).schema)
      .map(([schema, members]) => ({ schema, ...tally(members) }));
  const lakes = d3.groups(tallies, ({ schema }) => homeOf(schema).lake);
  return html(
    "div",
    { class: "overview" },
    lakes.map(([lake, schemas]) => lakeBlock(flow, lake, schemas)),
  );
}

/**
 * Which schemas read which. A selection lacks most edges, so it gives none.
 * @param {Model} model
 */
function schemaFlow({ edges, isSelection }) {
  if (isSelection) return new Graph([]);
  const links = edges.map(({ from, to }) => ({ from: homeOf(from).schema, to: homeOf(to).schema }));
  return new Graph([...new Map(links.map((each) => [linkKey(each), each])).values()]);
}

/**
 * @param {Graph} flow
 * @param {string} lake
 * @param {SchemaTally[]} tallies
 */
function lakeBlock(flow, lake, tallies) {
  // More lies upstream of a schema than of its sources, so this is the direction of the data.
  const schemas = d3.sort(tallies, ({ schema }) => flow.upstream(schema).size);
  const sources = new Set(tallies.flatMap(({ schema }) => flow.sources(schema)));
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
        count(
          d3.sum(tallies, ({ assets }) => assets),
          "asset",
        ),
        feeders.length > 0 && ` · reads from ${feeders.sort().join(", ")}`,
      ),
    ),
    html(
      "div",
      { class: "cards" },
      schemas.map((counts) => card(lake, counts)),
    ),
  );
}

/**
 * @param {string} lake
 * @param {SchemaTally} counts
 */
function card(lake, counts) {
  const { schema } = counts;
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
      html("span", { class: "note" }, count(counts.assets, "asset")),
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
