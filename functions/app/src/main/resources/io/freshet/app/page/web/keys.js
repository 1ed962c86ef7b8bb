// The keys that this tab holds. One is stored only after the API has accepted it.
import { discard, recall, remember } from "./storage.js";

export class Keys {
  read = recall("key");
  admin = recall("adminKey");
  // The storage event would miss a tab that keeps its key to itself.
  #otherTabs = new BroadcastChannel("freshet.keys");

  constructor() {
    this.#otherTabs.addEventListener("message", forgetHere);
  }

  /** @param {boolean} lasting whether it outlives this tab */
  keepRead(lasting) {
    remember("key", this.read, lasting ? "localStorage" : "sessionStorage");
  }

  /** @returns {boolean} whether another tab has stored a different key meanwhile, to try next */
  dropRead() {
    discard("key", this.read);
    this.read = recall("key");
    return this.read !== "";
  }

  /** @param {string} key it never outlives this tab, and is forgotten if empty */
  keepAdmin(key) {
    this.admin = key;
    remember("adminKey", key, "sessionStorage");
  }

  forgetEverywhere() {
    remember("key", "");
    this.#otherTabs.postMessage("forget");
    forgetHere();
  }
}

function forgetHere() {
  remember("key", "");
  remember("adminKey", "");
  location.reload();
}
