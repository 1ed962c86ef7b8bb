/** @import { Asset, Snapshot } from "./types.js" */
import { homeOf, severity } from "./assets.js";
import { addTo, Graph } from "./graph.js";

/** One snapshot, indexed for the questions that the page asks of it. */
export class Model {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.now = snapshot.asOf;
    this.assets = withoutIdleSystemTables(snapshot);
    this.gates = snapshot.gates;
    this.incidents = snapshot.incidents ?? [];
    this.health = snapshot.health;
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
    /** The assets with something wrong, and their root causes. @type {Set<string>} */
    this.problems = new Set();
    this.assets.forEach((asset) => this.#index(asset));
  }

  /** @param {Asset} asset */
  #index(asset) {
    const { lake, schema } = homeOf(asset.id);
    addTo(this.lakes, lake, asset);
    addTo(this.schemas, schema, asset);
    if (severity(asset) > 0) this.problems.add(asset.id);
    for (const cause of causesOf(asset)) {
      addTo(this.victims, cause, asset.id);
      this.problems.add(cause);
    }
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
   * The views and gates that wait for an asset.
   * @param {Asset} asset
   */
  blocks(asset) {
    const { id } = asset;
    const behind = asset.status === "fresh" ? [] : this.all(this.graph.downstream(id).keys());
    const views = new Set([
      ...(this.victims.get(id) ?? []),
      ...behind.filter((view) => view.status !== "fresh").map((view) => view.id),
      ...this.incidents.flatMap((incident) => (incident.rootCause === id ? incident.views : [])),
    ]);
    views.delete(id);
    const gates = (this.gates ?? []).filter(
      (gate) => gate.missing.includes(id) || gate.viewsBehind.includes(id),
    );
    return { views: [...views], gates };
  }
}

/**
 * Fabric's own tables are shown only where a view, a gate or an incident needs them.
 * @param {Snapshot} snapshot
 */
function withoutIdleSystemTables({ nodes, edges, gates, incidents }) {
  const needed = new Set([
    ...edges.flatMap((edge) => [edge.from, edge.to]),
    ...(gates ?? []).flatMap((gate) => gate.sources.map((source) => source.id)),
    ...(incidents ?? []).map((incident) => incident.rootCause),
  ]);
  return nodes.filter((asset) => !asset.system || needed.has(asset.id));
}

/**
 * The other assets that make one stale or unknown.
 * @param {Asset} asset
 */
export function causesOf(asset) {
  return [...new Set([...asset.rootCauses, ...asset.blockedBy])].filter((id) => id !== asset.id);
}
