import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

const require = createRequire(new URL("../../../../../../.tools/", import.meta.url));
const { chromium } = require("playwright-core");

const PATIENCE = 30_000;

export function launch() {
  const candidates = ["chromium", "chromium-browser"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || candidates.find(existsSync);
  if (!executablePath)
    throw new Error("Chromium was not found. Put it on the PATH, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function newPage(browser, options = {}) {
  const settings = { viewport: { width: 1440, height: 900 }, locale: "en-GB", timezoneId: "UTC" };
  const context = await browser.newContext({ ...settings, ...options });
  context.setDefaultTimeout(PATIENCE);
  return context.newPage();
}

/**
 * Opens a page for a test. The test fails if the page logs an error that `expected` does not match,
 * throws, opens an alert or asks any other origin for anything. With `beside`, it is another tab of
 * that page's browser.
 */
export async function visit(t, browser, url, { expected, prepare, beside, ...options } = {}) {
  const page = beside ? await beside.context().newPage() : await newPage(browser, options);
  const faults = [];
  const home = url.startsWith("http") ? `${new URL(url).origin}/` : url.split("#")[0];
  page.on("console", (message) => {
    const isFault =
      ["error", "warning"].includes(message.type()) && !expected?.test(message.text());
    if (isFault) faults.push(`console: ${message.text()}`);
  });
  page.on("pageerror", (error) => faults.push(`thrown: ${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "request",
    (request) => request.url().startsWith(home) || faults.push(`request: ${request.url()}`),
  );
  t.after(async () => {
    if (!page.isClosed()) await page.unrouteAll({ behavior: "ignoreErrors" });
    await (beside ? page : page.context()).close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Waits until `read` gives what is wanted, and fails with the difference if it never does. */
export async function eventually(read, wanted) {
  for (const end = Date.now() + PATIENCE; ;) {
    const found = await read();
    try {
      return wanted instanceof RegExp
        ? assert.match(found, wanted)
        : assert.deepEqual(found, wanted);
    } catch (error) {
      if (Date.now() > end) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** The same, asking the page to refresh each time, in place of waiting for its timer. */
export function afterRefresh(page, read, wanted) {
  return eventually(async () => {
    await page.getByRole("button", { name: "Refresh now" }).click();
    return read();
  }, wanted);
}

export function node(page, id) {
  return page.locator(`.node[data-id=${JSON.stringify(id)}]`);
}

/** The sorted ids of the visible nodes that match a selector. */
export async function drawn(page, selector = "") {
  const nodes = page.locator(`.node${selector}:visible`);
  return (await nodes.evaluateAll((all) => all.map((each) => each.dataset.id))).sort();
}

/** Where each node is on the screen. */
export function positions(page) {
  return page.locator(".node").evaluateAll((all) =>
    Object.fromEntries(
      all.map((each) => {
        const { e, f } = each.getScreenCTM();
        return [each.dataset.id, { x: e, y: f }];
      }),
    ),
  );
}

export function viewOf(page) {
  return Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));
}

export function sidePanel(page, title) {
  const side = page.getByRole("complementary");
  return title ? side.getByRole("region", { name: title, exact: true }) : side;
}

/** The terms of a description list, and what each says. */
export function factsIn(locator) {
  return locator
    .locator("dt")
    .evaluateAll((terms) =>
      Object.fromEntries(
        terms.map((term) => [
          term.textContent,
          term.nextElementSibling.innerText.replace(/\n+/g, "\n"),
        ]),
      ),
    );
}

/** The lines of the table's CSV export. */
export async function exportCsv(page) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  return (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
}

/** Lets `change` edit a route's real answers, for states that a local lake cannot be put in. */
export function editAnswers(page, route, change) {
  return page.route(`**/api/v1/${route}?*`, async (asked) => {
    const json = await (await asked.fetch()).json();
    change(json);
    await asked.fulfill({ json });
  });
}

/** What axe finds that is serious or critical. It is evaluated, since the page allows no script tag. */
export async function accessibilityFaults(page) {
  await page.evaluate(require("axe-core").source);
  const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.ok(passes.length > 0);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** A phone's screen and touch. */
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
