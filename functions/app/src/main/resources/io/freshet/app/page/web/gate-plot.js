// When a gate opened on each day. The axis is the distance from that day's deadline, which holds
// through daylight saving and in any viewer's zone.
/** @import { GateDay } from "./types.js" */
import { html, svg } from "./dom.js";
import { businessDate, duration, when } from "./format.js";
import { shortList } from "./widgets.js";

const DAYS = 30;
const MINUTE = 60_000;
const BOX = { width: 960, height: 250, left: 104, top: 44, bottom: 222 };
const MISSED_Y = 16;
const TICK_MINUTES = [15, 30, 60, 120, 180, 360, 720, 1440];

/**
 * @param {string} today the gate's business date
 * @param {GateDay[]} days oldest first
 * @param {string} now
 */
export function gatePlot(today, days, now) {
  const dates = d3
    .range(1 - DAYS, 1)
    .map((offset) => d3.utcDay.offset(new Date(today), offset).toISOString().slice(0, 10));
  const x = d3.scaleBand(dates, [BOX.left, BOX.width - 8]);
  const middle = (/** @type {string} */ date) => (x(date) ?? 0) + x.bandwidth() / 2;
  const hasDeadline = days.some((day) => day.deadline);
  const { y, ticks } = axis(
    days.flatMap((day) => offsetOf(day) ?? []),
    hasDeadline,
  );
  const tickText = (/** @type {number} */ tick) => {
    if (tick === 0) return hasDeadline ? "deadline" : "day starts";
    return `${duration(tick)} ${hasDeadline ? (tick < 0 ? "early" : "late") : "in"}`;
  };
  const label = { x: BOX.left - 10, "text-anchor": "end" };
  const plot = svg(
    "svg",
    {
      class: "chart plot",
      viewBox: `0 0 ${BOX.width} ${BOX.height}`,
      role: "img",
      "aria-label": "When the gate opened. The same days are listed below.",
    },
    days.some((day) => day.state === "missed") &&
      svg("text", { ...label, y: MISSED_Y + 4 }, "missed"),
    ticks.map((tick) =>
      svg(
        "g",
        { class: tick === 0 && hasDeadline && "deadline", transform: `translate(0,${y(tick)})` },
        svg("line", { x1: BOX.left, x2: BOX.width - 8 }),
        svg("text", { ...label, y: 4 }, tickText(tick)),
      ),
    ),
    dates
      .filter((_, i) => (DAYS - 1 - i) % 4 === 0)
      .map((date) =>
        svg(
          "text",
          { x: middle(date), y: BOX.height - 6, "text-anchor": "middle" },
          businessDate(date),
        ),
      ),
    days
      .filter((day) => dates.includes(day.date))
      .map((day) =>
        svg(
          "g",
          { "data-date": day.date, transform: `translate(${middle(day.date)},0)` },
          svg("title", {}, `${businessDate(day.date)}: ${outcome(day, now)}`),
          dayShape(day, y, x.bandwidth()),
        ),
      ),
  );
  const row = (/** @type {GateDay} */ day) =>
    html("div", { class: "line" }, businessDate(day.date), html("span", {}, outcome(day, now)));
  return [
    plot,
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
    MINUTE * (TICK_MINUTES.find((minutes) => (high - low) / (minutes * MINUTE) <= 6) ?? 2880);
  const ticks = d3.range(Math.floor(low / step), Math.ceil(high / step) + 1).map((i) => i * step);
  return { ticks, y: d3.scaleLinear([ticks[0], ticks[ticks.length - 1]], [BOX.bottom, BOX.top]) };
}

/** @param {GateDay} day */
function offsetOf({ readyAt, deadline, windowStart }) {
  return readyAt ? Date.parse(readyAt) - Date.parse(deadline ?? windowStart) : undefined;
}

/**
 * On time is a circle, late a triangle and missed a cross.
 * @param {GateDay} day
 * @param {d3.ScaleLinear<number, number>} y
 * @param {number} width
 */
function dayShape(day, y, width) {
  const offset = offsetOf(day);
  if (offset !== undefined) {
    const tone = day.late ? "late" : "good";
    return [
      svg("line", { class: `stem ${tone}`, y1: y(0), y2: y(offset) }),
      day.late
        ? svg("path", { class: "mark late", d: `M0,${y(offset) - 7}l7,12h-14z` })
        : svg("circle", { class: "mark good", cy: y(offset), r: 5.5 }),
    ];
  }
  if (day.state === "missed") {
    return svg("path", { class: "cross late", d: `M-5,${MISSED_Y - 5}l10,10m0,-10l-10,10` });
  }
  if (day.state === "closed") {
    return svg("rect", {
      class: "closed",
      x: -width / 2,
      y: BOX.top,
      width,
      height: BOX.bottom - BOX.top,
    });
  }
  return svg("circle", { class: `mark hollow ${day.late ? "late" : "view"}`, cy: y(0), r: 5 });
}

/**
 * @param {GateDay} day
 * @param {string} now
 */
function outcome(day, now) {
  if (!day.readyAt) return day.late && day.state !== "missed" ? `${day.state}, late` : day.state;
  const margin = day.deadline
    ? `, ${duration(offsetOf(day) ?? 0)} ${day.late ? "late" : "early"}`
    : "";
  return `opened at ${when(day.readyAt, now)}${margin}`;
}
