/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */
import { tally } from "./assets.js";
import { button, html, patch } from "./dom.js";
import { count, fullTime, when, ZONE } from "./format.js";
import { icon } from "./icons.js";
import { recall, remember } from "./storage.js";
import { hrefTo, tabOf } from "./view.js";
import { troubleBadges } from "./widgets.js";

/** The tabs, the totals and the theme. */
export class Header {
  #tabs = html("nav", { "aria-label": "Sections" });
  #totals = html("div", { class: "totals badges" });
  #asOf = html("span", { class: "as-of note" });

  /** @param {Child[]} tools */
  constructor(tools) {
    document.documentElement.dataset.theme = recall("theme");
    this.element = html(
      "header",
      {},
      html("h1", {}, icon("logo", { size: 20 }), "Freshet"),
      this.#tabs,
      this.#totals,
      this.#asOf,
      ...tools,
      button("Switch between light and dark", switchTheme, icon("theme")),
    );
  }

  /**
   * @param {Model} model
   * @param {View} view
   */
  show(model, view) {
    const tab = (/** @type {string} */ name, /** @type {string} */ title) => {
      const href = hrefTo({
        tab: name === "lineage" ? "" : name,
        gate: "",
        ...(name === "gates" && { id: "" }),
      });
      return html("a", { href, "aria-current": tabOf(view) === name && "page" }, title);
    };
    patch(
      this.#tabs,
      tab("lineage", "Lineage"),
      tab("assets", "Assets"),
      model.gates && tab("gates", "Gates"),
    );
    const counts = tally(model.assets);
    patch(
      this.#totals,
      html("span", { class: "note" }, count(counts.assets, "asset")),
      troubleBadges(counts),
    );
    // A file may be opened weeks later, so it names its day.
    patch(
      this.#asOf,
      model.health
        ? `As of ${when(model.now, model.now)} ${ZONE}`
        : `Exported ${fullTime(model.now)}`,
    );
    document.title = counts.stale ? `${counts.stale} stale · Freshet` : "Freshet";
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Coming back to the system's theme means following it again.
  dataset.theme = next === system ? "" : next;
  remember("theme", dataset.theme);
}
