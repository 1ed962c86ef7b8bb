// How one node and one edge are drawn.
/** @import { Asset, Point } from "./types.js" */
import { flagsOf, homeOf, isView, lastEvent } from "./assets.js";
import { svg } from "./dom.js";
import { when, words } from "./format.js";
import { icon } from "./icons.js";
import { measure, NAME_SIZE, shorten, TEXT_LEFT, TEXT_WIDTH } from "./labels.js";
import { NODE } from "./layers.js";

const LARGEST_NAME = 18;

const ARROW = 7;
const FOLD = 12;
const TAG_ICONS = new Map([
  ["atRisk", "late"],
  ["rows", "stale"],
  ["schema", "stale"],
]);

/**
 * What tells each asset from its namesakes: its lake, else its schema, else all before its name.
 * @param {Asset[]} assets
 * @returns {Map<string, string>} empty for an asset whose name is enough
 */
export function qualifiersOf(assets) {
  /** @type {((asset: Asset) => string)[]} */
  const choices = [
    () => "",
    ({ id }) => homeOf(id).lake,
    ({ id }) => homeOf(id).schema.slice(homeOf(id).lake.length + 1),
  ];
  const whole = (/** @type {Asset} */ { id, name }) =>
    id.slice(0, id.lastIndexOf(name)).replace(/\.`?$/, "");
  return new Map(
    d3
      .groups(assets, ({ name }) => name)
      .flatMap(([, alike]) => {
        const qualify =
          choices.find((each) => new Set(alike.map(each)).size === alike.length) ?? whole;
        return alike.map((asset) => [asset.id, qualify(asset)]);
      }),
  );
}

/**
 * A node's content, around the middle of its left side.
 * @param {Asset} asset
 * @param {string} name its label
 * @param {string} qualifier
 * @param {string} now
 */
export function nodeShape(asset, name, qualifier, now) {
  // The style sheet overrides this size until the diagram is zoomed out.
  const size = Math.min(LARGEST_NAME, Math.floor((NAME_SIZE * TEXT_WIDTH) / measure(name, "name")));
  return [
    // The title is also the name that a screen reader gives the node.
    svg(
      "title",
      {},
      [[asset.id, ...[asset.kind, ...flagsOf(asset)].map(words)].join(", "), asset.reason]
        .filter(Boolean)
        .join("\n"),
    ),
    box(asset),
    icon(asset.kind, { x: 12, y: -8 }),
    svg("text", { class: "name", x: TEXT_LEFT, y: -1, "font-size": size }, name),
    svg("text", { class: "time", x: TEXT_LEFT, y: 14 }, secondLine(asset, qualifier, now)),
    ...tagShapes(asset),
  ];
}

/**
 * Views are round, tables are square, and a file has a corner cut off.
 * @param {Asset} asset
 */
function box(asset) {
  const { width, height } = NODE;
  if (asset.kind === "file") {
    const d = `M0,${-height / 2}H${width}v${height - FOLD}l${-FOLD},${FOLD}H0z`;
    return svg("path", { class: "box", d });
  }
  return svg("rect", { class: "box", y: -height / 2, width, height, rx: isView(asset) ? 15 : 3 });
}

/**
 * @param {Point} from
 * @param {Point[]} lanes
 * @param {Point} to
 */
export function edgePath(from, lanes, to) {
  let at = { x: from.x + NODE.width, y: from.y };
  let path = `M${at.x},${at.y}`;
  const curveTo = (/** @type {Point} */ { x, y }) => {
    const pull = Math.max((x - at.x) / 2, 30);
    path += `C${at.x + pull},${at.y} ${x - pull},${y} ${x},${y}`;
  };
  const end = { x: to.x - ARROW, y: to.y };
  if (end.x < at.x - NODE.width / 2) {
    // An edge that runs backwards goes round underneath, where it can be seen.
    const y = Math.max(from.y, to.y) + NODE.height / 2 + 9;
    path += `C${at.x + 30},${at.y} ${at.x + 30},${y} ${at.x},${y}H${end.x}`;
    return `${path}C${end.x - 30},${y} ${end.x - 30},${end.y} ${end.x},${end.y}`;
  }
  for (const lane of lanes) {
    curveTo(lane);
    at = { x: lane.x + NODE.width, y: lane.y };
    path += `H${at.x}`;
  }
  curveTo(end);
  return path;
}

/** @param {string} name the class of the edges that it ends */
export function arrowHead(name) {
  const size = { markerWidth: ARROW, markerHeight: 8, refY: 4, markerUnits: "userSpaceOnUse" };
  return svg(
    "marker",
    { id: `arrow-${name}`, ...size },
    svg("path", { d: `M0,0L${ARROW},4L0,8z` }),
  );
}

/**
 * When space is short, the verb goes first, and then the middle of the qualifier.
 * @param {Asset} asset
 * @param {string} qualifier
 * @param {string} now
 */
function secondLine(asset, qualifier, now) {
  const event = lastEvent(asset);
  const full = event ? `${event.verb} ${when(event.time, now)}` : words(asset.kind);
  if (!qualifier) return shorten(full, "time");
  if (measure(`${qualifier} · ${full}`, "time") <= TEXT_WIDTH) return `${qualifier} · ${full}`;
  const time = event && `${event.verb === "changed by" ? "by " : ""}${when(event.time, now)}`;
  const brief = ` · ${time ?? full}`;
  return shorten(qualifier, "time", TEXT_WIDTH - measure(brief, "time")) + brief;
}

/** @param {Asset} asset */
function tagShapes(asset) {
  let right = NODE.width - 10;
  return flagsOf(asset)
    .reverse()
    .map((flag) => {
      const width = Math.ceil(measure(words(flag), "tag")) + 24;
      right -= width + 3;
      return svg(
        "g",
        { class: `tag ${flag}`, transform: `translate(${right + 3},${-NODE.height / 2 - 10})` },
        svg("rect", { width, height: 15, rx: 7.5 }),
        icon(TAG_ICONS.get(flag) ?? flag, { x: 5, y: 2.5, size: 10 }),
        svg("text", { x: 18, y: 11 }, words(flag)),
      );
    });
}
