// An asset's commits and verdicts, on one time axis and as lists.
/** @import { Asset, AssetPast, Commit, PastVerdict } from "./types.js" */
import { html, svg } from "./dom.js";
import { count, fullTime, number, tickLabel, when, words } from "./format.js";
import { verdictsOf } from "./verdicts.js";
import { badge, moment, note, section, shortList } from "./widgets.js";

const WIDTH = 328;
const LABELS = 76;
const ROW = 22;
const HOUR = 3_600_000;

/** @typedef {d3.ScaleTime<number, number>} Scale */

/**
 * @param {Asset} asset
 * @param {AssetPast} past each list newest first
 * @param {string} now
 */
export function timeline(asset, { commits, history: recorded, hasOlderVerdicts }, now) {
  const history = verdictsOf(asset, recorded, now);
  const oldest = recorded.at(-1);
  const start = oldest
    ? `${hasOlderVerdicts ? "Verdicts are shown" : "The record of verdicts begins"} ${hasOlderVerdicts ? "from" : "at"} ${when(oldest.time, now)}.`
    : "No verdict is on record yet.";
  return [
    section("Timeline", chart(commits, history, now), note(start)),
    commits.length > 0 &&
      section(
        "Commits",
        shortList(commits, (commit) => commitRow(commit, now), 5),
      ),
    section(
      "Verdicts",
      shortList(history, (verdict) => verdictRow(verdict, now), 5),
    ),
  ];
}

/**
 * @param {Commit[]} commits
 * @param {PastVerdict[]} history
 * @param {string} now
 */
function chart(commits, history, now) {
  const times = [...commits, ...history].map(({ time }) => Date.parse(time));
  const end = Math.max(Date.parse(now), ...times);
  const x = d3.scaleTime([Math.min(end - HOUR, ...times), end], [LABELS + 8, WIDTH - 8]);
  const marks = (/** @type {boolean} */ maintenance) =>
    commits
      .filter(({ kind }) => (kind === "maintenance") === maintenance)
      .map((commit) => mark(commit, x));
  const lanes = Object.entries({
    ...(commits.length > 0 && { Data: marks(false), Maintenance: marks(true) }),
    Verdict: history.flatMap((verdict, i) => band(verdict, history[i - 1]?.time ?? now, x)),
  });
  const bottom = lanes.length * ROW;
  const ticks = x.ticks(3).filter((tick) => x(tick) < WIDTH - 18);
  return svg(
    "svg",
    {
      class: "chart timeline",
      viewBox: `0 0 ${WIDTH} ${bottom + 16}`,
      role: "img",
      "aria-label": "The lists below, on a time axis",
    },
    ticks.map((tick) => [
      svg("line", { x1: x(tick), x2: x(tick), y2: bottom }),
      svg("text", { x: x(tick), y: bottom + 12, "text-anchor": "middle" }, tickLabel(tick)),
    ]),
    lanes.map(([name, shapes], i) =>
      svg(
        "g",
        { "data-lane": name, transform: `translate(0,${(i + 0.5) * ROW})` },
        svg("text", { y: 4 }, name),
        svg("line", { x1: LABELS, x2: WIDTH }),
        shapes,
      ),
    ),
  );
}

/**
 * @param {Commit} commit
 * @param {Scale} x
 */
function mark(commit, x) {
  const at = x(new Date(commit.time));
  const title = svg("title", {}, `${describe(commit)}, ${fullTime(commit.time)}`);
  return commit.kind === "maintenance"
    ? svg("path", { class: "mark unknown", d: `M${at},-5l5,5l-5,5l-5,-5z` }, title)
    : svg(
        "circle",
        { class: commit.kind === "data" ? "mark view" : "mark view hollow", cx: at, r: 4 },
        title,
      );
}

/**
 * @param {PastVerdict} verdict
 * @param {string} until
 * @param {Scale} x
 */
function band({ time, status, timeliness }, until, x) {
  const left = x(new Date(time));
  const span = { x: left, width: Math.max(x(new Date(until)) - left, 2) };
  const tone = status === "fresh" ? "good" : status === "stale" ? "stale" : "unknown";
  const title = svg("title", {}, `${status} from ${fullTime(time)}`);
  return [
    svg("rect", { class: `band ${tone}`, ...span, y: -5, height: 10 }, title),
    timeliness === "late" && svg("rect", { class: "band late", ...span, y: 6, height: 3 }),
  ];
}

/** @param {Commit} commit */
function describe({ version, operation }) {
  return `v${version} ${operation ?? ""}`.trim();
}

/**
 * @param {Commit} commit
 * @param {string} now
 */
function commitRow(commit, now) {
  const { kind, schemaChange } = commit;
  return [
    html(
      "div",
      { class: kind === "data" ? "line" : "line note" },
      html(
        "span",
        {},
        `${describe(commit)} `,
        html("span", { class: "note" }, `· ${rowsOf(commit) || words(kind)}`),
      ),
      moment(commit.time, now),
    ),
    schemaChange && note(badge("schema"), " ", schemaChange),
  ];
}

/**
 * Says only what the log states. The rows of rewritten files are not changes, and are never shown.
 * @param {Commit} commit
 */
function rowsOf({ kind, rowsInserted, rowsUpdated, rowsDeleted }) {
  const stated = Object.entries({
    inserted: rowsInserted,
    updated: rowsUpdated,
    deleted: rowsDeleted,
  });
  return (kind === "data" ? stated : [])
    .flatMap(([verb, rows]) => (rows ? [{ verb, rows }] : []))
    .map(({ verb, rows }, i) => `${i === 0 ? count(rows, "row") : number(rows)} ${verb}`)
    .join(", ");
}

/**
 * @param {PastVerdict} verdict
 * @param {string} now
 */
function verdictRow({ time, status, timeliness, reason }, now) {
  const flagged = timeliness === "late" || timeliness === "atRisk";
  return [
    html(
      "div",
      { class: "line" },
      html("span", { class: "badges" }, badge(status), flagged && badge(timeliness)),
      moment(time, now),
    ),
    status !== "fresh" && note(reason),
  ];
}
