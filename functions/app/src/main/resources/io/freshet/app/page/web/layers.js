// Lays one connected graph out in columns, after Sugiyama: rank, order, then place.
/** @import { Graph } from "./graph.js" */
/** @import { Point } from "./types.js" */
import { linkKey } from "./graph.js";

export const NODE = { width: 236, height: 46 };
export const GAP = { x: 72, y: 18 };
const LANE_HEIGHT = 2;
const SWEEPS = 16;

/**
 * A node, or with no id a lane that is kept free for edges that pass this column.
 * @typedef {{id?: string, height: number, y: number, left: Slot[], right: Slot[]}} Slot
 */

/**
 * @typedef {object} Drawing
 * @property {Map<string, Point>} places the middle of each node's left side
 * @property {Map<string, Point[]>} lanes by `linkKey`, where an edge enters each column that it passes
 */

/**
 * @param {string[]} ids
 * @param {Graph} graph
 * @returns {Drawing & {width: number, height: number}}
 */
export function layers(ids, graph) {
  const ranks = rank(ids, graph);
  const { columns, routes } = slots(ranks, graph);
  order(columns);
  place(columns);
  const top = Math.min(...columns.map(([first]) => first.y - first.height / 2));
  const bottom = Math.max(
    ...columns.map((column) => column[column.length - 1].y + NODE.height / 2),
  );
  // Between tall columns, edges need more room to be told apart.
  const step = NODE.width + Math.min(Math.max(GAP.x, (bottom - top) / 12), 600);
  /** @type {Map<Slot, Point>} */ const points = new Map();
  /** @type {Map<string, Point>} */ const places = new Map();
  columns.forEach((column, i) => {
    for (const slot of column) {
      const point = { x: Math.round(i * step), y: Math.round(slot.y - top) };
      if (slot.id === undefined) points.set(slot, point);
      else places.set(slot.id, point);
    }
  });
  const lanes = new Map(
    [...routes].map(([key, route]) => [key, route.flatMap((slot) => points.get(slot) ?? [])]),
  );
  return { places, lanes, width: (columns.length - 1) * step + NODE.width, height: bottom - top };
}

/**
 * Gives each node a column to the right of its sources, but for one edge of each cycle.
 * @param {string[]} ids
 * @param {Graph} graph
 */
function rank(ids, graph) {
  /** @type {Map<string, number>} */ const ranks = new Map();
  const entered = new Set();
  const visit = (/** @type {string} */ id) => {
    if (entered.has(id)) return;
    entered.add(id);
    graph.sources(id).forEach(visit);
    ranks.set(id, Math.max(-1, ...graph.sources(id).map((source) => ranks.get(source) ?? -1)) + 1);
  };
  ids.filter((id) => graph.readers(id).length === 0).forEach(visit);
  ids.forEach(visit);
  // Moving a node towards its readers shortens more edges than it lengthens.
  for (const [id, own] of [...ranks].reverse()) {
    const readers = graph.readers(id).map((reader) => ranks.get(reader) ?? 0);
    if (readers.length > graph.sources(id).length) {
      ranks.set(id, Math.max(own, Math.min(...readers) - 1));
    }
  }
  return ranks;
}

/**
 * The long edges of one source share their lanes, which keeps a much-read table to one line.
 * @param {Map<string, number>} ranks
 * @param {Graph} graph
 */
function slots(ranks, graph) {
  /** @type {Slot[][]} */ const columns = [];
  /** @type {Map<string, Slot[]>} */ const routes = new Map();
  /** @type {Map<string, {column: number, trunk: Slot[]}>} */ const nodes = new Map();
  const add = (/** @type {number} */ column, /** @type {string | undefined} */ id) => {
    /** @type {Slot} */
    const slot = {
      id,
      height: id === undefined ? LANE_HEIGHT : NODE.height,
      y: 0,
      left: [],
      right: [],
    };
    (columns[column] ??= []).push(slot);
    return slot;
  };
  for (const [to, column] of ranks) {
    const slot = add(column, to);
    for (const from of graph.sources(to)) {
      const source = nodes.get(from);
      if (!source || source.column >= column) continue;
      const { trunk } = source;
      const span = column - source.column;
      while (trunk.length < span) {
        trunk.push(join(trunk[trunk.length - 1], add(source.column + trunk.length, undefined)));
      }
      join(trunk[span - 1], slot);
      routes.set(linkKey({ from, to }), trunk.slice(1, span));
    }
    nodes.set(to, { column, trunk: [slot] });
  }
  return { columns: columns.filter(Boolean), routes };
}

/**
 * @param {Slot} left
 * @param {Slot} right
 */
function join(left, right) {
  left.right.push(right);
  right.left.push(left);
  return right;
}

/**
 * Sorts each column by where its neighbours are, which undoes most crossings.
 * @param {Slot[][]} columns
 */
function order(columns) {
  const spread = (/** @type {Slot[]} */ column) =>
    column.forEach((slot, i) => (slot.y = (i + 0.5) / column.length));
  columns.forEach(spread);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const rightwards = sweep % 2 === 1;
    for (const column of rightwards ? columns : [...columns].reverse()) {
      column.forEach((slot) => (slot.y = middle(rightwards ? slot.left : slot.right) ?? slot.y));
      spread(column.sort((a, b) => a.y - b.y));
    }
  }
}

/** @param {Slot[][]} columns */
function place(columns) {
  columns.forEach((column) => stack(column, () => 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of sweep % 2 ? columns : [...columns].reverse()) {
      stack(column, (slot) => middle([...slot.left, ...slot.right]) ?? slot.y);
    }
  }
}

/**
 * Puts a column's slots as near to their wishes as their order and sizes allow. Slots that would
 * overlap are pooled into a block, which sits at the mean of its members' wishes.
 * @param {Slot[]} column
 * @param {(slot: Slot) => number} wish
 */
function stack(column, wish) {
  /** @type {{sum: number, size: number}[]} */ const blocks = [];
  let depth = 0;
  const offsets = column.map((slot) => (depth += slot.height + GAP.y) - slot.height / 2);
  column.forEach((slot, i) => {
    const block = { sum: wish(slot) - offsets[i], size: 1 };
    for (
      let last;
      (last = blocks.at(-1)) && last.sum / last.size > block.sum / block.size;
      blocks.pop()
    ) {
      block.sum += last.sum;
      block.size += last.size;
    }
    blocks.push(block);
  });
  const shifts = blocks.flatMap(({ sum, size }) => Array(size).fill(sum / size));
  column.forEach((slot, i) => (slot.y = shifts[i] + offsets[i]));
}

/** @param {Slot[]} slots */
function middle(slots) {
  return slots.length ? slots.reduce((sum, slot) => sum + slot.y, 0) / slots.length : undefined;
}
