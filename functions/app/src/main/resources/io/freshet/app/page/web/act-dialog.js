/** @import { Act } from "./acts.js" */
/** @import { Api } from "./api.js" */
/** @import { Keys } from "./keys.js" */
import { KeyRefused, Refused } from "./api.js";
import { html, patch } from "./dom.js";
import { keyField } from "./key-dialog.js";
import { code, note } from "./widgets.js";

const LONGEST_REASON = 500;
const SPANS = { "1h": "1 hour", "4h": "4 hours", "12h": "12 hours", "1d": "1 day", "7d": "7 days" };

/** Asks for an act's reason, its confirmation and the admin key, and sends it once. */
export class ActDialog {
  #act;
  #api;
  #keys;
  #reason = html("input", {
    type: "text",
    required: true,
    pattern: ".*\\S.*",
    maxlength: LONGEST_REASON,
    autocomplete: "off",
  });
  #until = html(
    "select",
    {},
    Object.entries(SPANS).map(([value, label]) =>
      html("option", { value, selected: value === "4h" }, label),
    ),
  );
  #key = keyField();
  #keep = html("input", { type: "checkbox" });
  #keyPart = html(
    "fieldset",
    {},
    html("label", { class: "field" }, "Admin key", this.#key),
    note("It is one of the keys in ", code("FRESHET_ADMIN_KEYS"), "."),
    html("label", {}, this.#keep, "Remember it until this tab closes"),
  );
  #problem = html("p", { class: "warning", role: "alert", hidden: true });
  #send = html("button", { class: "primary" });
  #cancel = html("button", { type: "button" }, "Cancel");
  #dialog = html("dialog", { "aria-labelledby": "act-title" });
  #isSending = false;
  /** @type {string[] | undefined} */ #outcome;

  /**
   * @param {Act} act
   * @param {Api} api
   * @param {Keys} keys
   */
  constructor(act, api, keys) {
    this.#act = act;
    this.#api = api;
    this.#keys = keys;
  }

  /** @returns {Promise<string[] | undefined>} what was done and any warnings, or nothing if it was not */
  ask() {
    const { verb, subject, effect, body, lasts, confirmation, atOnce } = this.#act;
    const form = html(
      "form",
      {},
      html("h2", { id: "act-title" }, `${verb}: ${subject}`),
      html("p", {}, effect),
      body && !atOnce && html("label", { class: "field" }, "Reason", this.#reason),
      lasts && html("label", { class: "field" }, "For", this.#until),
      confirmation &&
        html(
          "label",
          { class: "confirmation" },
          html("input", { type: "checkbox", required: true }),
          confirmation,
        ),
      this.#keyPart,
      this.#problem,
      html("div", { class: "acts" }, this.#cancel, this.#send),
    );
    this.#send.append(verb);
    // A server that wants no read key has no keys at all.
    this.#askForKey(this.#keys.read !== "" && this.#keys.admin === "");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#cancel.addEventListener("click", () => this.#dialog.close());
    // Back would leave it over a page that is about something else.
    addEventListener("hashchange", () => this.#dialog.close(), { once: true });
    this.#dialog.append(form);
    document.body.append(this.#dialog);
    if (atOnce && this.#keyPart.hidden) this.#submit();
    else this.#dialog.showModal();
    return new Promise((resolve) => {
      this.#dialog.addEventListener("close", () => {
        // Closing would not take the request back, and would hide how it ended.
        if (this.#isSending) return this.#dialog.showModal();
        this.#dialog.remove();
        resolve(this.#outcome);
      });
    });
  }

  /** @param {boolean} isNeeded */
  #askForKey(isNeeded) {
    this.#keyPart.hidden = this.#keyPart.disabled = !isNeeded;
  }

  async #submit() {
    if (this.#send.disabled) return;
    const { method = "POST", route, body, lasts, atOnce, done, opens } = this.#act;
    const typed = this.#keyPart.hidden ? "" : this.#key.value.trim();
    const sent = body && {
      ...body,
      ...(!atOnce && { reason: this.#reason.value.trim() }),
      ...(lasts && { until: this.#until.value }),
    };
    this.#isSending = this.#send.disabled = this.#cancel.disabled = this.#problem.hidden = true;
    try {
      const { warnings = [], markerAt } = await this.#api.write(
        method,
        route,
        sent,
        typed || this.#keys.admin,
      );
      if (typed && this.#keep.checked) this.#keys.keepAdmin(typed);
      const pending = opens && !markerAt ? ["Its marker is not written yet."] : [];
      this.#outcome = [done, ...pending, ...warnings];
      this.#isSending = false;
      // A dialog that was never shown fires no event of its own.
      if (this.#dialog.open) this.#dialog.close();
      else this.#dialog.dispatchEvent(new Event("close"));
    } catch (error) {
      this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {Error} error */
  #fail(error) {
    const isUndone = error instanceof KeyRefused || error instanceof Refused;
    this.#isSending = this.#cancel.disabled = this.#problem.hidden = false;
    // Sending again could write a second marker.
    this.#send.disabled = !isUndone;
    if (!this.#dialog.open) this.#dialog.showModal();
    if (error instanceof KeyRefused) {
      this.#keys.keepAdmin("");
      this.#askForKey(true);
      this.#key.value = "";
      this.#key.focus();
      patch(this.#problem, "Nothing was done: this needs an admin key, and that was not one.");
    } else if (isUndone) {
      patch(this.#problem, `Nothing was done. ${error.message}`);
    } else {
      patch(this.#cancel, "Close");
      patch(
        this.#problem,
        `${error.message} It may have been done all the same. Close this, and look before you try again.`,
      );
    }
  }
}
