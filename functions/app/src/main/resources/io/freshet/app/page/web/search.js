/** @import { Model } from "./model.js" */
/** @import { Asset } from "./types.js" */
import { closest, html, patch } from "./dom.js";
import { number } from "./format.js";
import { icon } from "./icons.js";
import { covers } from "./selection.js";
import { amend, currentView, go, tabOf } from "./view.js";
import { badge, kindIcon } from "./widgets.js";

const SUGGESTIONS = 8;

/**
 * Every word must be somewhere in the id or the owner.
 * @param {Asset} asset
 * @param {string} query
 */
export function isMatch(asset, query) {
  const text = `${asset.id} ${asset.owner ?? ""}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The search box. Over the diagram it suggests assets from every lake; over the table it filters. */
export class Search {
  #input = html("input", {
    type: "search",
    placeholder: "Search assets",
    "aria-label": "Search assets",
    "aria-keyshortcuts": "/",
    role: "combobox",
    "aria-controls": "suggestions",
    "aria-autocomplete": "list",
    autocomplete: "off",
    spellcheck: "false",
  });
  #list = html("ul", { id: "suggestions", role: "listbox", "aria-label": "Matching assets" });
  #footer = html("p", { class: "note", role: "status" });
  #popup = html("div", { class: "suggestions", hidden: true }, this.#list, this.#footer);

  /** @type {Asset[]} */ #shown = [];
  #active = 0;
  /** @type {Model | undefined} */ #model;

  element = html("div", { class: "search" }, icon("search"), this.#input, this.#popup);

  constructor() {
    this.#input.addEventListener("input", () => {
      this.#active = 0;
      // Typing is not a step for the Back button.
      amend({ q: this.#input.value, page: "" });
      go({});
    });
    this.#input.addEventListener("focus", () => this.#suggest());
    this.#input.addEventListener("blur", () => this.#suggest());
    this.#input.addEventListener("keydown", (event) => this.#press(event));
    this.#popup.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const id = closest(event, "li")?.getAttribute("data-id");
      if (id) choose(id);
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || closest(event, "input")) return;
      event.preventDefault();
      this.#input.focus();
    });
  }

  /** @param {Model} model */
  show(model) {
    this.#model = model;
    if (this.#input.value !== currentView().q) this.#input.value = currentView().q;
    this.#suggest();
  }

  #suggest() {
    const view = currentView();
    const query = view.q.trim().toLowerCase();
    const open =
      query !== "" && document.activeElement === this.#input && tabOf(view) === "lineage";
    const model = this.#model;
    const found = open && model ? model.assets.filter((asset) => isMatch(asset, query)) : [];
    const distance = (/** @type {Asset} */ { name }) =>
      name.toLowerCase().startsWith(query) ? name.length : Infinity;
    this.#shown = d3.sort(found, distance).slice(0, SUGGESTIONS);
    this.#popup.hidden = !open;
    this.#input.setAttribute("aria-expanded", String(open));
    this.#input.setAttribute(
      "aria-activedescendant",
      found.length ? `suggestion-${this.#active}` : "",
    );
    patch(
      this.#list,
      this.#shown.map((asset, i) => option(asset, i, i === this.#active)),
    );
    const more = found.length - this.#shown.length;
    const rest = model?.isSelection ? "The Assets tab lists more." : `And ${number(more)} more.`;
    if (model && !covers(model, view)) patch(this.#footer, "Searching…");
    else patch(this.#footer, found.length === 0 ? "No asset matches." : more > 0 && rest);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    // While the box has text, the browser clears it on Escape.
    if (event.key === "Escape" && this.#input.value === "") go({ id: "" });
    const size = this.#shown.length;
    if (size === 0) return;
    if (event.key === "Enter") choose(this.#shown[Math.min(this.#active, size - 1)].id);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.#active = (this.#active + (event.key === "ArrowDown" ? 1 : size - 1)) % size;
      this.#suggest();
    }
  }
}

/** @param {string} id */
function choose(id) {
  // The search is over, so Back must not return to it.
  amend({ q: "" });
  go({ id });
}

/**
 * @param {Asset} asset
 * @param {number} index
 * @param {boolean} active
 */
function option(asset, index, active) {
  return html(
    "li",
    {
      id: `suggestion-${index}`,
      role: "option",
      "aria-selected": String(active),
      "data-id": asset.id,
    },
    html("span", { class: "asset" }, kindIcon(asset), html("span", {}, asset.id)),
    asset.status !== "fresh" && badge(asset.status),
  );
}
