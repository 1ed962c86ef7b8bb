/** @import { Asset } from "./types.js" */

/** @type {(keyof Asset)[]} */
const COLUMNS = [
  "id",
  "name",
  "kind",
  "status",
  "timeliness",
  "reason",
  "owner",
  "rootCauses",
  "sources",
  "staleSince",
  "lagSeconds",
  "lastRefreshTime",
  "lastDataChangeTime",
  "dueAt",
  "checkedAt",
  "warnings",
  "platform",
  "simulated",
  "lateFor",
];

/**
 * RFC 4180, with the API's field names and UTC times.
 * @param {Asset[]} assets
 */
export function toCsv(assets) {
  const rows = [COLUMNS, ...assets.map((asset) => COLUMNS.map((column) => cell(asset[column])))];
  return rows.map((row) => `${row.join(",")}\r\n`).join("");
}

/** @param {Asset[keyof Asset]} value */
function cell(value) {
  const plain = Array.isArray(value) ? value.join("; ") : String(value ?? "");
  // A spreadsheet would run these as a formula. The apostrophe keeps them text.
  const text = /^[=+\-@\t\r]/.test(plain) ? `'${plain}` : plain;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
