// The periods of a gate with `every`. They are named by the gate's own clock, as its config is.
/** @import { Gate } from "./types.js" */
import { businessDate, formatsOf } from "./format.js";

const PART = /^(.+T\d\d)(\d\d)Z$/;

/** @param {{period: string}} gate or one entry of its history */
export function isPartOfDay({ period }) {
  return PART.test(period);
}

/**
 * A period's id tells its start. Its window can begin earlier, over closed days.
 * @param {{period: string}} part
 */
export function startOf({ period }) {
  return Date.parse(period.replace(PART, "$1:$2Z"));
}

/**
 * @param {string} date a business date
 * @param {number} days
 */
export function addDays(date, days) {
  return d3.utcDay.offset(new Date(date), days).toISOString().slice(0, 10);
}

/**
 * Formats times of day in a gate's zone, or in the viewer's if the browser does not know that one.
 * @param {string | undefined} timeZone
 */
export function gateClock(timeZone) {
  const { clock: plain, zoned } = formatsOf(timeZone);
  return {
    zone: plain.resolvedOptions().timeZone,
    /** @param {string | number} time */
    time: (time) => plain.format(new Date(time)),
    /**
     * Both ends name their zone where the clocks change between them.
     * @param {number} start
     * @param {string} end
     */
    span(start, end) {
      const [from, to] = [new Date(start), new Date(end)];
      const zoneAt = (/** @type {Date} */ time) =>
        zoned.formatToParts(time).find(({ type }) => type === "timeZoneName")?.value;
      return `${(zoneAt(from) === zoneAt(to) ? plain : zoned).format(from)}–${zoned.format(to)}`;
    },
  };
}

/** @typedef {ReturnType<typeof gateClock>} GateClock */

/**
 * Names a period in a heading or a question.
 * @param {Gate} gate
 * @param {string} now
 */
export function periodName(gate, now) {
  const date = businessDate(gate.date, now);
  return isPartOfDay(gate)
    ? `${date}, ${gateClock(gate.timeZone).span(startOf(gate), gate.windowEnd)}`
    : date;
}
