// The page's only way to the network.
/** @import { Keys } from "./keys.js" */
/** @import { Asset, AssetPast, Gate, GateDays, IncidentLog, Snapshot, Story } from "./types.js" */

const TIMEOUT = 60_000;
const PAST_ROWS = 50;
const RESOLVED_ROWS = 200;

/** The API wants a key, or another one. */
export class KeyRefused extends Error {}

/** The API has said no, so nothing was done. After any other failure, a write may have happened. */
export class Refused extends Error {}

export class Api {
  #keys;

  /** @param {Keys} keys */
  constructor(keys) {
    this.#keys = keys;
  }

  /**
   * @param {Record<string, string>} query
   * @returns {Promise<Snapshot>}
   */
  async snapshot(query) {
    const [estate, incidents, health] = await Promise.all([
      this.#get("overview", query),
      this.#pages("incidents", { state: "open,acknowledged" }),
      this.#get("health", {}),
    ]);
    return { ...estate, query, health, incidents: incidents.flatMap((page) => page.incidents) };
  }

  /**
   * @param {Record<string, string>} filters
   * @returns {Promise<Asset[]>}
   */
  async assets(filters) {
    return (await this.#pages("overview", filters)).flatMap((page) => page.nodes);
  }

  /**
   * @param {string} id
   * @returns {Promise<AssetPast>}
   */
  async past(id) {
    const query = { id, limit: String(PAST_ROWS) };
    const [{ commits }, { history, nextLink }] = await Promise.all([
      this.#get("commits", query),
      this.#get("history", query),
    ]);
    return { commits, history, hasOlderVerdicts: Boolean(nextLink) };
  }

  /**
   * @param {string} gate
   * @returns {Promise<GateDays>}
   */
  days(gate) {
    return this.#get(`${gateRoute(gate)}/days`, {});
  }

  /**
   * @param {string} gate
   * @param {string} period
   * @returns {Promise<Gate>}
   */
  period(gate, period) {
    return this.#get(gateRoute(gate), periodQuery(period));
  }

  /**
   * @param {string} gate
   * @param {string} period
   * @returns {Promise<Story>}
   */
  story(gate, period) {
    return this.#get(`${gateRoute(gate)}/explain`, periodQuery(period));
  }

  /** @returns {Promise<IncidentLog>} */
  async incidentLog() {
    const [{ incidents, nextLink }, { mutes }] = await Promise.all([
      this.#get("incidents", { state: "resolved", limit: String(RESOLVED_ROWS) }),
      this.#get("mutes", {}),
    ]);
    return { resolved: incidents, hasOlder: Boolean(nextLink), mutes };
  }

  /** Settles when the server answers at all. It reads no state, so it is the cheapest call. */
  ping() {
    return fetch("ui/icon.svg", {
      method: "HEAD",
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT),
    });
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {object | undefined} body
   * @param {string} key
   * @returns {Promise<{warnings?: string[], markerAt?: string}>}
   */
  write(method, route, body, key) {
    return send(route, key, { method, body: body && JSON.stringify(body) });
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
   * @param {string} route
   * @param {Record<string, string>} query
   */
  #get(route, query) {
    return send(`${route}?${new URLSearchParams(query)}`, this.#keys.read, {});
  }
}

/** @param {string} gate */
export function gateRoute(gate) {
  return `gates/${encodeURIComponent(gate)}`;
}

/**
 * @param {string} period a date alone stands for its latest period
 * @returns {Record<string, string>}
 */
function periodQuery(period) {
  return /t/i.test(period) ? { period } : { date: period };
}

/**
 * @param {string} address relative to the page, which is beside the routes
 * @param {string} key
 * @param {RequestInit} request
 */
async function send(address, key, request) {
  const response = await fetch(address, {
    ...request,
    headers: {
      ...(key && { "x-api-key": key }),
      ...(request.body && { "content-type": "application/json" }),
    },
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch((cause) => {
    const isSilent = cause.name === "TimeoutError";
    throw new Error(isSilent ? "Freshet is not answering." : "Freshet cannot be reached.", {
      cause,
    });
  });
  const { status } = response;
  const body = await response.json().catch(() => undefined);
  // When passes have stopped, /health says so with a 503 and its usual body.
  if (body && (response.ok || body.status === "down")) return body;
  const detail = body?.detail ?? `Freshet's answer (HTTP ${status}) cannot be read.`;
  if (status === 401 || (status === 403 && request.method)) throw new KeyRefused(detail);
  throw status >= 400 && status < 500 ? new Refused(detail) : new Error(detail);
}
