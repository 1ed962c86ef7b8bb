/** @import { Asked } from "./types.js" */

/**
 * The answer about the one subject that is on screen. An old answer stays until the next arrives.
 * @template T
 */
export class Latest {
  #fetch;
  #onAnswer;
  #subject = "";
  #expired = true;
  #requests = 0;
  /** @type {Asked<T>} */ #asked = {};

  /**
   * @param {(subject: string) => Promise<T>} fetch
   * @param {() => void} onAnswer
   */
  constructor(fetch, onAnswer) {
    this.#fetch = fetch;
    this.#onAnswer = onAnswer;
  }

  /** @param {string} subject */
  about(subject) {
    if (subject !== this.#subject) this.#asked = {};
    if (subject !== this.#subject || this.#expired) this.#ask(subject);
    return this.#asked;
  }

  expire() {
    this.#expired = true;
  }

  /** @param {string} subject */
  async #ask(subject) {
    const request = ++this.#requests;
    this.#subject = subject;
    this.#expired = false;
    const asked = await this.#fetch(subject).then(
      (value) => ({ value }),
      (error) => ({ error: String(error.message) }),
    );
    if (request !== this.#requests) return;
    this.#asked = asked;
    this.#onAnswer();
  }
}
