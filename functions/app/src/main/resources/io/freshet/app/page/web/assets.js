/** @import { Asset } from "./types.js" */

const VIEW_KINDS = new Set([
  "materializedView",
  "streamingTable",
  "view",
  "function",
  "semanticModel",
]);

// The parts of an id are joined by dots, and one that holds a dot is back-quoted.
const PART = /(?:`[^`]*`|[^.])+/g;

/** @param {Asset} asset */
export function isView(asset) {
  return VIEW_KINDS.has(asset.kind) || (asset.kind !== "job" && asset.sources.length > 0);
}

/**
 * The class that colours an asset. Only a fresh one may be green or blue.
 * @param {Asset} asset
 */
export function look(asset) {
  if (asset.status === "fresh") return isView(asset) ? "view" : "table";
  return asset.status === "stale" ? "stale" : "unknown";
}

/**
 * An asset that a late gate waits for is late, with or without a rule of its own.
 * @param {Asset} asset
 */
export function timelinessOf(asset) {
  return asset.lateFor ? "late" : asset.timeliness;
}

/**
 * The checks of its rows and columns that found something.
 * @param {Asset} asset
 */
function findingsOf({ checks = [] }) {
  return checks.filter(({ result }) => result === "failed" || result === "warning");
}

/**
 * Words for what is wrong with an asset, and for one that is not real.
 * @param {Asset} asset
 */
export function flagsOf(asset) {
  const timeliness = timelinessOf(asset);
  return [
    ...(asset.simulated ? ["simulated"] : []),
    ...(asset.status === "fresh" ? [] : [asset.status]),
    ...(timeliness === "late" || timeliness === "atRisk" ? [timeliness] : []),
    ...findingFlags(asset),
  ];
}

/** @param {Asset} asset */
export function findingFlags(asset) {
  return [...new Set(findingsOf(asset).map(({ check }) => (check === "volume" ? "rows" : check)))];
}

/**
 * What last happened to it, if that is known.
 * @param {Asset} asset
 */
export function lastEvent(asset) {
  if (asset.lastRefreshTime) {
    return { verb: asset.kind === "job" ? "ran" : "refreshed", time: asset.lastRefreshTime };
  }
  if (asset.lastDataChangeTime) {
    return { verb: asset.kind === "file" ? "arrived" : "changed", time: asset.lastDataChangeTime };
  }
  if (asset.lastDataChangeNoLaterThan) {
    return { verb: "changed by", time: asset.lastDataChangeNoLaterThan };
  }
  return undefined;
}

/**
 * @param {string} id
 * @returns {{lake: string, schema: string}} the schema is the start of the id, lake included
 */
export function homeOf(id) {
  const parts = id.match(PART) ?? [id];
  return { lake: parts[0], schema: parts.slice(0, parts.length > 2 ? 2 : 1).join(".") };
}

/** @param {Asset[]} assets */
export function tally(assets) {
  const counts = { assets: assets.length, fresh: 0, stale: 0, unknown: 0, late: 0 };
  for (const asset of assets) {
    const { status } = asset;
    counts[status === "fresh" || status === "stale" ? status : "unknown"]++;
    if (timelinessOf(asset) === "late") counts.late++;
  }
  return counts;
}
