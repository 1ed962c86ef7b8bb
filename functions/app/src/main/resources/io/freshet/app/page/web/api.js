// The page's only way to the network.
/** @import { AssetPast, GateDays, Snapshot } from "./types.js" */
import { recall, remember } from "./storage.js";

const TIMEOUT = 60_000;
const PAST_ROWS = 50;

/** The API wants a key, or another one. */
export class KeyRefused extends Error {}

export class Api {
  #key = recall("key");

  hasKey() {
    return this.#key !== "";
  }

  /**
   * @param {string} key empty to forget it
   * @param {boolean} [lasting] whether it outlives this tab
   */
  useKey(key, lasting) {
    this.#key = key;
    remember("key", key, lasting ? "localStorage" : "sessionStorage");
  }

  /** @returns {Promise<Snapshot>} */
  async snapshot() {
    const [lineage, gates, incidents, health] = await Promise.all([
      this.#pages("lineage", {}),
      this.#pages("gates", {}),
      this.#pages("incidents", { state: "open,acknowledged" }),
      this.#get("health", {}),
    ]);
    return {
      asOf: lineage[0].asOf,
      nodes: lineage.flatMap((page) => page.nodes),
      edges: lineage.flatMap((page) => page.edges),
      gates: gates.flatMap((page) => page.gates),
      incidents: incidents.flatMap((page) => page.incidents),
      health,
    };
  }

  /**
   * @param {string} id
   * @returns {Promise<AssetPast>}
   */
  async past(id) {
    const query = { id, limit: String(PAST_ROWS) };
    const [{ commits }, { history }] = await Promise.all([
      this.#get("commits", query),
      this.#get("history", query),
    ]);
    return { commits, history };
  }

  /**
   * @param {string} gate
   * @returns {Promise<GateDays>}
   */
  days(gate) {
    return this.#get(`gates/${encodeURIComponent(gate)}/days`, {});
  }

  /**
   * @param {string} route
   * @param {Record<string, string>} query
   */
  async #pages(route, query) {
    const pages = [await this.#get(route, { ...query, limit: "10000" })];
    // Only a link's query is used, so that the key goes to no address but the page's own.
    for (let link; (link = pages[pages.length - 1].nextLink);) {
      pages.push(await this.#get(route, Object.fromEntries(new URL(link).searchParams)));
    }
    return pages;
  }

  /**
   * @param {string} route relative to the page, which is beside the routes
   * @param {Record<string, string>} query
   */
  async #get(route, query) {
    const response = await fetch(`${route}?${new URLSearchParams(query)}`, {
      headers: this.#key ? { "x-api-key": this.#key } : {},
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT),
    }).catch((cause) => {
      throw new Error("Freshet cannot be reached.", { cause });
    });
    const body = await response.json().catch(() => undefined);
    if (response.status === 401) throw new KeyRefused(body?.detail);
    // When passes have stopped, /health says so with a 503 and its usual body.
    if (body && (response.ok || body.status === "down")) return body;
    throw new Error(body?.detail ?? `Freshet's answer (HTTP ${response.status}) cannot be read.`);
  }
}
