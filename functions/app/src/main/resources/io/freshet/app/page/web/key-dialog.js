import { html } from "./dom.js";
import { code, note } from "./widgets.js";

/** The field has no name, so no form can put the key in an address. A header can carry only ASCII. */
export function keyField() {
  return html("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "off",
  });
}

/**
 * Asks for the read key.
 * @param {boolean} refused whether the last key was wrong
 * @param {boolean} wasLasting the reader's last choice
 * @returns {Promise<{key: string, lasting: boolean}>}
 */
export function askForKey(refused, wasLasting) {
  const key = keyField();
  const lasting = html("input", { type: "checkbox", checked: wasLasting });
  const form = html(
    "form",
    {},
    html("h2", { id: "key-title" }, "Enter the read key"),
    note(
      "It is one of the keys in the app setting ",
      code("FRESHET_READ_KEYS"),
      ", and is sent only to this server.",
    ),
    refused && html("p", { class: "warning", role: "alert" }, "That key was refused."),
    html("label", { class: "field" }, "Read key", key),
    html("label", {}, lasting, "Remember it in this browser"),
    html("button", { class: "primary" }, "Open"),
  );
  const dialog = html("dialog", { class: "opaque", "aria-labelledby": "key-title" }, form);
  // There is nothing behind it to go back to.
  dialog.addEventListener("close", () => dialog.isConnected && dialog.showModal());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      dialog.remove();
      resolve({ key: key.value.trim(), lasting: lasting.checked });
    });
  });
}
