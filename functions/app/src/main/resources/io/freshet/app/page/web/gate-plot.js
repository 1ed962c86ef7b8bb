// When a gate's marker was written on each day. The axis is the distance from that day's deadline,
// which holds through daylight saving and in any viewer's zone. The days stretch with the window and
// the text does not.
/** @import { Child } from "./dom.js" */
/** @import { Gate, GateDay } from "./types.js" */
import { html, svg } from "./dom.js";
import { businessDate, duration, when } from "./format.js";
import { icon } from "./icons.js";
import { addDays } from "./periods.js";
import { hrefTo } from "./view.js";
import { chartKey, link, shortList } from "./widgets.js";

const DAYS = 30;
const MINUTE = 60_000;
const ROWS = { missed: 12, top: 36, bottom: 186, acts: 200, dates: 236 };
const TICK_MINUTES = [15, 30, 60, 120, 180, 360, 720, 1440];

/** Each outcome has a shape of its own, so that colour is not the only sign. */
const MARKS = {
  "on time": () => svg("circle", { class: "mark good", r: 5 }),
  opened: () => svg("rect", { class: "mark view", x: -4.5, y: -4.5, width: 9, height: 9 }),
  late: () => svg("path", { class: "mark late", d: "M0,-7l6.5,12h-13z" }),
  missed: () => svg("path", { class: "cross late", d: "M-4,-4l8,8m0,-8l-8,8" }),
  "not open yet": () => svg("circle", { class: "mark hollow view", r: 4.5 }),
  overdue: () => svg("circle", { class: "mark hollow late", r: 4.5 }),
  closed: () => svg("rect", { class: "closed", x: -6, y: -8, width: 12, height: 16 }),
  forced: () => svg("g", { class: "act stale" }, icon("force", { x: -6, y: -6, size: 12 })),
  held: () => svg("g", { class: "act stale" }, icon("held", { x: -6, y: -6, size: 12 })),
};

/** @typedef {keyof typeof MARKS} Mark */

/**
 * @param {Gate} gate in its current period
 * @param {GateDay[]} days oldest first
 * @param {string} chosen the date on screen
 * @param {string} now
 */
export function gatePlot(gate, days, chosen, now) {
  const dates = d3.range(1 - DAYS, 1).map((offset) => addDays(gate.date, offset));
  const x = (/** @type {number} */ column) => `${(100 * column) / DAYS}%`;
  const { y, lines } = axis(
    days.flatMap((day) => offsetOf(day) ?? []),
    days.some((day) => day.deadline),
  );
  const column = (/** @type {GateDay} */ day) => {
    const at = dates.indexOf(day.date);
    const tone = day.state === "closed" ? "closed" : day.date === chosen ? "chosen" : "day";
    // The list below has the same links, for a keyboard or a thumb.
    return svg(
      "a",
      { href: hrefTo({ period: day.period }), tabindex: -1, "data-date": day.date },
      svg("title", {}, `${businessDate(day.date)}: ${outcome(day, now, gate.timeZone)}`),
      svg("rect", { class: tone, x: x(at), width: x(1), height: ROWS.acts + 22 }),
      svg("svg", { x: x(at + 0.5), overflow: "visible" }, shapes(day, y)),
    );
  };
  const plot = svg(
    "svg",
    { class: "chart", height: ROWS.dates + 4, "aria-hidden": "true" },
    days.some((day) => day.state === "missed") &&
      svg("text", { x: -8, y: ROWS.missed + 4, "text-anchor": "end" }, "missed"),
    lines,
    dates.flatMap((date, i) =>
      (DAYS - 1 - i) % 7 === 0
        ? svg("text", { x: x(i + 0.5), y: ROWS.dates, "text-anchor": "middle" }, businessDate(date))
        : [],
    ),
    days.filter((day) => dates.includes(day.date)).map(column),
  );
  const seen = new Set(days.flatMap((day) => [markOf(day), ...actsOn(day)]));
  const row = (/** @type {GateDay} */ day) =>
    html(
      "div",
      { class: "line" },
      link({ period: day.period }, businessDate(day.date)),
      html("span", {}, outcome(day, now, gate.timeZone)),
    );
  return [
    html("div", { class: "plot" }, plot),
    chartKey(
      /** @type {Mark[]} */ (Object.keys(MARKS))
        .filter((mark) => seen.has(mark))
        .map((mark) => [MARKS[mark](), mark]),
    ),
    html(
      "details",
      {},
      html("summary", {}, "As a list"),
      shortList([...days].reverse(), row, DAYS),
    ),
  ];
}

