// Times are in the viewer's locale, and in the viewer's zone unless a gate's is given. "Now" is
// always the API's clock, not the browser's.

/** @type {Intl.DateTimeFormatOptions} */
const HOURS = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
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

/** @type {Map<string | undefined, ReturnType<typeof formatsIn>>} */
const formats = new Map();

export const ZONE = formatsOf().clock.resolvedOptions().timeZone;

/** @param {string | undefined} zone the viewer's stands in for one that the browser does not know */
function formatsIn(zone) {
  const timeZone = isKnownZone(zone) ? zone : undefined;
  const format = (/** @type {Intl.DateTimeFormatOptions} */ options) =>
    new Intl.DateTimeFormat(undefined, { ...options, timeZone });
  return {
    clock: format(HOURS),
    zoned: format({ ...HOURS, timeZoneName: "short" }),
    day: format({ month: "short", day: "numeric" }),
    date: format({ dateStyle: "medium" }),
    year: format({ year: "numeric" }),
  };
}

/** @param {string | undefined} timeZone */
function isKnownZone(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat(undefined, { timeZone }));
  } catch {
    return false;
  }
}

/** @param {string} [zone] */
export function formatsOf(zone) {
  const found = formats.get(zone) ?? formatsIn(zone);
  formats.set(zone, found);
  return found;
}

/**
 * As short as it can be without doubt: the clock alone today, the year only if it is another, and
 * the zone only if the viewer's clock reads otherwise.
 * @param {string | Date} time
 * @param {string} now
 * @param {string} [zone]
 */
export function when(time, now, zone) {
  const [then, today] = [new Date(time), new Date(now)];
  const { clock, zoned, day, date, year } = formatsOf(zone);
  const own = formatsOf();
  const differs =
    zone &&
    (clock.format(then) !== own.clock.format(then) || date.format(then) !== own.date.format(then));
  const hours = (differs ? zoned : clock).format(then);
  if (date.format(then) === date.format(today)) return hours;
  return `${(year.format(then) === year.format(today) ? day : date).format(then)}, ${hours}`;
}

/** @param {string} time */
export function fullTime(time) {
  return FULL.format(new Date(time));
}

/** @param {Date} time */
export function tickLabel(time) {
  const { clock, day } = formatsOf();
  return (time.getHours() || time.getMinutes() ? clock : day).format(time);
}

/**
 * @param {string} date a business date, which is the same in every zone
 * @param {string} [today] the year is given if it is not this date's
 */
export function businessDate(date, today = date) {
  const isThisYear = date.slice(0, 4) === today.slice(0, 4);
  return (isThisYear ? DATE : formatsOf("UTC").date).format(new Date(date));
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

/** @param {number} size */
export function isOrAre(size) {
  return size === 1 ? "is" : "are";
}

/** @param {string} word one of the API's, such as `materializedView` */
export function words(word) {
  return word.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
