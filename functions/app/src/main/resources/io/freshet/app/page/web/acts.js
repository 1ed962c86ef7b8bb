// What a person can do from the page. A button carries its whole act, so that the act stays the one
// that was offered even if the gate moves to its next period while the dialog is open.
/** @import { Gate, Incident, Mute } from "./types.js" */
import { gateRoute } from "./api.js";
import { html } from "./dom.js";
import { number } from "./format.js";
import { hasLanded } from "./gate-labels.js";
import { periodName } from "./periods.js";

/**
 * @typedef {object} Act
 * @property {string} verb
 * @property {string} subject
 * @property {string} effect
 * @property {string} done
 * @property {string} route
 * @property {string} [method] POST if it is left out
 * @property {Record<string, string>} [body] the reason is added, and an act with no body has none
 * @property {string} [confirmation] what to agree to, where the act writes a marker
 * @property {boolean} [opens] whether it is done only once the marker is out
 * @property {boolean} [lasts] whether it needs an end
 * @property {boolean} [atOnce] whether it needs no dialog
 */

const MOST_NAMED = 5;
const MOVES = new Map([
  ["land", ["Land a load", "A load has landed in"]],
  ["rollBack", ["Roll it back", "The newest load is rolled back in"]],
  ["refresh", ["Refresh it", "Refreshed"]],
]);

/** @param {(Act | false | undefined)[]} acts */
export function actButtons(acts) {
  const buttons = acts.flatMap((act) =>
    act
      ? html(
          "button",
          {
            type: "button",
            "data-act": JSON.stringify(act),
            "aria-label": `${act.verb}: ${act.subject}`,
          },
          act.verb,
        )
      : [],
  );
  return buttons.length > 0 && html("div", { class: "acts" }, buttons);
}

/**
 * @param {Gate} gate in the period on screen
 * @param {boolean} isCurrent
 * @param {string} now
 * @returns {(Act | false)[]}
 */
export function gateActs(gate, isCurrent, now) {
  const { name, period, shadow, heldSince, markerAt } = gate;
  const isClosed = gate.state === "closed";
  const missing = isClosed
    ? gate.sources.filter((source) => !hasLanded(source)).map(({ id }) => id)
    : gate.missing;
  const day = periodName(gate, now);
  const act = (/** @type {string} */ verb, /** @type {string} */ subject) => ({
    verb,
    subject,
    route: `${gateRoute(name)}/${verb.toLowerCase()}`,
  });
  const confirm = (/** @type {string} */ text) => (shadow ? undefined : text);
  const others =
    missing.length > MOST_NAMED ? ` and ${number(missing.length - MOST_NAMED)} more` : "";
  const lacking =
    missing.length > 0
      ? ` It goes without ${missing.slice(0, MOST_NAMED).join(", ")}${others}.`
      : "";
  return [
    isCurrent &&
      !heldSince && {
        ...act("Hold", name),
        body: {},
        effect: `The gate stays shut, on later dates too, until someone releases it.${markerAt ? ` The marker for ${day} is already out, and stays.` : ""}`,
        done: `${name} is held.`,
      },
    isCurrent &&
      heldSince !== undefined && {
        ...act("Release", name),
        body: {},
        effect: "The hold ends. The gate opens at once if it is shut and its sources have landed.",
        confirmation: confirm("Yes, write the marker if the sources have landed."),
        done: `${name} is released.`,
      },
    !markerAt && {
      ...act("Force", `${name}, ${day}`),
      body: { period },
      effect: `The gate opens now, ${isClosed ? "although it is closed for that date" : "held or not"}.${lacking} ${shadow ? "A shadow gate writes no marker." : "Its marker starts whatever waits for it, and cannot be taken back."}`,
      confirmation: confirm(`Yes, write the marker for ${day} now.`),
      opens: true,
      done: `${name} is forced for ${day}.`,
    },
    markerAt !== undefined &&
      !shadow && {
        ...act("Resignal", `${name}, ${day}`),
        body: { period },
        effect:
          "Freshet writes another marker beside the first. That starts whatever waits for it again.",
        confirmation: `Yes, write another marker for ${day} now.`,
        done: `${name} is signalled again for ${day}.`,
      },
    isCurrent && !gate.mutedUntil && muteAct(gatePattern(name), name),
  ];
}

/**
 * @param {Incident} incident
 * @returns {(Act | false)[]}
 */
export function incidentActs(incident) {
  const { id, state, title, rootCause } = incident;
  // A bare name would mute both a gate and a lake that are called the same.
  const pattern = isOfGate(incident)
    ? gatePattern(rootCause)
    : isOfLake(incident)
      ? `${rootCause}.*`
      : rootCause;
  return [
    state === "open" && {
      verb: "Acknowledge",
      subject: title,
      route: `incidents/${encodeURIComponent(id)}/acknowledge`,
      body: {},
      effect:
        "Others see that you have it, and your reason. It stays listed until its cause is gone.",
      done: "The incident is acknowledged.",
    },
    !incident.mutedUntil && muteAct(pattern, rootCause),
  ];
}

/** @param {Incident} incident */
export function isOfGate({ kind }) {
  return kind === "lateGate" || kind === "unconfirmedGate";
}

/** @param {Incident} incident */
export function isOfLake({ kind }) {
  return kind === "unreadableLake" || kind === "unreadablePlatform";
}

/**
 * @param {string} pattern
 * @param {string} subject
 * @returns {Act}
 */
export function muteAct(pattern, subject) {
  return {
    verb: "Mute",
    subject,
    route: "mutes",
    body: { pattern },
    lasts: true,
    effect: `No alert is sent about ${subject}${pattern.endsWith(".*") ? " or its assets" : ""} until the mute ends. Gates still open, and refreshes still start.`,
    done: `${subject} is muted.`,
  };
}

/**
 * @param {Mute} mute
 * @returns {Act}
 */
export function unmuteAct({ id, pattern }) {
  return {
    verb: "Unmute",
    subject: pattern,
    method: "DELETE",
    route: `mutes/${encodeURIComponent(id)}`,
    effect: "The mute ends now, and the problems that are still open are sent.",
    done: `The mute of ${pattern} has ended.`,
  };
}

/**
 * @param {{id: string, moves: string[]}} asset one of the demo's
 * @returns {Act[]}
 */
export function demoActs({ id, moves }) {
  return moves.map((move) => {
    const [verb, done] = MOVES.get(move) ?? [move, "Done:"];
    const effect = "This writes a commit to the demo's lake.";
    return {
      verb,
      subject: id,
      route: "demo",
      body: { move, id },
      atOnce: true,
      effect,
      done: `${done} ${id}.`,
    };
  });
}

/** @param {string} name */
function gatePattern(name) {
  return name.includes(".") ? `gates.\`${name}\`` : `gates.${name}`;
}
