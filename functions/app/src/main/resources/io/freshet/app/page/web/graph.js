/** @import { Link } from "./types.js" */

/**
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} value
 */
export function addTo(lists, key, value) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** @param {Link} link */
export function linkKey(link) {
  return `${link.from}\0${link.to}`;
}

/** Who reads whom. It may hold cycles. */
export class Graph {
  /** @type {Map<string, string[]>} */ #sources = new Map();
  /** @type {Map<string, string[]>} */ #readers = new Map();

  /** @param {Link[]} links */
  constructor(links) {
    for (const { from, to } of links) {
      addTo(this.#sources, to, from);
      addTo(this.#readers, from, to);
    }
  }

  /** @param {string} id */
  sources(id) {
    return this.#sources.get(id) ?? [];
  }

  /** @param {string} id */
  readers(id) {
    return this.#readers.get(id) ?? [];
  }

  /** @param {string} id */
  upstream(id) {
    return walk(id, (from) => this.sources(from));
  }

  /** @param {string} id */
  downstream(id) {
    return walk(id, (from) => this.readers(from));
  }

  /** @param {string} id */
  connected(id) {
    return walk(id, (from) => [...this.sources(from), ...this.readers(from)]);
  }
}

/**
 * @param {string} start
 * @param {(id: string) => string[]} next
 * @returns {Map<string, number>} the steps to each id, nearest first, with the start itself
 */
function walk(start, next) {
  const steps = new Map([[start, 0]]);
  for (const [id, distance] of steps) {
    for (const other of next(id)) {
      if (!steps.has(other)) steps.set(other, distance + 1);
    }
  }
  return steps;
}
