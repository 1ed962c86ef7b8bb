// How many rows each of a table's last loads brought, against the usual number.
/** @import { Commit } from "./types.js" */
import { svg } from "./dom.js";
import { count, number, when } from "./format.js";
import { note, section } from "./widgets.js";

const MOST_LOADS = 20;
const FEWEST_FOR_USUAL = 3;
const HEIGHT = 56;

/**
 * @param {Commit[]} commits newest first
 * @param {string} now
 */
export function loads(commits, now) {
  const shown = commits
    .flatMap(({ time, rowsLoaded }) => (rowsLoaded === undefined ? [] : { time, rows: rowsLoaded }))
    .slice(0, MOST_LOADS);
  const [newest, ...earlier] = shown;
  if (earlier.length < FEWEST_FOR_USUAL) return undefined;
  const wasRestored = commits.some(
    ({ operation, time }) => operation === "RESTORE" && time > newest.time,
  );
  const usual = Math.round(d3.median(earlier, ({ rows }) => rows) ?? 0);
  const y = d3.scaleLinear([0, Math.max(1, ...shown.map(({ rows }) => rows))], [HEIGHT, 0]);
  const width = 100 / Math.max(shown.length, 10);
  const bars = shown.reverse().map((load, i) =>
    svg(
      "rect",
      {
        class: load === newest ? "band view" : "band unknown",
        x: `${i * width}%`,
        width: `${width * 0.8}%`,
        y: y(load.rows) - 1,
        height: HEIGHT - y(load.rows) + 1,
      },
      svg("title", {}, `${count(load.rows, "row")}, ${when(load.time, now)}`),
    ),
  );
  return section(
    "Rows per load",
    svg(
      "svg",
      { class: "chart loads", height: HEIGHT, "aria-hidden": "true" },
      bars,
      svg("line", { class: "limit", x2: "100%", y1: y(usual), y2: y(usual) }),
    ),
    note(
      `The newest load has ${count(newest.rows, "row")}. The dashed line is ${number(usual)}, the median of the ${earlier.length} loads before it.`,
      wasRestored && " The table has been restored to an earlier version since.",
    ),
  );
}
