/** @import { Asked } from "./types.js" */

/**
 * The answer about the one subject that is on screen. An old answer stays until the next arrives.
 * @template T
 */
export class Latest {
  #fetch;
  #onAnswer;
  /** @type {string | undefined} */ #subject;
  #expired = true;
  #isAsking = false;
  #requests = 0;
  /** @type {Asked<T>} */ #asked = {};

  /**
   * @param {(...subject: string[]) => Promise<T>} fetch
   * @param {() => void} onAnswer
   */
  constructor(fetch, onAnswer) {
    this.#fetch = fetch;
    this.#onAnswer = onAnswer;
  }

  /** @param {string[]} parts */
  about(...parts) {
    const subject = JSON.stringify(parts);
    if (subject !== this.#subject) this.#asked = {};
    // A slow answer is waited for, or each refresh would discard it.
    if (subject !== this.#subject || (this.#expired && !this.#isAsking)) this.#ask(parts);
    return this.#asked;
  }

  expire() {
    this.#expired = true;
  }

  /** @param {string[]} parts */
  async #ask(parts) {
    const request = ++this.#requests;
    this.#subject = JSON.stringify(parts);
    this.#expired = false;
    this.#isAsking = true;
    const asked = await this.#fetch(...parts).then(
      (value) => ({ value }),
      (error) => ({ error: String(error.message) }),
    );
    if (request !== this.#requests) return;
    this.#isAsking = false;
    this.#asked = asked;
    this.#onAnswer();
  }
}
