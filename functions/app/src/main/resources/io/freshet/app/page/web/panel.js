// One asset in full.
/** @import { Model } from "./model.js" */
/** @import { Asked, Asset, AssetPast } from "./types.js" */
import { html } from "./dom.js";
import { relative, words } from "./format.js";
import { gateLine } from "./gates.js";
import { icon } from "./icons.js";
import { causesOf } from "./model.js";
import { timeline } from "./timeline.js";
import { AFRESH, hrefTo } from "./view.js";
import {
  assetLink,
  badge,
  facts,
  kindIcon,
  moment,
  note,
  section,
  shortList,
  warningList,
} from "./widgets.js";

/**
 * @param {Model} model
 * @param {string} id
 * @param {Asked<AssetPast> | undefined} past an exported file has none
 */
export function assetPanel(model, id, past) {
  const asset = model.byId.get(id);
  if (!asset) {
    return [
      heading(id),
      html("p", {}, "There is no such asset. It may have been dropped or renamed."),
    ];
  }
  const assets = (/** @type {string} */ title, /** @type {string[]} */ ids) =>
    ids.length > 0 &&
    section(
      title,
      shortList(ids, (other) => assetLink(model, other)),
    );
  return [
    heading(asset.name),
    verdict(asset),
    warningList(asset.warnings),
    assets("Root causes", causesOf(asset)),
    blocks(model, asset),
    section("Details", details(model, asset)),
    ...(past?.value
      ? timeline(past.value, model.now)
      : [past && section("Timeline", note(past.error ?? "Loading…"))]),
    assets("Reads from", asset.sources),
    assets("Read by", model.graph.readers(id)),
  ];
}

/** @param {string} name */
function heading(name) {
  return html(
    "div",
    { class: "line" },
    html("h2", { tabindex: -1 }, name),
    html(
      "a",
      { class: "close", href: hrefTo({ id: "" }), "aria-label": "Close the panel" },
      icon("cross"),
    ),
  );
}

/** @param {Asset} asset */
function verdict(asset) {
  const { id, status, timeliness } = asset;
  const focus = hrefTo({ ...AFRESH, tab: "", gate: "", problems: "", id, focus: id });
  return html(
    "div",
    { class: "verdict" },
    html("p", { class: "asset note" }, kindIcon(asset), html("span", {}, id)),
    html(
      "div",
      { class: "line" },
      html(
        "span",
        { class: "badges" },
        badge(status),
        timeliness !== "noRule" &&
          badge(timeliness, timeliness === "unknown" ? "timeliness unknown" : undefined),
        asset.simulated && badge("simulated"),
      ),
      html("a", { class: "button", href: focus }, "Focus"),
    ),
    [asset.reason, asset.timelinessReason].map(
      (text) => text && html("p", { class: "reason" }, text),
    ),
  );
}

/**
 * @param {Model} model
 * @param {Asset} asset
 */
function blocks(model, asset) {
  const { views, gates } = model.blocks(asset);
  if (views.length + gates.length === 0) return undefined;
  return section(
    "Blocks",
    shortList(gates, (gate) => gateLine(gate, "Gate ")),
    shortList(views, (id) => assetLink(model, id)),
  );
}

/**
 * @param {Model} model
 * @param {Asset} asset
 */
function details(model, asset) {
  const at = (/** @type {string | undefined} */ time) =>
    time && [
      moment(time, model.now),
      html("span", { class: "note" }, ` · ${relative(time, model.now)}`),
    ];
  const lines = (/** @type {string[] | undefined} */ texts) =>
    texts?.length ? texts.map((text) => html("p", {}, text)) : undefined;
  return facts([
    ["Kind", words(asset.kind)],
    ["Platform", asset.platform],
    ["Owner", asset.owner],
    ["Shortcut to", asset.shortcutTo && assetLink(model, asset.shortcutTo)],
    ["Also known as", lines(asset.alsoKnownAs)],
    ["Stale since", at(asset.staleSince)],
    ["Due", at(asset.dueAt)],
    [asset.kind === "job" ? "Last run" : "Last refresh", at(asset.lastRefreshTime)],
    ["Last change", at(asset.lastDataChangeTime)],
    ["Unchanged since", !asset.lastDataChangeTime && at(asset.lastDataChangeNoLaterThan)],
    ["Operation", asset.kind !== "file" && asset.lastDataChangeOperation],
    ["Version", asset.latestVersion],
    ["Refresh mode", asset.refreshMode && words(asset.refreshMode)],
    ["Schedule", asset.refreshSchedule],
    ["Refresh policy", asset.refreshPolicy],
    ["Technique", asset.refreshTechnique && words(asset.refreshTechnique)],
    ["Refresh reasons", lines(asset.refreshReasons)],
    ["Lineage from", asset.lineageFrom && words(asset.lineageFrom)],
    ["Checked", at(asset.checkedAt)],
  ]);
}
