// How a gate is named, ranked and summed up, wherever it appears.
/** @import { Gate, GateSource } from "./types.js" */
import { html } from "./dom.js";
import { count, number } from "./format.js";
import { toGate } from "./view.js";
import { badge, link } from "./widgets.js";

/** @param {GateSource} source */
export function hasLanded({ state }) {
  return state === "updated" || state === "reportedEmpty";
}

/**
 * Whether it should be open and is not. A shadow gate is on trial, and raises no alarm.
 * @param {Gate} gate
 */
export function isOverdue({ late, markerAt, shadow }) {
  return late && !markerAt && !shadow;
}

/** @param {Gate[]} gates */
export function byUrgency(gates) {
  const urgency = (/** @type {Gate} */ gate) =>
    isOverdue(gate) ? 4 : gate.heldSince ? 3 : gate.markerAt ? 1 : gate.state === "closed" ? 0 : 2;
  return [...gates].sort((a, b) => urgency(b) - urgency(a));
}

/**
 * @param {Gate} gate
 * @param {string} [prefix]
 */
export function gateLine(gate, prefix = "") {
  return html(
    "div",
    { class: "line" },
    link(toGate(gate.name), prefix + gate.name),
    gateBadges(gate),
  );
}

/** @param {Gate} gate */
export function gateBadges({ state, late, shadow, forced, heldSince, mutedUntil, markerLate }) {
  return html(
    "span",
    { class: "badges" },
    badge(state),
    (late || markerLate) && badge("late"),
    heldSince && state !== "held" && badge("held"),
    forced && badge("forced"),
    mutedUntil && badge("muted"),
    shadow && badge("shadow"),
  );
}

/** @param {Gate} gate */
export function progress({ sources, require }) {
  const landed = sources.filter(hasLanded).length;
  const notDue = sources.filter(({ state }) => state === "notDue").length;
  if (notDue > 0 && notDue === sources.length) return "No source is due";
  const rest = notDue > 0 ? `, ${number(notDue)} not due` : "";
  const any = require === "any" && sources.length > 1 ? "; any one will do" : "";
  return `${landed} of ${count(sources.length - notDue, "source")} landed${rest}${any}`;
}
