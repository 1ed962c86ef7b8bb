/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */

import { button, html, patch } from "./dom.js";
import { count, fullTime, when, ZONE } from "./format.js";
import { icon } from "./icons.js";
import { recall, remember } from "./storage.js";
import { troublesOf } from "./troubles.js";
import { hrefTo, tabOf, toTab, UNFILTERED } from "./view.js";
import { badge, link } from "./widgets.js";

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
        ...toTab(name),
        ...((name === "gates" || name === "incidents") && { id: "" }),
      });
      return html("a", { href, "aria-current": tabOf(view) === name && "page" }, title);
    };
    patch(
      this.#tabs,
      tab("lineage", "Lineage"),
      tab("assets", "Assets"),
      model.isLive && [tab("gates", "Gates"), tab("incidents", "Incidents")],
    );
    const troubles = troublesOf(model, view);
    const all = hrefTo({ ...UNFILTERED, ...toTab("assets") });
    patch(
      this.#totals,
      html("a", { class: "note", href: all }, count(model.snapshot.summary.assets, "asset")),
      model.snapshot.partial && badge("warning", "partial"),
      troubles.map(({ change, state, brief }) => link(change, badge(state, brief))),
    );
    // A file may be opened weeks later, so it names its day.
    patch(
      this.#asOf,
      model.isLive
        ? `As of ${when(model.now, model.now)} ${ZONE}`
        : `Exported ${fullTime(model.now)}`,
    );
    document.title = troubles.length > 0 ? `${troubles[0].brief} · Freshet` : "Freshet";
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
