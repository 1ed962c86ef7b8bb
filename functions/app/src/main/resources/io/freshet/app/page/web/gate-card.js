// One period of a gate: its sources, markers and acts. Its times are by the gate's clock.
/** @import { Model } from "./model.js" */
/** @import { Gate, GateSource } from "./types.js" */
import { actButtons, gateActs } from "./acts.js";
import { html } from "./dom.js";
import { relative, when, words } from "./format.js";
import { gateBadges, gateLine, hasLanded, progress } from "./gate-labels.js";
import { icon } from "./icons.js";
import { isPartOfDay, periodName } from "./periods.js";
import { hrefTo, toGate } from "./view.js";
import {
  assetLink,
  badge,
  code,
  facts,
  moment,
  note,
  section,
  shortList,
  warningList,
} from "./widgets.js";

const EARLIER_GATE = /^gates\.(`?)(.+)\1$/;
const MINUTE = 60_000;

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {boolean} isCurrent
 */
export function periodCard(model, gate, isCurrent) {
  const { now } = model;
  const { heldSince, timeZone } = gate;
  // What still holds the gate comes first.
  const sources = d3.sort(gate.sources, (source) =>
    source.state === "notDue" ? 2 : Number(hasLanded(source)),
  );
  const later = (model.gates ?? []).filter((other) =>
    other.sources.some(({ id }) => earlierGate(model, id)?.name === gate.name),
  );
  const entry = (/** @type {string} */ what, /** @type {string} */ time) =>
    html("div", { class: "line" }, html("span", {}, what), moment(time, now, timeZone));
  return html(
    "article",
    { class: "card today" },
    html(
      "div",
      { class: "line" },
      html("h2", {}, `${gate.name} · ${periodName(gate, now)}`),
      gateBadges(gate),
    ),
    html("p", { class: "reason" }, gate.reason),
    heldSince &&
      gate.state !== "held" &&
      html(
        "p",
        { class: "warning" },
        `Held since ${when(heldSince, now, timeZone)}. It will not open again until it is released.`,
      ),
    actButtons(gateActs(gate, isCurrent, now)),
    warningList(gate.warnings),
    html(
      "div",
      { class: "columns" },
      section(
        progress(gate),
        shortList(sources, (source) => sourceRow(model, gate, source, isCurrent), 8),
      ),
      section(isPartOfDay(gate) ? "The period" : "The day", details(model, gate, isCurrent)),
      gate.signals.length > 1 &&
        section(
          "Markers",
          shortList(gate.signals, ({ attempt, marker, writtenAt, reason }) => [
            entry(`Attempt ${attempt}`, writtenAt),
            note(code(marker)),
            reason && note(reason),
          ]),
        ),
      gate.history.length > 0 &&
        section(
          "Acts",
          shortList(gate.history, ({ action, reason, time }) =>
            entry(`${words(action)}: ${reason}`, time),
          ),
        ),
      isCurrent &&
        later.length > 0 &&
        section(
          "Gates that wait for it",
          shortList(later, (other) => gateLine(other)),
        ),
    ),
  );
}

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {boolean} isCurrent
 */
function details(model, gate, isCurrent) {
  const { deadline, readyAt, markerAt, refresh, viewsBehind, lateArrivals } = gate;
  const at = (/** @type {string | undefined} */ time) =>
    time ? moment(time, model.now, gate.timeZone) : undefined;
  const waited = readyAt && markerAt && Date.parse(markerAt) - Date.parse(readyAt) >= MINUTE;
  return facts([
    ["Period", isPartOfDay(gate) && code(gate.period)],
    [
      "Deadline",
      deadline
        ? [at(deadline), isCurrent && !markerAt && ` · ${relative(deadline, model.now)}`]
        : "none",
    ],
    ["Ready", waited && at(readyAt)],
    [gate.shadow ? "Opened" : "Marker written", at(markerAt)],
    [
      "Marker",
      gate.marker ? code(gate.marker) : gate.shadow ? "none: a shadow gate" : "not written",
    ],
    ["Refresh", refresh && [words(refresh.state), refresh.reason && note(refresh.reason)]],
    ["Confirmed", at(gate.confirmedAt)],
    [
      "Window",
      [at(gate.windowStart), " to ", moment(gate.windowEnd, gate.windowStart, gate.timeZone)],
    ],
    ["Owner", gate.owner],
    ["Muted until", at(gate.mutedUntil)],
    [
      "To refresh",
      viewsBehind.length > 0 && shortList(viewsBehind, (id) => assetLink(model, id), 3),
    ],
    [
      "Loaded since",
      lateArrivals.length > 0 && shortList(lateArrivals, ({ id }) => sourceLink(model, id), 3),
    ],
  ]);
}

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {GateSource} source
 * @param {boolean} isCurrent
 */
function sourceRow(model, gate, source, isCurrent) {
  const { id, state, time, version, path, reason, optionalFrom } = source;
  const at = (/** @type {string} */ instant) => when(instant, model.now, gate.timeZone);
  const asset = model.byId.get(id);
  const details = [
    state === "reportedEmpty" && "Reported as empty.",
    time && `At ${at(time)}${version === undefined ? "" : `, version ${version}`}.`,
    state !== "waived" && reason,
    state === "notDue" && "It does not hold the gate.",
    optionalFrom && `Optional from ${at(optionalFrom)}.`,
    isCurrent && state === "awaited" && asset?.timeliness === "atRisk" && asset.timelinessReason,
  ].filter(Boolean);
  const arrival = earlierGate(model, id) ? "done" : "landed";
  return [
    html(
      "div",
      { class: "line" },
      sourceLink(model, id, isCurrent ? undefined : gate),
      hasLanded(source) ? badge(arrival) : absence(gate, state),
    ),
    path && note(code(path)),
    details.length > 0 && note(details.join(" ")),
  ];
}

/**
 * Only a gate that can still open awaits anything.
 * @param {Gate} gate
 * @param {string} state the source's
 */
function absence(gate, state) {
  if (state !== "awaited") return badge(state);
  if (gate.state === "missed") return badge("notLanded", "did not land");
  return badge(
    gate.markerAt || (gate.require === "any" && gate.missing.length === 0) ? "notNeeded" : state,
  );
}

/**
 * The gate that a source's id stands for. A lake can be called `gates` too, so an asset goes first.
 * @param {Model} model
 * @param {string} id
 */
function earlierGate(model, id) {
  const name = model.byId.has(id) ? undefined : EARLIER_GATE.exec(id)?.[2];
  return name ? model.gates?.find((gate) => gate.name === name) : undefined;
}

/**
 * @param {Model} model
 * @param {string} id
 * @param {Gate} [later] a link to an earlier gate keeps to this one's period
 */
export function sourceLink(model, id, later) {
  const gate = earlierGate(model, id);
  if (!gate) return assetLink(model, id);
  return html(
    "a",
    {
      class: "asset",
      href: hrefTo(toGate(gate.name, isPartOfDay(gate) ? later?.period : later?.date)),
    },
    html("span", { class: "kind view" }, icon("gate", { size: 14 })),
    html("span", {}, `Gate ${gate.name}`),
  );
}
