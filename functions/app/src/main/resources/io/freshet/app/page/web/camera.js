/** @import { Point } from "./types.js" */
import { NODE } from "./layers.js";

const MARGIN = { x: 32, y: 52 };
const LARGEST_FIT = 1.25;
/** Below this scale, text is only noise. */
const LEGIBLE = 0.3;
/** Below this scale, names grow to fill their nodes. */
const COMFORTABLE = 0.7;

/** Pans and zooms a layer of an SVG. */
export class Camera {
  #frame;
  #zoom;

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} layer
   */
  constructor(frame, layer) {
    this.#frame = frame;
    this.#zoom = /** @type {d3.ZoomBehavior<SVGSVGElement, unknown>} */ (d3.zoom())
      .scaleExtent([0.01, 3])
      .clickDistance(4)
      .on("zoom", ({ transform }) => {
        layer.setAttribute("transform", transform);
        frame.classList.toggle("far", transform.k < LEGIBLE);
        frame.classList.toggle("near", transform.k >= COMFORTABLE);
      });
    d3.select(frame).call(this.#zoom).on("dblclick.zoom", null);
  }

  /** The frame's width over its height. */
  aspect() {
    const { width, height } = this.#size();
    return width / height;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#zoom.scaleBy(d3.select(this.#frame), factor);
  }

  /** @param {Point[]} places */
  fit(places) {
    const [left = 0, right = 0] = d3.extent(places, ({ x }) => x);
    const [top = 0, bottom = 0] = d3.extent(places, ({ y }) => y);
    const { width, height } = this.#size();
    const scale = Math.min(
      (width - 2 * MARGIN.x) / (right - left + NODE.width),
      (height - 2 * MARGIN.y) / (bottom - top + NODE.height),
      LARGEST_FIT,
    );
    this.#centre({ x: (left + right) / 2, y: (top + bottom) / 2 }, scale);
  }

  /**
   * Moves only if the node is out of sight or too small to read.
   * @param {Point} place
   */
  reveal(place) {
    const transform = d3.zoomTransform(this.#frame);
    const [x, y] = transform.apply([place.x, place.y]);
    const { width, height } = this.#size();
    const { k } = transform;
    const edge = (NODE.height / 2) * k;
    const inSight = x >= 0 && x + NODE.width * k <= width && y >= edge && y <= height - edge;
    if (k < LEGIBLE) this.#centre(place, 0.8);
    else if (!inSight) this.#centre(place, k);
  }

  /**
   * @param {Point} place
   * @param {number} scale
   */
  #centre({ x, y }, scale) {
    const { width, height } = this.#size();
    const moved = d3.zoomIdentity.translate(width / 2, height / 2).scale(scale);
    this.#zoom.transform(d3.select(this.#frame), moved.translate(-x - NODE.width / 2, -y));
  }

  /** A notebook may run the page before its frame has a size. */
  #size() {
    const { width, height } = this.#frame.getBoundingClientRect();
    return { width: Math.max(width, 200), height: Math.max(height, 200) };
  }
}
