// One gate's period, and the list to choose it from.
/** @import { Model } from "./model.js" */
/** @import { Asked, Gate, GateDays, GateSource } from "./types.js" */
import { html } from "./dom.js";
import { businessDate, count, number, relative, when, words, ZONE } from "./format.js";
import { gatePlot } from "./gate-plot.js";
import { icon } from "./icons.js";
import { periodPlot } from "./period-plot.js";
import { gateClock, isPartOfDay, startOf } from "./periods.js";
import { hrefTo } from "./view.js";
import {
  assetLink,
  badge,
  blank,
  code,
  facts,
  link,
  moment,
  note,
  section,
  shortList,
  warningList,
} from "./widgets.js";

const LANDED = new Set(["updated", "reportedEmpty"]);
const EARLIER_GATE = /^gates\.(`?)(.+)\1$/;

/** @param {Gate[]} gates */
export function byUrgency(gates) {
  const urgency = (/** @type {Gate} */ { state, late, readyAt }) =>
    readyAt ? 1 : state === "closed" ? 0 : late ? 3 : 2;
  return [...gates].sort((a, b) => urgency(b) - urgency(a));
}

/**
 * @param {Gate} gate
 * @param {string} [prefix]
 */
export function gateLine(gate, prefix = "") {
  const name = link({ tab: "", id: "", gate: gate.name }, prefix + gate.name);
  return html("div", { class: "line" }, name, gateBadges(gate));
}

/** @param {Gate} gate */
export function progress({ sources }) {
  const landed = sources.filter(({ state }) => LANDED.has(state)).length;
  const notDue = sources.filter(({ state }) => state === "notDue").length;
  if (notDue > 0 && notDue === sources.length) return "No source is due";
  const rest = notDue > 0 ? `, ${number(notDue)} not due` : "";
  return `${landed} of ${count(sources.length - notDue, "source")} landed${rest}`;
}

/**
 * @param {Model} model
 * @param {string} name
 * @param {(gate: Gate) => Asked<GateDays> | undefined} daysOf
 */
export function gatesPage(model, name, daysOf) {
  const gates = model.gates ?? [];
  if (gates.length === 0) {
    return blank(
      "There are no gates",
      "A gate writes one marker file when the day's sources have all landed.",
      [
        "Add one under ",
        code("gates"),
        " in the config. ",
        code("freshet init"),
        " suggests one from your lake's past loads.",
      ],
    );
  }
  const chosen = gates.find((gate) => gate.name === name);
  const choices = gates.map((gate) =>
    html(
      "a",
      {
        class: "button",
        href: hrefTo({ gate: gate.name }),
        "aria-current": gate === chosen && "true",
      },
      gate.name,
      gateBadges(gate),
    ),
  );
  const asked = chosen && daysOf(chosen);
  return html(
    "div",
    { class: "gates" },
    (gates.length > 1 || !chosen) && html("nav", { "aria-label": "Gates" }, choices),
    chosen
      ? [today(model, chosen, asked?.value?.timeZone), pastDays(chosen, asked, model.now)]
      : note(`There is no gate “${name}”.`),
  );
}

/** @param {Gate} gate */
function gateBadges({ state, late, shadow }) {
  return html(
    "span",
    { class: "badges" },
    badge(state),
    late && badge("late"),
    shadow && badge("shadow"),
  );
}

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {string | undefined} timeZone the gate's, which comes with its history
 */
function today(model, gate, timeZone) {
  const { now } = model;
  const { deadline, readyAt } = gate;
  // What still holds the gate comes first.
  const sources = d3.sort(gate.sources, ({ state }) =>
    state === "notDue" ? 2 : LANDED.has(state) ? 1 : 0,
  );
  const isPart = isPartOfDay(gate);
  const hours = isPart && `, ${gateClock(timeZone).span(startOf(gate), gate.windowEnd)}`;
  return html(
    "article",
    { class: "card today" },
    html(
      "div",
      { class: "line" },
      html("h2", {}, `${gate.name} · ${businessDate(gate.date)}`, hours),
      gateBadges(gate),
    ),
    html("p", { class: "reason" }, gate.reason),
    warningList(gate.warnings),
    html(
      "div",
      { class: "columns" },
      section(
        progress(gate),
        shortList(sources, (source) => sourceRow(model, source), 8),
      ),
      section(
        // The heading is by the gate's clock, so these times name their own zone.
        isPart ? `This period, in ${ZONE}` : "Today",
        facts([
          ["Period", isPart && code(gate.period)],
          [
            "Deadline",
            deadline
              ? [moment(deadline, now), !readyAt && ` · ${relative(deadline, now)}`]
              : "none",
          ],
          ["Opened", readyAt && moment(readyAt, now)],
          [
            "Marker",
            gate.marker ? code(gate.marker) : gate.shadow ? "none: a shadow gate" : "not written",
          ],
          [
            "Refresh",
            gate.refresh && [
              words(gate.refresh.state),
              gate.refresh.reason && note(gate.refresh.reason),
            ],
          ],
          ["Window", [moment(gate.windowStart, now), " to ", moment(gate.windowEnd, now)]],
          ["Owner", gate.owner],
          [
            "To refresh",
            gate.viewsBehind.length > 0 &&
              shortList(gate.viewsBehind, (id) => assetLink(model, id), 3),
          ],
          [
            "Loaded since",
            gate.lateArrivals.length > 0 &&
              shortList(gate.lateArrivals, ({ id }) => sourceLink(model, id), 3),
          ],
          ...gate.history.map(
            ({ action, reason, time }) =>
              /** @type {[string, string]} */ ([when(time, now), `${words(action)}: ${reason}`]),
          ),
        ]),
      ),
    ),
  );
}

/**
 * @param {Model} model
 * @param {GateSource} source
 */
function sourceRow(model, { id, state, time, version, path, reason, optionalFrom }) {
  const landed = LANDED.has(state);
  const asset = model.byId.get(id);
  const details = [
    state === "reportedEmpty" && "Reported as empty.",
    time && `At ${when(time, model.now)}${version === undefined ? "" : `, version ${version}`}.`,
    state !== "waived" && reason,
    state === "notDue" && "It does not hold the gate.",
    optionalFrom && `Optional from ${when(optionalFrom, model.now)}.`,
    state === "awaited" && asset?.timeliness === "atRisk" && asset.timelinessReason,
  ].filter(Boolean);
  const arrival = earlierGate(model, id) ? "done" : "landed";
  return [
    html("div", { class: "line" }, sourceLink(model, id), badge(landed ? arrival : state)),
    path && note(code(path)),
    details.length > 0 && note(details.join(" ")),
  ];
}

/**
 * The gate that a source's id stands for. A lake can be called `gates` too, so an asset goes first.
 * @param {Model} model
 * @param {string} id
 */
function earlierGate(model, id) {
  const name = model.byId.has(id) ? undefined : EARLIER_GATE.exec(id)?.[2];
  return model.gates?.find((gate) => gate.name === name);
}

/**
 * @param {Model} model
 * @param {string} id
 */
function sourceLink(model, id) {
  const gate = earlierGate(model, id);
  if (!gate) return assetLink(model, id);
  return html(
    "a",
    { class: "asset", href: hrefTo({ id: "", gate: gate.name }) },
    html("span", { class: "kind view" }, icon("gate", { size: 14 })),
    html("span", {}, `Gate ${gate.name}`),
  );
}

/**
 * @param {Gate} gate
 * @param {Asked<GateDays> | undefined} asked
 * @param {string} now
 */
function pastDays(gate, asked, now) {
  const past = asked?.value;
  const isPart = isPartOfDay(gate);
  const unit = isPart ? "period" : "day";
  const plot = (/** @type {GateDays} */ { days, timeZone }) =>
    isPart
      ? periodPlot(days.filter(isPartOfDay), gateClock(timeZone))
      : gatePlot(gate.date, days, now);
  const rate = past?.daysCounted
    ? [
        html("strong", {}, `${Math.floor((100 * past.daysOnTime) / past.daysCounted)}% on time`),
        ` · ${past.daysOnTime} of ${count(past.daysCounted, unit)}`,
      ]
    : past && `No ${unit} is settled yet`;
  return html(
    "article",
    { class: "card past" },
    html(
      "div",
      { class: "line" },
      html("h2", {}, isPart ? "Last 2 days" : "Last 30 days"),
      html("span", { class: "rate" }, rate),
    ),
    past ? plot(past) : note(asked?.error ?? "Loading…"),
  );
}
