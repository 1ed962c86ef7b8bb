// The periods of a gate with `every`. They are named by the gate's own clock, as its config is.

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
 * Formats times of day in a gate's zone, or in the viewer's if the browser does not know that one.
 * @param {string | undefined} timeZone
 */
export function gateClock(timeZone) {
  const shown = isKnown(timeZone) ? timeZone : undefined;
  const format = (/** @type {"short" | undefined} */ timeZoneName) =>
    new Intl.DateTimeFormat(undefined, {
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZone: shown,
      timeZoneName,
    });
  const [plain, zoned] = [format(undefined), format("short")];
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

/** @param {string | undefined} timeZone */
function isKnown(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat(undefined, { timeZone }));
  } catch {
    return false;
  }
}
