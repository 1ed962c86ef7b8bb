// What stands beside the page while no asset is chosen: will the gates open, and what is wrong?
/** @import { Model } from "./model.js" */
/** @import { Gate, RootCause } from "./types.js" */
/** @import { View } from "./view.js" */
import { actButtons, demoActs } from "./acts.js";
import { html } from "./dom.js";
import { count, isOrAre, number, relative, when } from "./format.js";
import { byUrgency, gateLine, progress } from "./gate-labels.js";
import { incidentList } from "./incidents.js";
import { calmHeadline, troublesOf, warningsOf } from "./troubles.js";
import { tabOf } from "./view.js";
import { assetLink, code, link, note, section, shortList, warningList } from "./widgets.js";

/**
 * @param {Model} model
 * @param {View} view
 */
export function briefing(model, view) {
  const { rootCauses, rootCauseCount, demo } = model.snapshot;
  const gates = byUrgency(model.gates ?? []);
  const [worst, ...others] = troublesOf(model, view);
  return [
    html("h2", {}, worst?.sentence ?? calmHeadline(model)),
    others.length > 0 &&
      html(
        "ul",
        { class: "rows" },
        others.map(({ change, sentence }) => html("li", {}, link(change, sentence))),
      ),
    warningList(warningsOf(model)),
    gates.length > 0 &&
      section(
        "Gates",
        shortList(gates, (gate) => gateRow(gate, model.now), 3),
      ),
    rootCauses.length > 0 &&
      section(
        "Root causes",
        shortList(rootCauses, (cause) => causeRow(model, cause)),
        rootCauseCount > rootCauses.length &&
          note(`These are the first ${rootCauses.length} of ${number(rootCauseCount)}.`),
      ),
    demo &&
      section(
        "Try it",
        note("Change the demo's lake, and watch the views and the gate follow."),
        shortList(demo, (asset) =>
          html(
            "div",
            { class: "line" },
            link({ id: asset.id }, model.byId.get(asset.id)?.name ?? asset.id),
            actButtons(demoActs(asset)),
          ),
        ),
      ),
    model.incidents.length > 0 &&
      tabOf(view) !== "incidents" &&
      section("Open incidents", incidentList(model, model.incidents)),
    lacksLineage(model) &&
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
    model.incidents.length > 0 ? incidentList(model, model.incidents) : note("There are none."),
    warningList(warningsOf(model)),
  ];
}

/** @param {Model} model */
function lacksLineage({ assets, edges, isSelection, snapshot }) {
  return assets.length > 0 && edges.length === 0 && !isSelection && !snapshot.partial;
}

/**
 * @param {Model} model
 * @param {RootCause} cause
 */
function causeRow(model, { id, reason, viewCount }) {
  const behind = viewCount > 0 && ` ${count(viewCount, "view")} ${isOrAre(viewCount)} behind it.`;
  return [assetLink(model, id), note(reason, behind)];
}

/**
 * @param {Gate} gate
 * @param {string} now
 */
function gateRow(gate, now) {
  const { state, deadline, markerAt, timeZone } = gate;
  if (markerAt && state === "confirmed")
    return [gateLine(gate), note(`Opened at ${when(markerAt, now, timeZone)}.`)];
  if (state !== "waiting" || gate.missing.length === 0) return [gateLine(gate), note(gate.reason)];
  const due = deadline && ` Due at ${when(deadline, now, timeZone)}, ${relative(deadline, now)}.`;
  return [gateLine(gate), note(`${progress(gate)}.`, due)];
}
