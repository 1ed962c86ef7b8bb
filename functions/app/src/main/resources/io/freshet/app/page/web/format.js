// Times are in the viewer's zone and locale. "Now" is always the API's clock, not the browser's.

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const YEAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const FULL = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "long",
  hourCycle: "h23",
});
const DATE = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const NUMBER = new Intl.NumberFormat();

export const ZONE = CLOCK.resolvedOptions().timeZone;

/**
 * As short as it can be without doubt: the clock alone today, and the year only if it is another.
 * @param {string | Date} time
 * @param {string} now
 */
export function when(time, now) {
  const [then, today] = [new Date(time), new Date(now)];
  if (then.toDateString() === today.toDateString()) return CLOCK.format(then);
  return then.getFullYear() === today.getFullYear()
    ? `${DAY.format(then)}, ${CLOCK.format(then)}`
    : YEAR.format(then);
}

/** @param {string} time */
export function fullTime(time) {
  return FULL.format(new Date(time));
}

/** @param {Date} time */
export function tickLabel(time) {
  return (time.getHours() || time.getMinutes() ? CLOCK : DAY).format(time);
}

/** @param {string} date a business date, which is the same in every zone */
export function businessDate(date) {
  return DATE.format(new Date(date));
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const minutes = Math.floor(Math.abs(milliseconds) / 60_000);
  const [days, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60) % 24];
  const parts = days ? [`${days}d`, `${hours}h`] : [`${hours}h`, `${minutes % 60}m`];
  return parts.filter((part) => !part.startsWith("0")).join(" ") || "under 1m";
}

/**
 * @param {string} time
 * @param {string} now
 */
export function relative(time, now) {
  const ahead = Date.parse(time) - Date.parse(now);
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(ahead)} ago`;
}

/** @param {number} value */
export function number(value) {
  return NUMBER.format(value);
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {string} word one of the API's, such as `materializedView` */
export function words(word) {
  return word.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
