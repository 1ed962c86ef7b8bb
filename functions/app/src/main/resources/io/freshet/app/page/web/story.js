// One period's steps on a time axis, each beside its usual time.
/** @import { Model } from "./model.js" */
/** @import { Asked, Gate, Step, Story } from "./types.js" */
import { html, svg } from "./dom.js";
import { count, duration, formatsOf, when } from "./format.js";
import { sourceLink } from "./gate-card.js";
import { gateClock } from "./periods.js";
import { badge, chartKey, note, shortList } from "./widgets.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const FIRST_STEPS = 24;
const LANE = 24;
const GATE_STEPS = new Map([
  ["ready", "Ready to open"],
  ["hold", "Held"],
  ["force", "Forced"],
  ["marker", "Marker written"],
  ["resignal", "Signalled again"],
  ["refresh", "Refresh"],
]);

/** @typedef {(time: string | number) => string} Scale gives a share of the width */

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {Asked<Story>} asked
 * @param {string} title
 */
export function storyCard(model, gate, { value: story, error }, title) {
  return html(
    "article",
    { class: "card story" },
    html("h2", {}, title),
    story?.replayed &&
      html(
        "p",
        { class: "warning" },
        "Freshet has no record of this period, so this is only what the logs show.",
      ),
    story ? html("p", { class: "reason" }, story.summary) : note(error ?? "Loading…"),
    story && story.steps.length > 0 && chart(model, gate, story),
  );
}

/**
 * @param {Model} model
 * @param {Gate} gate
 * @param {Story} story
 */
function chart(model, gate, story) {
  const { steps, deadline, daysCompared } = story;
  const times = [
    deadline,
    ...steps.flatMap((step) => [step.time, step.endedAt, step.usualTime]),
  ].flatMap((time) => (time ? Date.parse(time) : []));
  const [first = 0, last = 0] = d3.extent(times);
  const margin = Math.max((last - first) / 12, 5 * MINUTE);
  const scale = d3.scaleUtc([first - margin, last + margin], [0, 100]);
  /** @type {Scale} */ const x = (time) => `${scale(new Date(time)).toFixed(2)}%`;
  const clock = gateClock(gate.timeZone);
  const isLong = last - first > DAY;
  const ticks = times.length > 0 ? scale.ticks(isLong ? 2 : 4).map(Number) : [];
  const label = (/** @type {number} */ tick) =>
    `${isLong ? formatsOf(gate.timeZone).day.format(tick) : ""} ${clock.time(tick)}`;
  const grid = () => [
    ...ticks.map((tick) => svg("line", { x1: x(tick), x2: x(tick), y2: LANE })),
    deadline && svg("line", { class: "limit", x1: x(deadline), x2: x(deadline), y2: LANE }),
  ];
  const row = (/** @type {Step} */ step) => {
    const isCostliest =
      step.step === story.costliestStep &&
      step.name === story.costliestName &&
      (step.costSeconds ?? 0) >= 60;
    const name = GATE_STEPS.get(step.step) ?? sourceLink(model, step.name, gate);
    return html(
      "div",
      { class: "step", "data-step": step.step },
      html(
        "div",
        {},
        name,
        isCostliest && [" ", badge("warning", "cost the most")],
        note(describe(step, model.now, gate)),
      ),
      svg("svg", { class: "chart", height: LANE, "aria-hidden": "true" }, grid(), marks(step, x)),
    );
  };
  return [
    html(
      "div",
      { class: "step" },
      note(`Times are in ${clock.zone}.`),
      svg(
        "svg",
        { class: "chart", height: 16, "aria-hidden": "true" },
        ticks.map((tick) =>
          svg("text", { x: x(tick), y: 12, "text-anchor": "middle" }, label(tick)),
        ),
      ),
    ),
    shortList(steps, row, FIRST_STEPS),
    chartKey([
      [svg("circle", { class: "mark hollow unknown", r: 5 }), "usual"],
      [svg("circle", { class: "mark view", r: 5.5 }), "actual"],
      [svg("circle", { class: "mark stale", r: 5.5 }), "added to the wait"],
      [svg("line", { class: "limit", y1: -9, y2: 9 }), "deadline"],
    ]),
    note(
      steps.some(({ usualTime }) => usualTime)
        ? `The usual times are medians of ${count(daysCompared, "earlier day")}.`
        : "Too few earlier days are known to give usual times.",
    ),
  ];
}

/**
 * @param {Step} step
 * @param {Scale} x
 */
function marks({ time, endedAt, usualTime, costSeconds = 0 }, x) {
  const y = LANE / 2;
  const tone = costSeconds >= 60 ? "stale" : "view";
  const stretch = (
    /** @type {string} */ kind,
    /** @type {string} */ from,
    /** @type {string} */ to,
  ) => svg("line", { class: `${kind} ${tone}`, x1: x(from), x2: x(to), y1: y, y2: y });
  return [
    time && usualTime && stretch("stem", usualTime, time),
    time && endedAt && stretch("stem lasting", time, endedAt),
    usualTime &&
      svg("circle", { class: "mark hollow unknown usual", cx: x(usualTime), cy: y, r: 6 }),
    time && svg("circle", { class: `mark actual ${tone}`, cx: x(time), cy: y, r: 5 }),
  ];
}

/**
 * @param {Step} step
 * @param {string} now
 * @param {Gate} gate
 */
function describe({ time, endedAt, usualTime, delaySeconds = 0, note: remark }, now, gate) {
  const zone = gate.timeZone;
  const absent = gate.windowEnd <= now ? "Did not happen" : "Not yet";
  // The card names the date, so a time gives its own only if that is another.
  const at = (/** @type {string} */ instant) => when(instant, time ?? usualTime ?? now, zone);
  const delay =
    Math.abs(delaySeconds) >= 60 &&
    `${duration(delaySeconds * 1000)} ${delaySeconds > 0 ? "later" : "earlier"}`;
  const actual = time ? when(time, now, zone) + (endedAt ? ` to ${at(endedAt)}` : "") : absent;
  return [actual, usualTime && `usually ${at(usualTime)}`, delay, remark]
    .filter(Boolean)
    .join(" · ");
}
