// What stands beside the page while no asset is chosen: will the gates open, and what is wrong?
/** @import { Model } from "./model.js" */
/** @import { Asset, Gate, Incident } from "./types.js" */
import { lastEvent, severity, tally } from "./assets.js";
import { html } from "./dom.js";
import { count, number, relative, when } from "./format.js";
import { byUrgency, gateLine, progress } from "./gates.js";
import { causesOf } from "./model.js";
import { AFRESH } from "./view.js";
import { assetLink, badge, code, link, note, section, shortList, warningList } from "./widgets.js";

/** @param {Model} model */
export function briefing(model) {
  const gates = byUrgency(model.gates ?? []);
  const causes = rootCauses(model);
  return [
    html("h2", {}, headline(model)),
    healthWarnings(model),
    gates.length > 0 &&
      section(
        "Gates",
        shortList(gates, (gate) => gateRow(gate, model.now), 3),
      ),
    causes.length > 0 &&
      section(
        "Root causes",
        shortList(causes, (asset) => causeRow(model, asset)),
      ),
    model.incidents.length > 0 && section("Open incidents", incidentList(model)),
    model.assets.length > 0 &&
      model.edges.length === 0 &&
      section(
        "No lineage yet",
        note(
          "No view is known, so nothing can be stale. List your views under ",
          code("views"),
          " in the config, or run the lineage notebook in Fabric.",
        ),
      ),
  ];
}

/** @param {Model} model */
export function incidentPanel(model) {
  return [
    html("h2", {}, "Open incidents"),
    model.incidents.length > 0 ? incidentList(model) : note("There are none."),
    healthWarnings(model),
  ];
}

/** @param {Model} model */
function healthWarnings({ health }) {
  return health && warningList([...health.configErrors, ...health.warnings]);
}

/** @param {Model} model */
function headline(model) {
  const { assets, stale, unknown, late } = tally(model.assets);
  const some = (/** @type {number} */ size, /** @type {string} */ state) =>
    `${number(size)} of ${count(assets, "asset")} ${size === 1 ? "is" : "are"} ${state}`;
  if (stale) return some(stale, "stale");
  if (unknown) return some(unknown, "unknown");
  if (late) return some(late, "late");
  if (assets === 0) return "No assets yet";
  // A lake that cannot be read may hold assets that are not listed.
  return model.health && model.health.status !== "ok"
    ? "No known asset is stale"
    : "Everything is fresh";
}

/**
 * The assets at which trouble starts, those that hold up the most first.
 * @param {Model} model
 */
function rootCauses(model) {
  const victims = (/** @type {Asset} */ { id }) => model.victims.get(id)?.length ?? 0;
  return model
    .all(model.problems)
    .filter((asset) => victims(asset) > 0 || causesOf(asset).length === 0)
    .sort((a, b) => victims(b) - victims(a) || severity(b) - severity(a));
}

/**
 * @param {Model} model
 * @param {Asset} asset
 */
function causeRow(model, asset) {
  const victims = model.victims.get(asset.id)?.length;
  const event = lastEvent(asset);
  const happened = event
    ? `It ${event.verb === "refreshed" ? "was refreshed" : event.verb} ${relative(event.time, model.now)}.`
    : "";
  const why =
    asset.status === "unknown" ? asset.reason : victims ? happened : asset.timelinessReason;
  return [
    assetLink(model, asset.id),
    note(
      why,
      victims ? ` ${count(victims, "view")} ${victims === 1 ? "is" : "are"} behind it.` : "",
    ),
  ];
}

/**
 * @param {Gate} gate
 * @param {string} now
 */
function gateRow(gate, now) {
  const { state, deadline, readyAt } = gate;
  if (readyAt) return [gateLine(gate), note(`Opened at ${when(readyAt, now)}.`)];
  if (state !== "waiting") return [gateLine(gate), note(gate.reason)];
  const due = deadline && ` Due at ${when(deadline, now)}, ${relative(deadline, now)}.`;
  return [gateLine(gate), note(`${progress(gate)}.`, due)];
}

/** @param {Model} model */
function incidentList(model) {
  return shortList(model.incidents, (incident) => [
    html(
      "div",
      { class: "line" },
      link(subjectOf(incident), incident.title),
      badge(incident.state),
    ),
    html("p", {}, incident.reason),
    incident.note && html("p", {}, `Note: ${incident.note}`),
    note(
      [
        `Since ${when(incident.openedAt, model.now)}`,
        incident.owner,
        incident.viewCount > 0 && `blocks ${count(incident.viewCount, "view")}`,
        incident.gates.length > 0 && `holds ${incident.gates.join(", ")}`,
      ]
        .filter(Boolean)
        .join(" · "),
    ),
  ]);
}

/** @param {Incident} incident */
function subjectOf({ kind, rootCause }) {
  if (kind === "lateGate" || kind === "unconfirmedGate") return { tab: "", gate: rootCause };
  if (kind === "unreadableLake")
    return { ...AFRESH, tab: "", gate: "", schema: "", lake: rootCause };
  return { id: rootCause };
}
