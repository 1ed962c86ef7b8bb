// What is wrong, worst first. The headline, the header and the empty filter all say it from here, so
// that none of them can say that all is well while another does not.
/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */
import { count, isOrAre, number } from "./format.js";
import { isOverdue } from "./gate-labels.js";
import { tabOf, toGate, toTab, UNFILTERED } from "./view.js";

/**
 * @typedef {object} Trouble
 * @property {string} state its badge's
 * @property {string} brief
 * @property {string} sentence
 * @property {Partial<View>} change where to look
 */

/**
 * @param {Model} model
 * @param {View} view
 * @returns {Trouble[]}
 */
export function troublesOf(model, view) {
  const { summary, unreadable, rootCauseCount } = model.snapshot;
  const list = { ...UNFILTERED, ...toTab(tabOf(view) === "lineage" ? "lineage" : "assets") };
  const gates = (model.gates ?? []).filter(isOverdue);
  const incidents = model.incidents.length;
  const kinds = new Set(unreadable.map(({ kind }) => kind));
  const assets = /** @type {const} */ (["stale", "unknown", "late"])
    .filter((status) => summary[status] > 0)
    .map((status) => ({
      state: status,
      brief: `${number(summary[status])} ${status}`,
      sentence: `${number(summary[status])} of ${count(summary.assets, "asset")} ${isOrAre(summary[status])} ${status}`,
      change: { ...list, status },
    }));
  return [
    gates.length > 0 && {
      state: "late",
      brief: count(gates.length, "late gate"),
      sentence:
        gates.length === 1
          ? `The gate ${gates[0].name} is late`
          : `${number(gates.length)} gates are late`,
      change: toGate(gates[0].name),
    },
    unreadable.length > 0 && {
      state: "unreadable",
      brief: `${number(unreadable.length)} unreadable`,
      sentence:
        unreadable.length === 1
          ? `The ${unreadable[0].kind} ${unreadable[0].name} cannot be read`
          : `${count(unreadable.length, kinds.size === 1 ? unreadable[0].kind : "system")} cannot be read`,
      change:
        unreadable.length === 1
          ? { ...list, lake: unreadable[0].name }
          : { ...list, problems: "1" },
    },
    ...assets,
    assets.length === 0 &&
      rootCauseCount > 0 && {
        state: "warning",
        brief: `${number(rootCauseCount)} to check`,
        sentence: `${count(rootCauseCount, "asset")} ${rootCauseCount === 1 ? "needs" : "need"} a look`,
        change: { ...list, problems: "1" },
      },
    incidents > 0 && {
      state: "open",
      brief: count(incidents, "incident"),
      sentence: `${count(incidents, "incident")} ${isOrAre(incidents)} open`,
      change: { ...toTab("incidents"), id: "" },
    },
  ].filter((trouble) => trouble !== false);
}

/**
 * The headline when no trouble is known. It claims no more than has been seen.
 * @param {Model} model
 */
export function calmHeadline(model) {
  if (seesEverything(model)) return "Everything is fresh";
  if (model.snapshot.summary.assets === 0) return "No assets yet";
  return model.isLive ? "No known asset is stale" : "No asset in this file is stale";
}

/**
 * Whether knowing of no trouble means that there is none.
 * @param {Model} model
 */
export function seesEverything({ snapshot, health }) {
  return snapshot.summary.assets > 0 && health?.status === "ok" && snapshot.blindSpots === 0;
}

/** @param {Model} model */
export function warningsOf({ snapshot, health }) {
  const all = [
    snapshot.partial ?? [],
    health?.configErrors ?? [],
    health?.warnings ?? [],
    snapshot.warnings,
  ];
  return [...new Set(all.flat())];
}