/**
 * @param {number[]} offsets
 * @param {boolean} hasDeadline
 */
function axis(offsets, hasDeadline) {
  const low = Math.min(hasDeadline ? -60 * MINUTE : 0, ...offsets);
  const high = Math.max(30 * MINUTE, ...offsets);
  const step =
    MINUTE *
    (TICK_MINUTES.find((minutes) => (high - low) / (minutes * MINUTE) <= 6) ??
      1440 * Math.ceil((high - low) / (6 * 1440 * MINUTE)));
  const ticks = d3.range(Math.floor(low / step), Math.ceil(high / step) + 1).map((i) => i * step);
  const y = d3.scaleLinear([ticks[0], ticks[ticks.length - 1]], [ROWS.bottom, ROWS.top]);
  const text = (/** @type {number} */ tick) => {
    if (tick === 0) return hasDeadline ? "deadline" : "day starts";
    return `${duration(tick)} ${hasDeadline ? (tick < 0 ? "early" : "late") : "in"}`;
  };
  const lines = ticks.map((tick) =>
    svg(
      "g",
      { class: tick === 0 && hasDeadline && "deadline", transform: `translate(0,${y(tick)})` },
      svg("line", { x2: "100%" }),
      svg("text", { x: -8, y: 4, "text-anchor": "end" }, text(tick)),
    ),
  );
  return { y, lines };
}

/** @param {GateDay} day */
function offsetOf({ markerAt, deadline, windowStart }) {
  return markerAt ? Date.parse(markerAt) - Date.parse(deadline ?? windowStart) : undefined;
}

/**
 * @param {GateDay} day
 * @returns {Mark}
 */
function markOf({ state, late, markerAt, counted }) {
  if (state === "missed" || state === "closed") return state;
  if (!markerAt) return late ? "overdue" : "not open yet";
  return late ? "late" : counted ? "on time" : "opened";
}

/** @param {GateDay} day */
export function actsOn(day) {
  return /** @type {const} */ (["forced", "held"]).filter((act) => day[act]);
}

/**
 * @param {GateDay} day
 * @param {d3.ScaleLinear<number, number>} y
 */
function shapes(day, y) {
  const mark = markOf(day);
  const offset = offsetOf(day);
  const at = (/** @type {number} */ height, /** @type {Child} */ shape) =>
    svg("g", { transform: `translate(0,${height})` }, shape);
  const tone = day.late ? "late" : day.counted ? "good" : "view";
  return [
    offset !== undefined && svg("line", { class: `stem ${tone}`, y1: y(0), y2: y(offset) }),
    mark !== "closed" && at(mark === "missed" ? ROWS.missed : y(offset ?? 0), MARKS[mark]()),
    ...actsOn(day).map((act, i) => at(ROWS.acts + 14 * i, MARKS[act]())),
  ];
}

/**
 * @param {GateDay} day
 * @param {string} now
 * @param {string} zone
 */
function outcome(day, now, zone) {
  const { markerAt, state, late, deadline, counted } = day;
  const offset = offsetOf(day) ?? 0;
  const margin = counted ? `${duration(offset)} ${offset > 0 ? "late" : "early"}` : "not counted";
  const parts = markerAt
    ? [`opened at ${when(markerAt, now, zone)}`, deadline && margin]
    : [state, late && state !== "missed" && "late"];
  return [...new Set([...parts, ...actsOn(day)])].filter(Boolean).join(", ");
}
