/** @import { Asset, Snapshot } from "./types.js" */
import { homeOf } from "./assets.js";
import { addTo, Graph } from "./graph.js";

/** One snapshot, indexed for the questions that the page asks of it. */
export class Model {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.snapshot = snapshot;
    this.now = snapshot.asOf;
    this.assets = snapshot.nodes;
    this.gates = snapshot.gates;
    this.incidents = snapshot.incidents ?? [];
    this.health = snapshot.health;
    /** Whether it is served, and not an exported file. */
    this.isLive = snapshot.health !== undefined;
    /** Whether the estate is so large that the assets are only those that one view needs. */
    this.isSelection = snapshot.schemas !== undefined;
    this.byId = new Map(this.assets.map((asset) => [asset.id, asset]));
    this.edges = snapshot.edges.filter(
      (edge) => this.byId.has(edge.from) && this.byId.has(edge.to),
    );
    this.graph = new Graph(this.edges);
    /** The assets in each lake, and in each schema. @type {Map<string, Asset[]>} */
    this.lakes = new Map();
    /** @type {Map<string, Asset[]>} */
    this.schemas = new Map();
    /** For each root cause, the assets that are stale or unknown by it. @type {Map<string, string[]>} */
    this.victims = new Map();
    this.assets.forEach((asset) => this.#index(asset));
  }

  /** @param {Asset} asset */
  #index(asset) {
    const { lake, schema } = homeOf(asset.id);
    addTo(this.lakes, lake, asset);
    addTo(this.schemas, schema, asset);
    if (asset.status !== "fresh")
      causesOf(asset).forEach((cause) => addTo(this.victims, cause, asset.id));
  }

  /**
   * Looks up as the API does: letter case is ignored where that is unambiguous.
   * @param {string} id
   */
  find(id) {
    if (!id || this.byId.has(id)) return this.byId.get(id);
    const alike = this.assets.filter((asset) => asset.id.toLowerCase() === id.toLowerCase());
    return alike.length === 1 ? alike[0] : undefined;
  }

  /** @param {Iterable<string>} ids */
  all(ids) {
    return [...ids].flatMap((id) => this.byId.get(id) ?? []);
  }

  /**
   * The views that are behind because of an asset, and the gates that wait for it.
   * @param {Asset} asset
   */
  blocks({ id, status }) {
    const after = status === "fresh" ? [] : this.all(this.graph.downstream(id).keys());
    const views = new Set([
      ...(this.victims.get(id) ?? []),
      ...after.filter((view) => view.status !== "fresh").map((view) => view.id),
    ]);
    views.delete(id);
    const gates = (this.gates ?? []).filter(
      (gate) => gate.missing.includes(id) || gate.viewsBehind.includes(id),
    );
    return { views: [...views], gates };
  }

  /**
   * The assets that are stale now, and were not in an earlier snapshot.
   * @param {Model} earlier
   */
  staleSince(earlier) {
    const wasFine = (/** @type {string} */ id) =>
      earlier.byId.has(id) && earlier.byId.get(id)?.status !== "stale";
    return this.assets.filter(({ id, status }) => status === "stale" && wasFine(id));
  }
}

/**
 * The other assets that make one stale or unknown.
 * @param {Asset} asset
 */
export function causesOf(asset) {
  return [...new Set([...asset.rootCauses, ...asset.blockedBy])].filter((id) => id !== asset.id);
}
