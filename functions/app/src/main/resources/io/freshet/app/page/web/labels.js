// Fits text into a node.
import { NODE } from "./layers.js";

export const TEXT_LEFT = 36;
export const TEXT_WIDTH = NODE.width - TEXT_LEFT - 10;
export const NAME_SIZE = 13;
const FONTS = { name: `600 ${NAME_SIZE}px`, time: "11px", tag: "700 10px" };
/** The letters that are kept of a name's start, and before the place where it differs. */
const KEPT = { start: 5, before: 4 };
const ROUNDS = 3;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
/** @type {Map<string, number>} */ const widths = new Map();
let family = "";

/**
 * A label for each name. Names that would be cut to the same label lose what they share instead.
 * @param {string[]} names
 */
export function labelsOf(names) {
  const all = [...new Set(names)].map((name) => ({
    name,
    text: name,
    label: shorten(name, "name"),
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const alike of d3.group(all, ({ label }) => label).values()) {
      if (alike.length === 1) continue;
      const texts = alike.map(({ text }) => [...text]);
      const differs = texts[0].findIndex((letter, i) => texts.some((other) => other[i] !== letter));
      const from = (differs < 0 ? texts[0].length : differs) - KEPT.before;
      if (from <= KEPT.start + 1) continue;
      alike.forEach((each, i) => {
        each.text = [...texts[i].slice(0, KEPT.start), "…", ...texts[i].slice(from)].join("");
        each.label = shorten(each.text, "name", TEXT_WIDTH, 1 / 4);
      });
    }
  }
  return new Map(all.map(({ name, label }) => [name, label]));
}

/**
 * Cuts from the middle, since names in one lake tend to differ at their ends.
 * @param {string} text
 * @param {keyof typeof FONTS} font
 * @param {number} [room]
 * @param {number} [share] how much of what is kept is from the end
 */
export function shorten(text, font, room = TEXT_WIDTH, share = 1 / 2) {
  const letters = [...text];
  let shown = text;
  for (
    let kept = Math.min(letters.length - 1, 48);
    kept > 0 && measure(shown, font) > room;
    kept--
  ) {
    const tail = Math.floor(kept * share);
    shown = `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
  }
  return shown;
}

/**
 * @param {string} text
 * @param {keyof typeof FONTS} font
 */
export function measure(text, font) {
  let width = widths.get(font + text);
  if (width === undefined) {
    family ||= getComputedStyle(document.body).fontFamily;
    ruler.font = `${FONTS[font]} ${family}`;
    width = ruler.measureText(text).width;
    widths.set(font + text, width);
  }
  return width;
}
