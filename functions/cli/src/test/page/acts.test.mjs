// Keys and acts, on a server that has keys. The acts follow one another on the same late gate.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { drawn, eventually, launch, sidePanel, visit } from "./support/browser.mjs";
import { start } from "./support/freshet.mjs";
import { configure, create, tableFolder, tempFolder } from "./support/lake.mjs";

const root = tempFolder();
const MARKERS = join(root, "s/Files/ready/morning");
const [READ, ADMIN, ORDERS] = ["a-key-for-reading", "a-key-for-acting", "s.dbo.orders"];
let browser, server;

before(async () => {
  const config = configure(root, ["s"], {
    gates: { morning: { sources: [ORDERS], deadline: "07:00" } },
  });
  create(tableFolder(root, ORDERS), "2026-02-01T00:00Z");
  const keys = { FRESHET_READ_KEYS: READ, FRESHET_ADMIN_KEYS: ADMIN };
  [browser, server] = await Promise.all([
    launch(),
    start(["serve", "--config", config, "--now", "2026-03-03T07:30:00Z"], keys),
  ]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

const markers = () => (existsSync(MARKERS) ? readdirSync(MARKERS).sort() : []);
const badges = (page) => () => page.locator(".today > .line .badge").allTextContents();
const stored = (page) =>
  page.evaluate(() => [localStorage, sessionStorage].map((place) => Object.values(place)));
const dialogButton = (page, name) => page.getByRole("dialog").getByRole("button", { name });

async function enterReadKey(page, key) {
  await page.getByLabel("Read key", { exact: true }).fill(key);
  await page.keyboard.press("Enter");
}

async function open(t, view, options) {
  const page = await visit(t, browser, `${server.page}#${view}`, {
    expected: /40[139]|ERR_FAILED/,
    ...options,
  });
  await enterReadKey(page, READ);
  return page;
}

/** Opens an act's dialog with a double click, and fills in what every act needs. */
async function begin(page, verb, key = ADMIN) {
  await page
    .getByRole("button", { name: `${verb}: ` })
    .first()
    .dblclick();
  if (verb !== "Unmute") await page.getByLabel("Reason").fill(`why ${verb}`);
  if (key) await page.getByLabel("Admin key").fill(key);
}

async function finish(page, verb) {
  await dialogButton(page, verb).dblclick();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("a refused key is not kept, the choice not to remember stays, and no address has a key", async (t) => {
  const addresses = [];
  const prepare = (page) => page.on("request", (request) => addresses.push(request.url()));
  const page = await visit(t, browser, server.page, { expected: /401/, prepare });
  await page.getByLabel("Remember it").uncheck();

  await enterReadKey(page, "wrong");
  await page.getByText("That key was refused.").waitFor();
  assert.equal(await page.getByLabel("Remember it").isChecked(), false);
  assert.deepEqual(await stored(page), [[], []]);
  await enterReadKey(page, READ);
  await eventually(() => drawn(page), [ORDERS]);
  await page.reload();

  await eventually(() => drawn(page), [ORDERS]);
  assert.deepEqual(await stored(page), [[], [READ]]);
  assert.deepEqual(
    [...addresses, page.url()].filter((url) => url.includes(READ)),
    [],
  );
});

test("forgetting the key in one tab makes both ask", async (t) => {
  const page = await open(t, "");
  await eventually(() => drawn(page), [ORDERS]);
  const other = await visit(t, browser, server.page, { beside: page, expected: /401/ });
  await eventually(() => drawn(other), [ORDERS]);

  await page.getByRole("button", { name: "Forget the key" }).click();

  for (const tab of [page, other])
    await tab.getByRole("dialog", { name: "Enter the read key" }).waitFor();
  assert.deepEqual(await drawn(other), []);
});

test("an incident is acknowledged with the admin key, which is not remembered", async (t) => {
  const page = await open(t, "gate=morning");
  await begin(page, "Acknowledge", READ);
  await page.getByLabel("Remember it").check();
  await dialogButton(page, "Acknowledge").click();
  await page.getByText("Nothing was done: this needs an admin key").waitFor();
  await page.getByLabel("Remember it").uncheck();
  await page.getByLabel("Admin key").fill(ADMIN);
  await finish(page, "Acknowledge");

  await eventually(() => sidePanel(page).textContent(), /acknowledged.*Note: why Acknowledge/);
  assert.deepEqual(await stored(page), [[READ], []]);
  await begin(page, "Hold", "");
  assert.equal(await page.getByLabel("Admin key").inputValue(), "");
});

test("a gate is muted and unmuted, with a key that is remembered on request", async (t) => {
  const page = await open(t, "gate=morning");
  await begin(page, "Mute");
  await page.getByLabel("Remember it").check();
  await finish(page, "Mute");
  await eventually(badges(page), ["waiting", "late", "muted"]);
  assert.deepEqual(await stored(page), [[READ], [ADMIN]]);

  await page.getByRole("link", { name: "Incidents", exact: true }).click();
  const mutes = page.getByRole("region", { name: "Mutes" });
  assert.match(await mutes.textContent(), /gates\.morning.*Until 11:3\d: why Mute/);
  await begin(page, "Unmute", "");
  await finish(page, "Unmute");
  await mutes.waitFor({ state: "detached" });
});

test("force and resignal need a confirmation, and each writes one marker", async (t) => {
  const page = await open(t, "gate=morning");
  await begin(page, "Force");
  assert.match(await page.getByRole("dialog").textContent(), /It goes without s\.dbo\.orders/);
  await dialogButton(page, "Force").click();
  assert.equal(await page.locator(".confirmation :invalid").count(), 1);
  assert.deepEqual(markers(), []);
  await page.getByLabel("Yes, write the marker for 3 Mar").check();
  await finish(page, "Force");
  await eventually(badges(page), ["ready", "late", "forced"]);
  assert.match(readFileSync(join(MARKERS, "2026-03-03.json"), "utf8"), /why Force/);

  await begin(page, "Resignal");
  await page.getByLabel("Yes, write another marker").check();
  await finish(page, "Resignal");

  await eventually(() => page.getByRole("region", { name: "Markers" }).locator("li").count(), 2);
  assert.deepEqual(markers(), ["2026-03-03.attempt-2.json", "2026-03-03.json"]);
});

test("an act whose answer is lost cannot be sent again unseen", async (t) => {
  const page = await open(t, "gate=morning");
  await page.route("**/resignal", (asked) => asked.abort());
  await begin(page, "Resignal");
  await page.getByLabel("Yes, write another marker").check();
  await dialogButton(page, "Resignal").click();

  await page.getByText("It may have been done all the same").waitFor();
  assert.equal(await dialogButton(page, "Resignal").isDisabled(), true);
});

test("a gate that is already open shows a hold until it is released", async (t) => {
  const page = await open(t, "gate=morning");
  await begin(page, "Hold");
  await finish(page, "Hold");
  await eventually(badges(page), ["ready", "late", "held", "forced"]);

  await begin(page, "Release");
  await page.getByLabel("Yes, write the marker if").check();
  await finish(page, "Release");

  await eventually(badges(page), ["ready", "late", "forced"]);
  assert.deepEqual(
    await page.getByRole("region", { name: "Acts" }).locator("li span").allTextContents(),
    ["force: why Force", "resignal: why Resignal", "hold: why Hold", "release: why Release"],
  );
});
