// How each period of a gate with `every` went, as one strip for each date. A day can have 288
// periods, so the cells stretch with the window and the text does not.
/** @import { GateClock } from "./periods.js" */
/** @import { GateDay } from "./types.js" */
import { html, svg } from "./dom.js";
import { businessDate, count } from "./format.js";
import { actsOn } from "./gate-plot.js";
import { startOf } from "./periods.js";
import { hrefTo } from "./view.js";
import { link, shortList } from "./widgets.js";

const DAY = 86_400_000;
const TICKS = [0, 0.25, 0.5, 0.75];
const HEIGHT = 36;
const MOST_WITH_GAPS = 48;
const FIRST_LISTED = 12;

/** The worse an outcome is, the taller its cell, so that colour is not the only sign. */
const LOOKS = {
  "on time": { tone: "good", height: 12 },
  opened: { tone: "view", height: 12 },
  late: { tone: "stale", height: 24 },
  missed: { tone: "late", height: HEIGHT },
  waiting: { tone: "view", height: 6 },
  held: { tone: "stale", height: 6 },
  closed: { tone: "unknown", height: 2 },
};

/** @typedef {keyof typeof LOOKS} Outcome */

/**
 * @param {GateDay[]} periods oldest first
 * @param {GateClock} clock
 */
export function periodPlot(periods, clock) {
  const dates = d3.groups(periods, ({ date }) => date);
  const seen = new Set(periods.map(outcomeOf));
  const outcomes = /** @type {Outcome[]} */ (Object.keys(LOOKS)).filter((each) => seen.has(each));
  return [
    ...dates.map(([date, own], i) =>
      html(
        "div",
        { class: "strip" },
        html("span", {}, businessDate(date)),
        strip(own, i < dates.length - 1, clock),
      ),
    ),
    html(
      "p",
      { class: "strip-key note" },
      outcomes.map(key),
      periods.some((each) => actsOn(each).length > 0) && html("span", {}, "• forced or held"),
      `Times are in ${clock.zone}.`,
    ),
    html(
      "details",
      {},
      html("summary", {}, "As a list"),
      shortList(runsOf(periods).reverse(), (run) => runRow(run, clock), FIRST_LISTED),
    ),
  ];
}

/**
 * @param {GateDay[]} periods those of one date
 * @param {boolean} isOver
 * @param {GateClock} clock
 */
function strip(periods, isOver, clock) {
  const [first, last] = [startOf(periods[0]), Date.parse(periods[periods.length - 1].windowEnd)];
  // A date's record can begin late and today's is not complete, but each strip spans a day.
  const start = isOver ? Math.min(first, last - DAY) : first;
  const length = Math.max(DAY, last - start);
  const share = (/** @type {number} */ span) => `${(100 * span) / length}%`;
  const cell = (/** @type {GateDay} */ period) => {
    const { tone, height } = LOOKS[outcomeOf(period)];
    const span = Date.parse(period.windowEnd) - startOf(period);
    const [x, width] = [share(startOf(period) - start), share(span)];
    // The list below has links too, for a keyboard or a thumb.
    return svg(
      "a",
      { href: hrefTo({ period: period.period }), tabindex: -1, "data-period": period.period },
      svg("title", {}, describe([period], clock).join(": ")),
      svg("rect", { class: "day", x, width, height: HEIGHT }),
      svg("rect", {
        class: `cell ${tone}${span * MOST_WITH_GAPS >= DAY ? " apart" : ""}`,
        x,
        width,
        y: HEIGHT - height,
        height,
      }),
      actsOn(period).length > 0 &&
        svg("circle", {
          class: "acted",
          cx: share(startOf(period) - start + span / 2),
          cy: HEIGHT - height - 5,
          r: 2.5,
        }),
    );
  };
  return svg(
    "svg",
    {
      class: "chart",
      height: HEIGHT + 18,
      "aria-hidden": "true",
    },
    svg("line", { x2: "100%", y1: HEIGHT, y2: HEIGHT }),
    TICKS.map((tick) => {
      const x = share(tick * DAY);
      return [
        svg("line", { x1: x, x2: x, y2: HEIGHT + 14 }),
        svg("text", { x, dx: 4, y: HEIGHT + 14 }, clock.time(start + tick * DAY)),
      ];
    }),
    periods.map(cell),
  );
}

/** @param {Outcome} outcome */
function key(outcome) {
  const { tone, height } = LOOKS[outcome];
  const size = { width: 8, height: height / 2 };
  return html(
    "span",
    {},
    svg("svg", { ...size, "aria-hidden": "true" }, svg("rect", { ...size, class: `cell ${tone}` })),
    ` ${outcome}`,
  );
}

/**
 * @param {GateDay} period
 * @returns {Outcome}
 */
function outcomeOf({ state, late, markerAt, counted }) {
  if (state === "missed" || state === "closed" || state === "held") return state;
  if (late) return "late";
  return markerAt ? (counted ? "on time" : "opened") : "waiting";
}

/**
 * Joins the neighbours of one date that went alike, so that a good day takes one line.
 * @param {GateDay[]} periods
 */
function runsOf(periods) {
  const kind = (/** @type {GateDay} */ each) =>
    [each.date, outcomeOf(each), !each.markerAt, actsOn(each)].join();
  /** @type {GateDay[][]} */ const runs = [];
  periods.forEach((period, i) => {
    if (i === 0 || kind(period) !== kind(periods[i - 1])) runs.push([]);
    runs[runs.length - 1].push(period);
  });
  return runs;
}

/**
 * @param {GateDay[]} run
 * @param {GateClock} clock
 */
function runRow(run, clock) {
  const [span, outcome] = describe(run, clock);
  return html(
    "div",
    { class: "line" },
    link({ period: run[0].period }, `${businessDate(run[0].date)}, ${span}`),
    html("span", {}, outcome),
  );
}

/**
 * @param {GateDay[]} run
 * @param {GateClock} clock
 */
function describe(run, clock) {
  const [first] = run;
  const detail =
    run.length > 1
      ? count(run.length, "period")
      : first.markerAt
        ? `marker at ${clock.time(first.markerAt)}`
        : outcomeOf(first) === "late" && "still waiting";
  return [
    clock.span(startOf(first), run[run.length - 1].windowEnd),
    [...new Set([outcomeOf(first), detail, ...actsOn(first)])].filter(Boolean).join(", "),
  ];
}
