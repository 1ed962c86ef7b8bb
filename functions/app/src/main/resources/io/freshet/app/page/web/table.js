/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { Asset } from "./types.js" */
/** @import { View } from "./view.js" */
import { findingFlags, lastEvent, timelinessOf } from "./assets.js";
import { toCsv } from "./csv.js";
import { closest, html, patch } from "./dom.js";
import { count, duration, number, words } from "./format.js";
import { sizeOf } from "./scene.js";
import { go } from "./view.js";
import { assetLink, badge, moment, note } from "./widgets.js";

const PAGE_SIZE = 100;
const USUAL_SORT = "status";
const TIMELINESS = ["late", "atRisk", "unknown", "onTime"];
const COLLATOR = new Intl.Collator(undefined, { numeric: true });

/**
 * @typedef {object} Column
 * @property {string} name as the address has it
 * @property {string} title
 * @property {(asset: Asset) => string | number | undefined} key
 * @property {(asset: Asset, model: Model) => Child} cell
 */

/** @type {Column[]} */
const COLUMNS = [
  {
    name: "id",
    title: "Asset",
    key: ({ id }) => id,
    cell: ({ id, simulated }, model) => [
      assetLink(model, id),
      simulated && " ",
      simulated && badge("simulated"),
    ],
  },
  { name: "kind", title: "Kind", key: ({ kind }) => kind, cell: ({ kind }) => words(kind) },
  {
    name: "status",
    title: "Status",
    key: (asset) =>
      (asset.status === "fresh" ? 100 : asset.status === "stale" ? 0 : 50) - asset.urgency,
    cell: (asset) =>
      html(
        "span",
        { class: "badges" },
        [asset.status, ...findingFlags(asset)].map((flag) => badge(flag)),
      ),
  },
  {
    name: "timeliness",
    title: "Timeliness",
    key: (asset) =>
      timelinessOf(asset) === "noRule" ? undefined : TIMELINESS.indexOf(timelinessOf(asset)),
    cell: (asset) =>
      timelinessOf(asset) === "noRule" ? note("no rule") : badge(timelinessOf(asset)),
  },
  {
    name: "changed",
    title: "Last change",
    key: (asset) => lastEvent(asset)?.time,
    cell: (asset, { now }) => {
      const event = lastEvent(asset);
      return event && [event.verb === "changed by" && "by ", moment(event.time, now)];
    },
  },
  {
    name: "lag",
    title: "Stale for",
    key: ({ lagSeconds }) => lagSeconds,
    cell: ({ lagSeconds }) => lagSeconds !== undefined && duration(lagSeconds * 1000),
  },
  { name: "owner", title: "Owner", key: ({ owner }) => owner, cell: ({ owner }) => owner },
];

/** Every asset that the filters let through, a page at a time. */
export class AssetTable {
  /** @type {Asset[]} */ #sorted = [];
  /** Whether more assets match than were fetched. */
  #isCut = false;
  #isExporting = false;
  #fetchAll;
  #rows = html("div", { class: "scroller" });
  #footer = html("div", { class: "table-footer" });

  element = html("div", { class: "assets" }, this.#rows, this.#footer);

  /** @param {() => Promise<Asset[] | undefined> | undefined} fetchAll gives every asset that matches */
  constructor(fetchAll) {
    this.#fetchAll = fetchAll;
    this.element.addEventListener("click", (event) => {
      const { sort, page, csv } =
        /** @type {HTMLElement | null} */ (closest(event, "button"))?.dataset ?? {};
      if (sort) go({ sort, page: "" });
      if (page) go({ page });
      if (sort || page) this.#rows.scrollTop = 0;
      if (csv) this.#download();
    });
  }

  /**
   * @param {Model} model
   * @param {Asset[]} assets
   * @param {View} view
   */
  show(model, assets, view) {
    const descending = view.sort.startsWith("-");
    const named = (/** @type {string} */ name) => COLUMNS.find((column) => column.name === name);
    const column = named(view.sort.replace(/^-/, "")) ?? /** @type {Column} */ (named(USUAL_SORT));
    this.#sorted = sorted(assets, column, descending);
    const size = sizeOf(model, assets);
    this.#isCut = size > assets.length;
    const pages = Math.ceil(assets.length / PAGE_SIZE);
    const page = Math.max(1, Math.min(parseInt(view.page, 10) || 1, pages));
    const first = (page - 1) * PAGE_SIZE;
    const shown = this.#sorted.slice(first, first + PAGE_SIZE);
    patch(
      this.#rows,
      html(
        "table",
        {},
        html(
          "caption",
          { class: "unseen" },
          "Assets. The button in a column's heading sorts by it.",
        ),
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            COLUMNS.map((each) => heading(each, each === column, descending)),
          ),
        ),
        html(
          "tbody",
          {},
          shown.map((asset) => row(model, asset, asset.id === view.id)),
        ),
      ),
    );
    const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
      html("button", { type: "button", "data-page": to, disabled: to < 1 || to > pages }, label);
    const range = pages > 1 && `${number(first + 1)}–${number(first + shown.length)} of `;
    patch(
      this.#footer,
      html(
        "span",
        { role: "status" },
        range,
        this.#isCut && `the ${number(assets.length)} most pressing of `,
        count(size, "asset"),
      ),
      pages > 1 && [turn("Previous", page - 1), turn("Next", page + 1)],
      html("button", { type: "button", "data-csv": "all" }, "Export CSV"),
    );
  }

  async #download() {
    if (this.#isExporting) return;
    this.#isExporting = true;
    this.element.setAttribute("aria-busy", "true");
    const assets = this.#isCut ? await this.#fetchAll() : this.#sorted;
    this.#isExporting = false;
    this.element.removeAttribute("aria-busy");
    if (!assets) return;
    // Without the byte order mark, Excel does not read the file as UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", toCsv(assets)], { type: "text/csv" }));
    html("a", { href, download: "freshet-assets.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/**
 * Assets with no value come last, either way.
 * @param {Asset[]} assets
 * @param {Column} column
 * @param {boolean} descending
 */
function sorted(assets, { key }, descending) {
  return [...assets].sort((one, other) => {
    const [a, b] = [key(one), key(other)];
    if (a === undefined || b === undefined)
      return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" ? a - Number(b) : COLLATOR.compare(a, String(b));
    return descending ? -order : order;
  });
}

/**
 * @param {Column} column
 * @param {boolean} isSorted
 * @param {boolean} descending
 */
function heading({ name, title }, isSorted, descending) {
  return html(
    "th",
    {
      scope: "col",
      class: `column-${name}`,
      "aria-sort": isSorted && (descending ? "descending" : "ascending"),
    },
    html(
      "button",
      { type: "button", "data-sort": isSorted && !descending ? `-${name}` : name },
      title,
    ),
  );
}

/**
 * @param {Model} model
 * @param {Asset} asset
 * @param {boolean} selected
 */
function row(model, asset, selected) {
  return html(
    "tr",
    { "aria-current": selected && "true" },
    COLUMNS.map(({ cell, name }, i) =>
      html(i ? "td" : "th", { scope: i === 0 && "row", "data-column": name }, cell(asset, model)),
    ),
  );
}
