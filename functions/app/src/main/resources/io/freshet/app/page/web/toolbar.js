/** @import { Model } from "./model.js" */
/** @import { View } from "./view.js" */
import { html, patch } from "./dom.js";
import { words } from "./format.js";
import { icon } from "./icons.js";
import { Search } from "./search.js";
import { STATES } from "./selection.js";
import { AFRESH, currentView, go, hrefTo, tabOf } from "./view.js";

/** The search box and the filters. A focus stands in for the lake and schema. */
export class Toolbar {
  #search = new Search();
  #lake = select("Lake", (lake) => go({ ...AFRESH, lake, schema: "" }));
  #status = select("Status", (status) => narrow({ status }));
  #kind = select("Kind", (kind) => narrow({ kind }));
  #owner = select("Owner", (owner) => narrow({ owner }));
  #problems = checkbox((on) => narrow({ problems: on ? "1" : "0" }));
  #group = checkbox((on) => go({ ...AFRESH, group: on ? "1" : "0" }));
  #groupLabel = html("label", {}, this.#group, "Group by schema");
  #direction = select("Direction", (direction) => go({ direction, id: currentView().focus }));
  #depth = select("Depth", (depth) => go({ depth, id: currentView().focus }));
  #chip = html("span", { class: "chip" });

  element = html(
    "div",
    { class: "toolbar", role: "search" },
    this.#search.element,
    html(
      "div",
      { class: "filters" },
      this.#chip,
      this.#direction,
      this.#depth,
      this.#lake,
      this.#status,
      this.#kind,
      this.#owner,
      html("label", {}, this.#problems, "Problems only"),
      this.#groupLabel,
    ),
  );

  /**
   * @param {Model} model
   * @param {View} view
   */
  show(model, view) {
    const focused = view.focus !== "";
    this.#search.show(model);
    const { lakes, kinds, owners } = model.snapshot;
    offer(this.#lake, [["", "All lakes"], ...lakes.map((lake) => [lake, lake])], view.lake);
    offer(
      this.#status,
      [["", "Any status"], ...STATES.map((state) => [state, words(state)])],
      view.status,
    );
    offer(this.#kind, [["", "Any kind"], ...kinds.map((kind) => [kind, words(kind)])], view.kind);
    offer(this.#owner, [["", "Any owner"], ...owners.map((owner) => [owner, owner])], view.owner);
    this.#owner.hidden = owners.length === 0 && !view.owner;
    const directions = [
      ["", "Both ways"],
      ["upstream", "Upstream"],
      ["downstream", "Downstream"],
    ];
    offer(this.#direction, directions, view.direction === "both" ? "" : view.direction);
    const depths = ["1", "2", "3", "4", "5"].map((depth) => [depth, `Depth ${depth}`]);
    offer(this.#depth, [...depths, ["all", "Any depth"]], view.depth || "all");
    this.#problems.checked = view.problems === "1";
    this.#group.checked = view.group === "1";
    this.#lake.hidden = focused;
    this.#direction.hidden = this.#depth.hidden = !focused;
    this.#groupLabel.hidden = focused || tabOf(view) !== "lineage";
    this.#chip.hidden = !focused && !view.schema;
    const label = focused ? "Clear the focus" : "Leave the schema";
    patch(
      this.#chip,
      html("span", {}, focused ? `Around ${view.focus}` : view.schema),
      html(
        "a",
        {
          href: hrefTo(focused ? AFRESH : { ...AFRESH, schema: "", problems: "" }),
          title: label,
          "aria-label": label,
        },
        icon("cross", { size: 12 }),
      ),
    );
  }
}

/**
 * Changes a filter, and stays around the focus if there is one.
 * @param {Partial<View>} change
 */
function narrow(change) {
  const { focus } = currentView();
  go({ ...(focus ? { id: focus, page: "" } : AFRESH), ...change });
}

/**
 * @param {string} label
 * @param {(value: string) => void} onChange
 */
function select(label, onChange) {
  const element = html("select", { "aria-label": label });
  element.addEventListener("change", () => onChange(element.value));
  return element;
}

/** @param {(checked: boolean) => void} onChange */
function checkbox(onChange) {
  const element = html("input", { type: "checkbox" });
  element.addEventListener("change", () => onChange(element.checked));
  return element;
}

/**
 * @param {HTMLSelectElement} element
 * @param {string[][]} choices each a value and its label
 * @param {string} chosen it is added if it is none of them, since an address can say anything
 */
function offer(element, choices, chosen) {
  const all = choices.some(([value]) => value === chosen)
    ? choices
    : [...choices, [chosen, chosen]];
  patch(
    element,
    all.map(([value, label]) => html("option", { value }, label)),
  );
  if (element.value !== chosen) element.value = chosen;
}
