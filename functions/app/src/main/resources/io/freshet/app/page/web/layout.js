/** @import { Graph } from "./graph.js" */
/** @import { Drawing } from "./layers.js" */
/** @import { Point } from "./types.js" */
import { GAP, layers, NODE } from "./layers.js";

const PART_GAP = 44;

/**
 * Lays out each connected part, and packs the parts to suit the screen's shape.
 * @param {string[]} ids
 * @param {Graph} graph
 * @param {number} aspect the screen's width over its height
 * @returns {Drawing}
 */
export function layOut(ids, graph, aspect) {
  const parts = components(ids, graph).map((part) => layers(part, graph));
  const tallest = Math.max(0, ...parts.map((part) => part.height));
  const tries = Array.from({ length: 40 }, (_, i) =>
    pack(parts, Math.max(tallest, 480) * 1.08 ** i),
  );
  const extent = (/** @type {typeof tries[0]} */ { width, height }) =>
    Math.max(width / aspect, height);
  const { corners } = tries.reduce((best, next) => (extent(next) < extent(best) ? next : best));
  /** @type {Drawing} */ const drawing = { places: new Map(), lanes: new Map() };
  parts.forEach((part, i) => {
    const moved = (/** @type {Point} */ { x, y }) => ({ x: x + corners[i].x, y: y + corners[i].y });
    part.places.forEach((point, id) => drawing.places.set(id, moved(point)));
    part.lanes.forEach((points, key) => drawing.lanes.set(key, points.map(moved)));
  });
  return drawing;
}

/**
 * Fits newcomers into a drawing, beside their neighbours, and moves nothing that is in it.
 * @param {Drawing} drawing
 * @param {string[]} ids
 * @param {Graph} graph
 * @returns {Drawing}
 */
export function extend(drawing, ids, graph) {
  const kept = new Set(ids);
  const places = new Map([...drawing.places].filter(([id]) => kept.has(id)));
  const placed = (/** @type {string[]} */ others) => others.flatMap((id) => places.get(id) ?? []);
  // A fresh layout's columns give an order in which sources come before their readers.
  const missing = ids.some((id) => !places.has(id)) ? [...layOut(ids, graph, 1).places] : [];
  for (const [id] of missing.filter(([id]) => !places.has(id)).sort((a, b) => a[1].x - b[1].x)) {
    const [source] = placed(graph.sources(id)).sort((a, b) => b.x - a.x);
    const [reader] = placed(graph.readers(id)).sort((a, b) => a.x - b.x);
    const step = NODE.width + GAP.x;
    const point = source
      ? { x: source.x + step, y: source.y }
      : { x: reader ? reader.x - step : 0, y: reader?.y ?? NODE.height / 2 };
    const column = [...places.values()].filter(
      ({ x }) => Math.abs(x - point.x) < NODE.width + GAP.y,
    );
    for (const { y } of column.sort((a, b) => a.y - b.y)) {
      if (Math.abs(y - point.y) < NODE.height + GAP.y) point.y = y + NODE.height + GAP.y;
    }
    places.set(id, point);
  }
  return { places, lanes: drawing.lanes };
}

/**
 * @param {string[]} ids
 * @param {Graph} graph
 * @returns {string[][]} largest first
 */
function components(ids, graph) {
  const left = new Set(ids);
  const parts = [];
  for (const id of left) {
    const part = [...graph.connected(id).keys()].sort();
    part.forEach((member) => left.delete(member));
    parts.push(part);
  }
  return parts.sort((a, b) => b.length - a.length);
}

/**
 * Stacks the parts from the top, and starts another stack when one reaches the limit.
 * @param {{width: number, height: number}[]} parts
 * @param {number} limit
 */
function pack(parts, limit) {
  let [x, y, width, height] = [0, 0, 0, 0];
  const corners = parts.map((part) => {
    const alone = part.width === NODE.width;
    if (y > 0 && y + part.height > limit) [x, y] = [width + (alone ? PART_GAP : 2 * PART_GAP), 0];
    const corner = { x: Math.round(x), y: Math.round(y) };
    width = Math.max(width, x + part.width);
    height = Math.max(height, y + part.height);
    y += part.height + (alone ? GAP.y : PART_GAP);
    return corner;
  });
  return { corners, width, height };
}
