// A browser may refuse storage, as it does in a sandboxed frame. The page then forgets on closing.

/** @typedef {"localStorage" | "sessionStorage"} Place */

/** @type {Place[]} */
const PLACES = ["sessionStorage", "localStorage"];

/** @param {string} name */
export function recall(name) {
  try {
    return PLACES.map((place) => window[place].getItem(`freshet.${name}`)).find(Boolean) ?? "";
  } catch {
    return "";
  }
}

/**
 * Forgets a value, and leaves any other that is stored under the same name.
 * @param {string} name
 * @param {string} value
 */
export function discard(name, value) {
  try {
    PLACES.filter((place) => window[place].getItem(`freshet.${name}`) === value).forEach((place) =>
      window[place].removeItem(`freshet.${name}`),
    );
  } catch {
    // See above.
  }
}

/**
 * @param {string} name
 * @param {string} value empty to forget it
 * @param {Place} [place]
 */
export function remember(name, value, place = "localStorage") {
  try {
    PLACES.forEach((each) => window[each].removeItem(`freshet.${name}`));
    if (value) window[place].setItem(`freshet.${name}`, value);
  } catch {
    // See above.
  }
}
