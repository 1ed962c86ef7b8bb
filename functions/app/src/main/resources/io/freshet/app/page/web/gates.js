// The Gates tab: the list to choose from, one period of the chosen gate, and its history.
/** @import { Model } from "./model.js" */
/** @import { Archive, Asked, Gate, GateDays } from "./types.js" */
/** @import { View } from "./view.js" */
import { html } from "./dom.js";
import { count, number } from "./format.js";
import { periodCard } from "./gate-card.js";
import { byUrgency, gateBadges } from "./gate-labels.js";
import { gatePlot } from "./gate-plot.js";
import { icon } from "./icons.js";
import { periodPlot } from "./period-plot.js";
import { addDays, gateClock, isPartOfDay, periodName, startOf } from "./periods.js";
import { storyCard } from "./story.js";
import { go, hrefTo, toGate } from "./view.js";
import { blank, code, link, note } from "./widgets.js";

const FIRST_LISTED = 8;

/**
 * @param {Model} model
 * @param {View} view
 * @param {Archive} archive
 */
export function gatesPage(model, view, archive) {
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
  const chosen = gates.find((gate) => gate.name === view.gate);
  return html(
    "div",
    { class: "stack gates" },
    (gates.length > 1 || !chosen) && gateList(gates, chosen),
    chosen
      ? [
          ...period(model, chosen, view.period, archive),
          history(chosen, archive.daysOf(chosen.name), view.period, model.now),
        ]
      : note(`There is no gate “${view.gate}”.`),
  );
}

/**
 * A few gates keep their order. Of many, the chosen and the most pressing come first.
 * @param {Gate[]} gates
 * @param {Gate | undefined} chosen
 */
function gateList(gates, chosen) {
  const choice = (/** @type {Gate} */ gate) =>
    html(
      "a",
      {
        class: "button",
        href: hrefTo(toGate(gate.name)),
        "aria-current": gate === chosen && "true",
      },
      html("span", { class: "gate-name" }, gate.name),
      gateBadges(gate),
    );
  const ranked = gates.length > FIRST_LISTED ? byUrgency(gates) : gates;
  const first = new Set([...ranked.slice(0, FIRST_LISTED), ...(chosen ? [chosen] : [])]);
  const rest = gates.filter((gate) => !first.has(gate));
  return html(
    "nav",
    { "aria-label": "Gates" },
    html("div", { class: "choices" }, [...first].map(choice)),
    rest.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, `${number(rest.length)} more`),
        html("div", { class: "choices" }, rest.map(choice)),
      ),
  );
}

/**
 * @param {Model} model
 * @param {Gate} current the gate in its current period
 * @param {string} wanted a period or a date, or empty for the current one
 * @param {Archive} archive
 */
function period(model, current, wanted, archive) {
  const { name } = current;
  if (!wanted) return [picker(current, current, ""), periodCard(model, current, true)];
  const story = archive.storyOf(name, wanted);
  const asked = wanted === current.period ? { value: current } : archive.periodOf(name, wanted);
  const gate = asked.value?.period === current.period ? current : asked.value;
  // A period that is not on record also reads as missed, and only its story says which it is.
  if (!gate || (gate !== current && !gate.markerAt && !story.value)) {
    return [
      picker(current, gate, wanted),
      html("article", { class: "card" }, note(asked.error ?? story.error ?? "Loading…")),
    ];
  }
  const isOnRecord = gate === current || gate.markerAt !== undefined || !story.value?.replayed;
  return [
    picker(current, gate, wanted),
    isOnRecord && periodCard(model, gate, gate === current),
    storyCard(
      model,
      gate,
      story,
      isOnRecord ? "Usual and actual" : `${name} · ${periodName(gate, model.now)}`,
    ),
  ];
}

/**
 * @param {Gate} current
 * @param {Gate | undefined} shown
 * @param {string} wanted
 */
function picker(current, shown, wanted) {
  const unit = isPartOfDay(current) ? "period" : "day";
  // It stays the same element while it leads nowhere, so that it keeps the keyboard's focus.
  const step = (/** @type {"previous" | "next"} */ way, /** @type {string | undefined} */ to) =>
    html(
      "a",
      {
        class: "button",
        role: "link",
        tabindex: 0,
        href: to && hrefTo({ period: to }),
        "aria-disabled": !to && "true",
        "aria-label": `The ${way} ${unit}`,
      },
      icon(way),
    );
  const [before, after] = shown ? neighbours(shown) : [];
  return html(
    "div",
    { class: "picker" },
    step("previous", before),
    html("input", {
      type: "date",
      "aria-label": "Business date",

      value: shown?.date ?? wanted.slice(0, 10),
      min: "2000-01-01",
      max: current.date,
    }),
    step("next", shown && shown.period < current.period ? after : undefined),
    !wanted
      ? link({ period: current.period }, "Compare with the usual times")
      : shown !== current && link({ period: "" }, `Back to the current ${unit}`),
  );
}

/**
 * Goes to a date as soon as it is picked. One that is typed is a valid date after most keys, so it
 * counts only on Enter or on leaving the field.
 * @param {HTMLElement} parent
 */
export function followDateField(parent) {
  let isTyping = false;
  const commit = (/** @type {Event} */ { target: field }) => {
    if (
      field instanceof HTMLInputElement &&
      field.value !== field.defaultValue &&
      field.checkValidity()
    )
      go({ period: field.value });
  };
  parent.addEventListener("pointerdown", () => (isTyping = false));
  parent.addEventListener("keydown", (event) =>
    event.key === "Enter" ? commit(event) : (isTyping = true),
  );
  parent.addEventListener("change", (event) => isTyping || commit(event));
  parent.addEventListener("focusout", commit);
}

/**
 * The periods before and after one. Where a gate's periods differ in length, the API refuses an id
 * that is not a start, and names the right one.
 * @param {Gate} gate
 */
function neighbours(gate) {
  if (!isPartOfDay(gate)) {
    return [-1, 1].map((days) => addDays(gate.date, days));
  }
  const [start, end] = [startOf(gate), Date.parse(gate.windowEnd)];
  return [2 * start - end, end].map((time) =>
    new Date(time).toISOString().replace(/:(\d\d):.*/, "$1Z"),
  );
}

/**
 * @param {Gate} gate
 * @param {Asked<GateDays>} asked
 * @param {string} chosen the period on screen
 * @param {string} now
 */
function history(gate, { value: past, error }, chosen, now) {
  const isPart = isPartOfDay(gate);
  const plot = (/** @type {GateDays} */ { days, timeZone }) =>
    isPart
      ? periodPlot(days.filter(isPartOfDay), gateClock(timeZone))
      : gatePlot(gate, days, chosen, now);
  return html(
    "article",
    { class: "card past" },
    html(
      "div",
      { class: "line" },
      html("h2", {}, isPart ? "Last 2 days" : "Last 30 days"),
      html("span", { class: "rate" }, past && rate(past, isPart ? "period" : "day")),
    ),
    past ? plot(past) : note(error ?? "Loading…"),
  );
}

/**
 * @param {GateDays} past
 * @param {string} unit
 */
function rate({ days, daysCounted, daysOnTime }, unit) {
  if (daysCounted > 0) {
    return [
      html("strong", {}, `${Math.floor((100 * daysOnTime) / daysCounted)}% on time`),
      ` · ${daysOnTime} of ${count(daysCounted, unit)}`,
    ];
  }
  const hasNoDeadline =
    days.some(({ state }) => state !== "closed") && !days.some(({ deadline }) => deadline);
  return hasNoDeadline ? "No deadline, so no rate" : `No ${unit} counts yet`;
}
