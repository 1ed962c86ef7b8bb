/** @import { Point } from "./types.js" */
import { NODE } from "./layers.js";

const MARGIN = { x: 32, y: 52 };
const LARGEST_FIT = 1.25;
/** Below this scale, text is only noise. */
const LEGIBLE = 0.3;
/** Below this scale, names grow to fill their nodes. */
const COMFORTABLE = 0.7;

/** On a phone, the diagram opens no smaller than this, and leaves scrolling to the page. */
const PHONE = { media: matchMedia("(width < 860px)"), scale: 0.85 };

/** Pans and zooms a layer of an SVG. */
export class Camera {
  #frame;
  #zoom;

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} layer
   * @param {() => void} onMove
   */
  constructor(frame, layer, onMove) {
    this.#frame = frame;
    this.#zoom = /** @type {d3.ZoomBehavior<SVGSVGElement, unknown>} */ (d3.zoom())
      .scaleExtent([0.01, 3])
      .clickDistance(4)
      .filter(movesCamera)
      .on("zoom", ({ transform }) => {
        layer.setAttribute("transform", transform);
        frame.classList.toggle("far", transform.k < LEGIBLE);
        frame.classList.toggle("near", transform.k >= COMFORTABLE);
        onMove();
      });
    d3.select(frame).call(this.#zoom).on("dblclick.zoom", null);
    this.#followSwipes();
  }

  /** One finger moves the diagram sideways. The browser takes an upright swipe for the page. */
  #followSwipes() {
    /** @type {number | undefined} */ let last;
    this.#frame.addEventListener("pointerdown", (event) => {
      last =
        event.pointerType === "touch" && event.isPrimary && PHONE.media.matches
          ? event.clientX
          : undefined;
    });
    this.#frame.addEventListener("pointermove", ({ clientX, pointerType }) => {
      if (last === undefined || pointerType !== "touch") return;
      this.#zoom.translateBy(
        d3.select(this.#frame),
        (clientX - last) / d3.zoomTransform(this.#frame).k,
        0,
      );
      last = clientX;
    });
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

  /**
   * @param {Point[]} places
   * @param {Point} [first] what a phone shows instead, if they would be too small to read
   */
  fit(places, first) {
    const [left = 0, right = 0] = d3.extent(places, ({ x }) => x);
    const [top = 0, bottom = 0] = d3.extent(places, ({ y }) => y);
    const { width, height } = this.#size();
    const scale = Math.min(
      (width - 2 * MARGIN.x) / (right - left + NODE.width),
      (height - 2 * MARGIN.y) / (bottom - top + NODE.height),
      LARGEST_FIT,
    );
    if (first && PHONE.media.matches && scale < PHONE.scale) {
      const fitsUpright = (bottom - top + NODE.height) * PHONE.scale < height - MARGIN.y;
      const inset = (width / 2 - 16) / PHONE.scale - NODE.width / 2;
      const x = Math.max(left + inset, Math.min(first.x, right - inset));
      this.#centre({ x, y: fitsUpright ? (top + bottom) / 2 : first.y }, PHONE.scale);
    } else {
      this.#centre({ x: (left + right) / 2, y: (top + bottom) / 2 }, scale);
    }
  }

  /**
   * Moves only if the node is out of sight or too small to read.
   * @param {Point} place
   */
  reveal(place) {
    const { k } = d3.zoomTransform(this.#frame);
    if (k < LEGIBLE) this.#centre(place, 0.8);
    else if (!this.sees(place)) this.#centre(place, k);
  }

  /** @param {Point} place */
  sees(place) {
    const transform = d3.zoomTransform(this.#frame);
    const [x, y] = transform.apply([place.x, place.y]);
    const { width, height } = this.#size();
    const edge = (NODE.height / 2) * transform.k;
    return x >= 0 && x + NODE.width * transform.k <= width && y >= edge && y <= height - edge;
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

/** @param {MouseEvent & Partial<TouchEvent>} event */
function movesCamera({ type, button, ctrlKey, touches }) {
  if (type === "wheel") return ctrlKey || !PHONE.media.matches;
  if (touches) return touches.length > 1 || !PHONE.media.matches;
  return !ctrlKey && !button;
}
