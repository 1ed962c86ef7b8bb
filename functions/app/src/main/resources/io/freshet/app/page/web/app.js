/** @import { Child } from "./dom.js" */
/** @import { Archive, Snapshot } from "./types.js" */
/** @import { View } from "./view.js" */
import { briefing, incidentPanel } from "./briefing.js";
import { Diagram } from "./diagram.js";
import { closest, html, patch } from "./dom.js";
import { noAssets, noMatch } from "./empty.js";
import { number } from "./format.js";
import { byUrgency } from "./gate-labels.js";
import { followDateField, gatesPage } from "./gates.js";
import { Header } from "./header.js";
import { incidentsPage } from "./incidents.js";
import { Model } from "./model.js";
import { overview } from "./overview.js";
import { assetPanel } from "./panel.js";
import { isOverview, matching, sceneOf, settle } from "./scene.js";
import { isMatch } from "./search.js";
import { covers } from "./selection.js";
import { AssetTable } from "./table.js";
import { Toolbar } from "./toolbar.js";
import { amend, currentView, go, tabOf, watchView } from "./view.js";
import { blank } from "./widgets.js";

/** The whole page, drawn from a snapshot and the view in the address. */
export class App {
  #header;
  #archive;
  #toolbar = new Toolbar();
  #diagram = new Diagram();
  #table = new AssetTable(() => this.#archive?.allMatching());
  #sheet = html("div", { class: "sheet" });
  #caption = html("p", { class: "caption", role: "status" });
  #stage = html(
    "div",
    { class: "stage" },
    this.#diagram.element,
    this.#table.element,
    this.#sheet,
    this.#caption,
  );
  #side = html("aside", { "aria-label": "Details" });
  /** @type {Model | undefined} */ #model;
  #sideSubject = "";
  /** Where the focus goes back to when the panel closes. @type {Element | null} */ #opener = null;

  /**
   * @param {Archive} [archive]
   * @param {Child[]} tools for the header
   */
  constructor(archive, ...tools) {
    this.#archive = archive;
    this.#header = new Header(tools);
    document.body.append(
      this.#header.element,
      html("main", {}, this.#toolbar.element, this.#stage),
      this.#side,
    );
    this.say();
    watchView(() => {
      this.#settle();
      this.draw();
    });
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !closest(event, "input, dialog")) go({ id: "" });
    });
    followDateField(this.#sheet);
  }

  /** @param {Snapshot} snapshot */
  show(snapshot) {
    const earlier = this.#model;
    const model = new Model(snapshot);
    this.#model = model;
    this.#diagram.noteStale(
      earlier ? model.staleSince(earlier).map(({ id }) => id) : [],
      (id) => model.byId.get(id)?.status === "stale",
    );
    if (!earlier?.snapshot.summary.assets) this.#settle();
    this.draw();
  }

  /**
   * Shows a message where there is no data yet.
   * @param {Child[]} message
   */
  say(...message) {
    this.#toolbar.element.hidden = true;
    this.#showSheet(...message);
  }

  draw() {
    const model = this.#model;
    if (!model) return;
    const view = currentView();
    const [tab, archive] = [tabOf(view), this.#archive];
    const isEmpty = model.snapshot.summary.assets === 0;
    if (!covers(model, view)) archive?.follow();
    this.#header.show(model, view);
    this.#toolbar.element.hidden = tab === "gates" || tab === "incidents" || isEmpty;
    this.#toolbar.show(model, view);
    patch(this.#caption);
    if (tab === "gates" && archive) this.#showSheet(gatesPage(model, view, archive));
    else if (tab === "incidents" && archive)
      this.#showSheet(incidentsPage(model, archive.incidentLog()));
    else if (isEmpty) this.#showSheet(noAssets(model));
    else if (!covers(model, view, "about", "suggest")) this.#showSheet(blank("Loading…"));
    else if (tab === "assets") this.#drawTable(model, view);
    else this.#drawLineage(model, view);
    this.#drawSide(model, view);
  }

  #settle() {
    if (!this.#model) return;
    const view = settle(this.#model, currentView());
    if (tabOf(view) === "gates") view.gate ||= byUrgency(this.#model.gates ?? [])[0]?.name ?? "";
    amend(view);
  }

  /**
   * @param {Model} model
   * @param {View} view
   */
  #drawTable(model, view) {
    const assets = matching(model, view).filter((asset) => isMatch(asset, view.q));
    if (assets.length === 0) return this.#showSheet(noMatch(model, view));
    this.#showOnly(this.#table.element);
    this.#table.show(model, assets, view);
  }

  /**
   * @param {Model} model
   * @param {View} view
   */
  #drawLineage(model, view) {
    const assets = matching(model, view);
    if (assets.length === 0) return this.#showSheet(noMatch(model, view));
    if (isOverview(view)) return this.#showSheet(overview(model, assets));
    const scene = sceneOf(model, view);
    this.#showOnly(this.#diagram.element);
    this.#diagram.show(scene, view, model.now);
    const drawn = scene.assets.length - scene.outside.size;
    if (drawn < scene.wanted) {
      const which = view.focus && !model.isSelection ? "nearest" : "most pressing";
      patch(
        this.#caption,
        `The ${number(drawn)} ${which} of ${number(scene.wanted)} assets. Search and the table reach them all.`,
      );
    }
  }

  /**
   * @param {Model} model
   * @param {View} view
   */
  #drawSide(model, view) {
    const { id } = view;
    const [moved, hadFocus] = [
      id !== this.#sideSubject,
      this.#side.contains(document.activeElement),
    ];
    this.#sideSubject = id;
    if (moved) this.#side.replaceChildren();
    this.#side.classList.toggle("chosen", id !== "");
    const past = model.byId.has(id) ? this.#archive?.pastOf(id) : undefined;
    if (id) patch(this.#side, assetPanel(model, id, past, covers(model, view)));
    else patch(this.#side, tabOf(view) === "gates" ? incidentPanel(model) : briefing(model, view));
    if (!moved) return;
    // From a link, the focus follows into the panel, and comes back. In the diagram it stays put.
    const fromLink = document.activeElement instanceof HTMLAnchorElement;
    if (fromLink) this.#opener = document.activeElement;
    if (id && (fromLink || hadFocus)) this.#side.querySelector("h2")?.focus();
    else if (hadFocus && this.#opener instanceof HTMLElement) this.#opener.focus();
  }

  /** @param {Child[]} content */
  #showSheet(...content) {
    this.#showOnly(this.#sheet);
    patch(this.#sheet, ...content);
  }

  /** @param {HTMLElement} shown */
  #showOnly(shown) {
    for (const element of [this.#diagram.element, this.#table.element, this.#sheet]) {
      element.hidden = element !== shown;
    }
  }
}
