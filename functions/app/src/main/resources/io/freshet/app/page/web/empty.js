// What the page says when it has nothing to draw.
/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */
import { seesEverything, troublesOf } from "./troubles.js";
import { UNFILTERED } from "./view.js";
import { blank, code, link } from "./widgets.js";

/** @param {Model} model */
export function noAssets({ health, snapshot }) {
  if (snapshot.unreadable.length > 0) {
    return blank("Nothing could be read", [
      "The warnings say why, and ",
      code("freshet doctor"),
      " names the fix.",
    ]);
  }
  if (health && !health.lastPassAt) {
    return blank(
      "Waiting for the first pass",
      "Freshet has not read the lakes yet. This page fills in by itself once it has.",
      [
        "If that takes more than five minutes, check the ",
        code("SnapshotFreshness"),
        " timer and its log, or run ",
        code("freshet doctor"),
        ".",
      ],
    );
  }
  return blank(
    "No tables were found",
    [
      "A lake is a lakehouse, or a folder with tables below it, each with a ",
      code("_delta_log"),
      ".",
    ],
    [
      "Check each lake's ",
      code("url"),
      " in the config. ",
      code("freshet doctor"),
      " tests the access to it, and ",
      code("freshet demo"),
      " shows a sample.",
    ],
  );
}

/**
 * @param {Model} model
 * @param {View} view
 */
export function noMatch(model, view) {
  const all = link({ ...UNFILTERED, problems: "0" }, "Show all assets");
  if (view.focus) {
    if (!model.byId.has(view.focus)) return blank(`There is no asset “${view.focus}”`, all);
  } else if (view.lake && !model.snapshot.lakes.includes(view.lake)) {
    return blank(
      `No assets are known in the lake “${view.lake}”`,
      "If it cannot be read, the warnings say why.",
      all,
    );
  } else if (view.problems === "1" && !view.q && !view.status && !view.kind && !view.owner) {
    const troubles = troublesOf(model, view);
    if (troubles.length === 0 && seesEverything(model)) {
      return blank("No problems", "Nothing is stale, late or unknown.", all);
    }
    const elsewhere = troubles.map(({ change, sentence }) => link(change, sentence));
    return blank("No asset here has a problem", ...elsewhere, all);
  }
  return blank("No asset matches", all);
}
