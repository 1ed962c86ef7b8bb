import { svg } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";

// Strokes on a grid of 16. An asset's kind or a state is the name of its icon.
const PATHS = new Map(
  Object.entries({
    table: "M2 2.5h12v11H2zM2 6.2h12M2 9.8h12M6.3 6.2v7.3",
    materializedView: "M8 2l6.3 3L8 8L1.7 5zM1.7 8.2L8 11.2l6.3-3M1.7 11.2L8 14.2l6.3-3",
    streamingTable:
      "M2 4q1.5-2 3 0t3 0t3 0t3 0M2 8q1.5-2 3 0t3 0t3 0t3 0M2 12q1.5-2 3 0t3 0t3 0t3 0",
    view: "M1.3 8Q4 3.5 8 3.5T14.7 8Q12 12.5 8 12.5T1.3 8zM8 6.2a1.8 1.8 0 1 0 0 3.6a1.8 1.8 0 0 0 0-3.6z",
    semanticModel: "M2 13.5h12M4 11V8M8 11V3M12 11V6",
    function: "M12 2.7Q9 1.5 8.5 5l-1 6Q7 14.5 4 13.3M5 6.7h6.5",
    external: "M7 3H2.5v10.5H13V9M10 2h4v4M14 2L7.5 8.5",
    job: `${RING}M6.6 5.4L10.7 8l-4.1 2.6z`,
    file: "M3.5 1.7h5.7l3.3 3.3v9.3h-9zM9 1.7v3.5h3.5M5.8 8.5h4.4M5.8 11.2h4.4",
    gate: "M3 2v12M13 2v12M3 5h10M3 11h10M3 11l10-6",
    other: "M8 1.7l5.5 3.1v6.4L8 14.3l-5.5-3.1V4.8z",
    simulated: "M5.5 2h5M6.5 2v4.5L2.7 13.5h10.6L9.5 6.5V2M4.5 10.3h7",
    good: "M3 8.5l3.3 3.3L13 4.7",
    stale: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
    unknown: "M5 5.5a3 3 0 1 1 4.5 2.6Q8 9 8 10.5M8 13.5v.1",
    late: `${RING}M8 4.5V8l2.5 1.5`,
    waiting: "M4 2h8M4 14h8M5 2v2.5L11 11.5V14M11 2v2.5L5 11.5V14",
    held: "M5.5 3v10M10.5 3v10",
    force: "M9 1.7L3.5 9h4L7 14.3L12.5 7h-4z",
    muted: "M2 6h2.5L8 3v10L4.5 10H2zM10.5 6l4 4M14.5 6l-4 4",
    previous: "M10 3L5 8l5 5",
    next: "M6 3l5 5l-5 5",
    cross: "M4 4l8 8M12 4l-8 8",
    minus: "M3 8h10",
    plus: "M3 8h10M8 3v10",
    fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
    tidy: "M2 2.5h4v4H2zM2 9.5h4v4H2zM10 6h4v4h-4zM6 4.5h2v7H6M8 8h2",
    search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9zM10.3 10.3L14 14",
    refresh: "M13.5 8a5.5 5.5 0 1 1-1.8-4.1L13.5 5.5M13.5 2v3.5H10",
    theme: `${RING}M8 1.75v12.5M8 5h5M8 8h6M8 11h5`,
    logo: "M1.5 3.5c5 0 4 4.5 8 4.5M1.5 12.5c5 0 4-4.5 8-4.5M1.5 8h13M12 5.3L14.7 8L12 10.7",
  }),
);

/**
 * @param {string} name a plain shape stands in for one that we do not know
 * @param {{x?: number, y?: number, size?: number}} place
 */
export function icon(name, { x, y, size = 16 } = {}) {
  return svg(
    "svg",
    { class: "icon", x, y, width: size, height: size, viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: PATHS.get(name) ?? PATHS.get("other") }),
  );
}
