/** @import { Drawing } from "./layers.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Asset, Edge } from "./types.js" */
/** @import { View } from "./view.js" */
import { look } from "./assets.js";
import { Camera } from "./camera.js";
import { button, closest, html, patch, svg } from "./dom.js";
import { count, isOrAre } from "./format.js";
import { Graph, linkKey } from "./graph.js";
import { icon } from "./icons.js";
import { labelsOf } from "./labels.js";
import { extend, layOut } from "./layout.js";
import { isMatch } from "./search.js";
import { arrowHead, edgePath, nodeShape, qualifiersOf } from "./shapes.js";
import { go, toFocus, UNFILTERED } from "./view.js";

/** The lineage as nodes and edges. Nodes keep their places until the reader asks for another view. */
export class Diagram {
  #edgeLayer = svg("g");
  #nodeLayer = svg("g");
  #world = svg("g", {}, this.#edgeLayer, this.#nodeLayer);
  #frame = svg(
    "svg",
    { role: "group", "aria-label": "Lineage diagram. The arrow keys move between assets." },
    svg("defs", {}, ["plain", "stale", "lit"].map(arrowHead)),
    this.#world,
  );
  #camera = new Camera(this.#frame, this.#world, () => this.#tellUnseen());
  #graph = new Graph([]);
  /** @type {Drawing} */ #drawing = { places: new Map(), lanes: new Map() };
  #subject = "";
  #selected = "";
  /** The views that have gone stale and have not been on screen since. @type {Set<string>} */
  #unseen = new Set();
  #news = html("button", { type: "button", class: "news stale", hidden: true });

  element = html(
    "div",
    { class: "diagram" },
    this.#frame,
    html("div", { role: "status" }, this.#news),
    legend(),
    html(
      "div",
      { class: "controls" },
      button("Zoom in", () => this.#camera.zoomBy(1.4), icon("plus")),
      button("Zoom out", () => this.#camera.zoomBy(1 / 1.4), icon("minus")),
      button(
        "Fit to screen",
        () => this.#camera.fit([...this.#drawing.places.values()]),
        icon("fit"),
      ),
      button("Tidy the layout", () => this.#tidy(), icon("tidy")),
    ),
  );

  constructor() {
    const frame = this.#frame;
    frame.addEventListener(
      "pointerover",
      (event) => event.pointerType !== "touch" && this.#light(idAt(event)),
    );
    frame.addEventListener("pointerleave", () => this.#light(""));
    // The first click can move the camera, so the second may land on something else.
    let clicked = "";
    frame.addEventListener("click", (event) => {
      if (event.detail <= 1) go({ id: (clicked = idAt(event)) });
    });
    frame.addEventListener("dblclick", () => clicked && go(toFocus(clicked)));
    this.#news.addEventListener("click", () => this.#showUnseen());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("focusout", () => this.#light(""));
  }

  /**
   * @param {Scene} scene
   * @param {View} view
   * @param {string} now
   */
  show(scene, view, now) {
    const subject = [
      view.lake,
      view.schema,
      view.status,
      view.kind,
      view.owner,
      view.problems === "1",
      view.focus,
      view.direction,
      view.depth,
    ].join();
    const ids = scene.assets.map((asset) => asset.id);
    const continues = subject === this.#subject && ids.some((id) => this.#drawing.places.has(id));
    this.#subject = subject;
    this.#graph = new Graph(scene.edges);
    this.#join(scene, view, now);
    const isNewChoice = view.id !== this.#selected;
    this.#selected = view.id;
    if (continues) this.#move(extend(this.#drawing, ids, this.#graph));
    else this.#tidy();
    const place = this.#drawing.places.get(view.id);
    if (place && isNewChoice) this.#camera.reveal(place);
    this.#light(
      this.#nodeLayer.querySelector(".node:hover, .node:focus-visible")?.getAttribute("data-id") ??
        "",
    );
    this.#tellUnseen();
  }

  /**
   * @param {string[]} ids the views that have just gone stale
   * @param {(id: string) => boolean} isStale
   */
  noteStale(ids, isStale) {
    this.#unseen = new Set([...this.#unseen, ...ids].filter(isStale));
  }

  #tellUnseen() {
    for (const id of this.#unseen) {
      const place = this.#drawing.places.get(id);
      if (place && this.#camera.sees(place)) this.#unseen.delete(id);
    }
    const { size } = this.#unseen;
    this.#news.hidden = size === 0;
    patch(
      this.#news,
      `${count(size, "newly stale view")} ${isOrAre(size)} off screen. Show ${size === 1 ? "it" : "them"}`,
    );
  }

  #showUnseen() {
    const ids = [...this.#unseen];
    this.#unseen.clear();
    if (ids.every((id) => this.#drawing.places.has(id)))
      this.#camera.fit(ids.map((id) => this.#place(id)));
    else go({ ...UNFILTERED, status: "stale" });
  }

  #nodes() {
    return /** @type {d3.Selection<SVGGElement, Asset, SVGGElement, unknown>} */ (
      d3.select(this.#nodeLayer).selectChildren()
    );
  }

  #edges() {
    return /** @type {d3.Selection<SVGPathElement, Edge, SVGGElement, unknown>} */ (
      d3.select(this.#edgeLayer).selectChildren()
    );
  }

  /**
   * @param {Scene} scene
   * @param {View} view
   * @param {string} now
   */
  #join({ assets, edges, outside }, view, now) {
    const qualifiers = qualifiersOf(assets);
    const labels = labelsOf(assets.map(({ name }) => name));
    const tabStop = qualifiers.has(view.id) ? view.id : assets[0]?.id;
    this.#nodes()
      .data(assets, (asset) => asset.id)
      .join((enter) => enter.append("g").call(this.#dragging()))
      .attr("class", (asset) => `node ${look(asset)}`)
      .classed("outside", ({ id }) => outside.has(id))
      .classed("selected", ({ id }) => id === view.id)
      .classed("match", (asset) => view.q !== "" && isMatch(asset, view.q))
      .attr("data-id", ({ id }) => id)
      .attr("role", "button")
      .attr("tabindex", ({ id }) => (id === tabStop ? 0 : -1))

      .each((asset, i, all) =>
        patch(
          all[i],
          nodeShape(asset, labels.get(asset.name) ?? "", qualifiers.get(asset.id) ?? "", now),
        ),
      );
    this.#edges()
      .data(edges, linkKey)
      .join("path")
      .attr("class", (edge) => (edge.stale ? "edge stale" : "edge"))
      .attr("data-from", (edge) => edge.from)
      .attr("data-to", (edge) => edge.to);
    this.#frame.classList.toggle("searching", view.q !== "");
  }

  #tidy() {
    const assets = this.#nodes().data();
    this.#move(
      layOut(
        assets.map(({ id }) => id),
        this.#graph,
        this.#camera.aspect(),
      ),
    );
    const first =
      assets.find(({ id }) => id === this.#selected) ??
      d3.greatest(assets, ({ urgency }) => urgency);
    this.#camera.fit([...this.#drawing.places.values()], first && this.#place(first.id));
  }

  /**
   * @param {Drawing} drawing
   * @param {string} [only] the one node that has moved
   */
  #move(drawing, only) {
    this.#drawing = drawing;
    this.#nodes()
      .filter(({ id }) => !only || id === only)
      .attr("transform", ({ id }) => `translate(${this.#place(id).x},${this.#place(id).y})`);
    this.#edges()
      .filter(({ from, to }) => !only || from === only || to === only)
      .attr("d", (edge) => {
        if (only) drawing.lanes.delete(linkKey(edge));
        return edgePath(
          this.#place(edge.from),
          drawing.lanes.get(linkKey(edge)) ?? [],
          this.#place(edge.to),
        );
      });
  }

  /** @param {string} id */
  #place(id) {
    return this.#drawing.places.get(id) ?? { x: 0, y: 0 };
  }

  #dragging() {
    return /** @type {d3.DragBehavior<SVGGElement, Asset, unknown>} */ (d3.drag())
      .clickDistance(4)
      .touchable(false)
      .subject((_, { id }) => this.#place(id))
      .on("drag", ({ x, y }, { id }) => {
        this.#drawing.places.set(id, { x, y });
        this.#move(this.#drawing, id);
      });
  }

  /**
   * Lights the paths into and out of a node. With no node, the selected one's stay lit.
   * @param {string} hovered
   */
  #light(hovered) {
    const id = hovered || this.#selected;
    const [up, down] = [this.#graph.upstream(id), this.#graph.downstream(id)];
    this.#nodes().classed("lit", (asset) => up.has(asset.id) || down.has(asset.id));
    const isLit = (/** @type {Edge} */ { from, to }) => up.has(to) || down.has(from);
    // Edges share lanes and arrowheads, and the one that comes last lies on top.
    const layer = (/** @type {Edge} */ edge) => 2 * Number(isLit(edge)) + Number(edge.stale);
    this.#edges()
      .classed("lit", isLit)
      .sort((a, b) => layer(a) - layer(b));
    this.#frame.classList.toggle("tracing", hovered !== "");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const id = idAt(event);
    const next = id && this.#neighbour(id, event.key);
    if (next) {
      this.#nodes()
        .filter((asset) => asset.id === next)
        .node()
        ?.focus({ preventScroll: true });
      this.#camera.reveal(this.#place(next));
      this.#light(next);
    } else if (id && (event.key === "Enter" || event.key === " ")) {
      go({ id });
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Left and right follow the edges. Up and down go column by column, and so reach every node.
   * @param {string} id
   * @param {string} key
   */
  #neighbour(id, key) {
    const distance = (/** @type {string} */ other) =>
      Math.abs(this.#place(other).y - this.#place(id).y);
    if (key === "ArrowLeft") return d3.least(this.#graph.sources(id), distance);
    if (key === "ArrowRight") return d3.least(this.#graph.readers(id), distance);
    if (key !== "ArrowUp" && key !== "ArrowDown") return undefined;
    const ids = [...this.#drawing.places]
      .sort(([, a], [, b]) => a.x - b.x || a.y - b.y)
      .map(([each]) => each);
    return ids.at((ids.indexOf(id) + (key === "ArrowUp" ? -1 : 1)) % ids.length);
  }
}

/** @param {Event} event */
function idAt(event) {
  return closest(event, ".node")?.getAttribute("data-id") ?? "";
}

function legend() {
  return html(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    ["table", "view", "stale", "unknown", "late"].map((name) =>
      html(
        "li",
        { class: name },
        icon(name === "view" ? "materializedView" : name, { size: 14 }),
        name,
      ),
    ),
  );
}
