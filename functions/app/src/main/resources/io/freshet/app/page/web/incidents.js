// Incidents, open and resolved, and the mutes that keep some of them quiet.
/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { Asked, Incident, IncidentLog, Mute } from "./types.js" */
import { actButtons, incidentActs, isOfGate, isOfLake, unmuteAct } from "./acts.js";
import { html } from "./dom.js";
import { count, duration, when } from "./format.js";
import { toGate, toTab, UNFILTERED } from "./view.js";
import { badge, link, note, shortList } from "./widgets.js";

const FIRST_ON_PAGE = 20;

/**
 * @param {Model} model
 * @param {Asked<IncidentLog>} asked
 */
export function incidentsPage(model, { value: log, error }) {
  const card = (/** @type {string} */ title, /** @type {Child[]} */ ...content) =>
    html("section", { class: "card", "aria-label": title }, html("h2", {}, title), ...content);
  const list = (/** @type {Incident[]} */ incidents) =>
    incidents.length > 0 ? incidentList(model, incidents, FIRST_ON_PAGE) : note("There are none.");
  return html(
    "div",
    { class: "stack" },
    card("Open", list(model.incidents)),
    log &&
      log.mutes.length > 0 &&
      card(
        "Mutes",
        shortList(log.mutes, (mute) => muteRow(mute, model.now)),
      ),
    card(
      "Resolved",
      log ? list(log.resolved) : note(error ?? "Loading…"),
      log?.hasOlder && note("GET /incidents has the older ones."),
    ),
  );
}

/**
 * @param {Model} model
 * @param {Incident[]} incidents
 * @param {number} [first]
 */
export function incidentList(model, incidents, first) {
  return html(
    "div",
    { class: "incidents" },
    shortList(incidents, (each) => incidentRow(each, model.now), first),
  );
}

/**
 * @param {Incident} incident
 * @param {string} now
 */
function incidentRow(incident, now) {
  const { openedAt, resolvedAt, mutedUntil, viewCount, gates } = incident;
  const details = resolvedAt
    ? [
        `${when(openedAt, now)} to ${when(resolvedAt, openedAt)}`,
        duration(Date.parse(resolvedAt) - Date.parse(openedAt)),
        incident.owner,
      ]
    : [
        `Since ${when(openedAt, now)}`,
        incident.owner,
        viewCount > 0 && `affects ${count(viewCount, "view")}`,
        gates.length > 0 && `${gates.length === 1 ? "gate" : "gates"} ${gates.join(", ")}`,
        mutedUntil && `muted until ${when(mutedUntil, now)}`,
      ];
  return [
    html(
      "div",
      { class: "line" },
      link(subjectOf(incident), incident.title),
      html("span", { class: "badges" }, badge(incident.state), mutedUntil && badge("muted")),
    ),
    html("p", {}, incident.reason),
    incident.note && html("p", {}, `Note: ${incident.note}`),
    note(details.filter(Boolean).join(" · ")),
    !resolvedAt && actButtons(incidentActs(incident)),
  ];
}

/**
 * @param {Mute} mute
 * @param {string} now
 */
function muteRow(mute, now) {
  return [
    html("div", { class: "line" }, html("strong", {}, mute.pattern), actButtons([unmuteAct(mute)])),
    note(`Until ${when(mute.until, now)}: ${mute.reason}`),
  ];
}

/** @param {Incident} incident */
function subjectOf(incident) {
  const { rootCause } = incident;
  if (isOfGate(incident)) return toGate(rootCause);
  if (isOfLake(incident)) return { ...UNFILTERED, ...toTab("lineage"), lake: rootCause };
  return { id: rootCause };
}
