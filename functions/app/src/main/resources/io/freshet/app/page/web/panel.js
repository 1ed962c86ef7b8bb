// One asset in full.
/** @import { Model } from "./model.js" */
/** @import { Asked, Asset, AssetPast } from "./types.js" */
import { actButtons, demoActs, muteAct } from "./acts.js";
import { timelinessOf } from "./assets.js";
import { html } from "./dom.js";
import { relative, words } from "./format.js";
import { gateLine } from "./gate-labels.js";
import { icon } from "./icons.js";
import { incidentList } from "./incidents.js";
import { loads } from "./loads.js";
import { causesOf } from "./model.js";
import { timeline } from "./timeline.js";
import { hrefTo, toFocus } from "./view.js";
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

const ORIGINS = new Map([
  ["config", "the config"],
  ["platform", "the platform's own API"],
  ["tableProperty", "a table property"],
  ["catalogFile", "Fabric's catalog file"],
  ["reported", "a report to Freshet's API"],
  ["dbt", "dbt's manifest"],
  ["openLineage", "an OpenLineage event"],
]);

/**
 * @param {Model} model
 * @param {string} id
 * @param {Asked<AssetPast> | undefined} past an exported file has none
 * @param {boolean} isFetched whether the model would hold the asset if there were one
 */
export function assetPanel(model, id, past, isFetched) {
  const asset = model.byId.get(id);
  if (!asset) {
    const missing =
      model.snapshot.partial ?? "There is no such asset. It may have been dropped or renamed.";
    return [heading(id), html("p", {}, isFetched ? missing : "Loading…")];
  }
  const incidents = model.incidents.filter(({ rootCause }) => rootCause === id);
  const demo = model.snapshot.demo?.find((each) => each.id === id);
  const canMute = model.isLive && !asset.mutedUntil && incidents.length === 0;
  const causes = causesOf(asset);
  const reader = (/** @type {string} */ other) => [
    assetLink(model, other),
    origin(model.byId.get(other)),
  ];
  const readers = model.graph.readers(id);
  return [
    heading(asset.name),
    verdict(asset),
    actButtons([...(demo ? demoActs(demo) : []), canMute && muteAct(id, id)]),
    warningList(asset.warnings),
    incidents.length > 0 && section("Open incidents", incidentList(model, incidents)),
    causes.length > 0 &&
      section(
        "Root causes",
        shortList(causes, (other) => assetLink(model, other)),
      ),
    blocks(model, asset),
    checks(asset),
    section("Details", details(model, asset)),
    ...(past?.value
      ? [loads(past.value.commits, model.now), ...timeline(asset, past.value, model.now)]
      : [past && section("Timeline", note(past.error ?? "Loading…"))]),
    asset.sources.length > 0 &&
      section(
        "Reads from",
        shortList(asset.sources, (other) => assetLink(model, other)),
        origin(asset),
      ),
    readers.length > 0 && section("Read by", shortList(readers, reader)),
  ];
}

/**
 * Where the edges into an asset came from.
 * @param {Asset | undefined} asset
 */
function origin(asset) {
  const from = asset?.lineageFrom;
  return from && note(`Known from ${ORIGINS.get(from) ?? words(from)}.`);
}

/** @param {Asset} asset */
function checks({ checks: all = [] }) {
  return (
    all.length > 0 &&
    section(
      "Checks",
      shortList(all, ({ check, result, reason }) => [
        html(
          "div",
          { class: "line" },
          check === "volume" ? "Rows" : check === "schema" ? "Schema" : words(check),
          badge(result),
        ),
        note(reason),
      ]),
    )
  );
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
  const { id, status, lateFor } = asset;
  const timeliness = timelinessOf(asset);
  const awaited =
    lateFor &&
    `It has not landed, and ${lateFor.join(", ")} ${lateFor.length === 1 ? "is past its" : "are past their"} deadline.`;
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
        asset.mutedUntil && badge("muted"),
        asset.simulated && badge("simulated"),
      ),
      html("a", { class: "button", href: hrefTo(toFocus(id)) }, "Focus"),
    ),
    [awaited, asset.reason, asset.timelinessReason].map(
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
    ["Refresh due", at(asset.refreshDueAt)],
    ["Refresh policy", asset.refreshPolicy],
    ["Technique", asset.refreshTechnique && words(asset.refreshTechnique)],
    ["Refresh reasons", lines(asset.refreshReasons)],
    ["Muted until", at(asset.mutedUntil)],
    ["Checked", at(asset.checkedAt)],
  ]);
}
