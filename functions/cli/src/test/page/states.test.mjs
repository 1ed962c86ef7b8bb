// What the page says when it has no data, old data or no server.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { afterRefresh, drawn, editAnswers, eventually, launch, visit } from "./support/browser.mjs";
import { serve } from "./support/freshet.mjs";
import { configure, create, tableFolder, tempFolder } from "./support/lake.mjs";
import { NOW } from "./support/sample.mjs";

const root = tempFolder();
const config = configure(root, ["s"]);
let browser, server;

before(async () => ([browser, server] = await Promise.all([launch(), serve(config, NOW)])));
after(() => Promise.all([browser?.close(), server?.stop()]));

test("before the first pass, it says what to check", async (t) => {
  const prepare = (page) => editAnswers(page, "health", (health) => delete health.lastPassAt);
  const page = await visit(t, browser, server.page, { prepare });

  await eventually(
    () => page.locator(".blank").textContent(),
    /Waiting for the first pass.*freshet doctor/,
  );
});

test("an empty lake says what to do, and fills in when a table comes", async (t) => {
  const page = await visit(t, browser, server.page);
  await eventually(
    () => page.locator(".blank").textContent(),
    /No tables were found.*freshet doctor/,
  );

  create(tableFolder(root, "s.dbo.first"), NOW);
  await afterRefresh(page, () => drawn(page), ["s.dbo.first"]);
  assert.match(await page.getByRole("complementary").textContent(), /No lineage yet/);
});

test("Fabric's system tables are left out", async (t) => {
  create(tableFolder(root, "s._mlv_system.sys_node_metrics"), NOW);
  const listed = async () => (await fetch(new URL("/api/v1/staleness", server.page))).text();
  await eventually(listed, /sys_node_metrics/);

  const page = await visit(t, browser, server.page);
  await eventually(() => drawn(page), ["s.dbo.first"]);
});

test("it says when passes have stopped", async (t) => {
  const stopped = (health) =>
    Object.assign(health, { status: "down", lastPassAt: "2026-03-03T03:00:00.000Z" });
  const page = await visit(t, browser, server.page, {
    prepare: (each) => editAnswers(each, "health", stopped),
  });

  await eventually(() => page.getByRole("alert").textContent(), /This data is old.*3h \d+m ago/);
});

test("it keeps its data while the API cannot be reached, and says so until it is back", async (t) => {
  const page = await visit(t, browser, server.page, { expected: /ERR_INTERNET_DISCONNECTED/ });
  const notice = () => page.locator(".notice").textContent();
  await eventually(() => drawn(page), ["s.dbo.first"]);

  await page.context().setOffline(true);
  await afterRefresh(page, notice, /cannot be reached\. This is the data of 3 Mar 2026/);
  assert.deepEqual(await drawn(page), ["s.dbo.first"]);
  await page.context().setOffline(false);
  await afterRefresh(page, notice, "");
});

for (const assets of [1, 5000]) {
  test(`it notices a hung server within 15 seconds, at the pace for ${assets} assets`, async (t) => {
    const prepare = async (each) => {
      await each.clock.install();
      await editAnswers(each, "overview", ({ summary }) => (summary.assets = assets));
    };
    const page = await visit(t, browser, server.page, { prepare });
    await eventually(() => drawn(page), ["s.dbo.first"]);
    await page.route("**/api/v1/**", () => {});

    await page.clock.runFor(15_000);

    assert.match(
      await page.locator(".notice").textContent(),
      /is not answering\. This is the data of/,
    );
  });
}

test("a time in another year keeps its time of day", async (t) => {
  const newYear = (overview) => {
    overview.asOf = "2027-01-01T09:00:00.000Z";
    overview.nodes[0].lastDataChangeTime = "2026-12-31T22:15:00.000Z";
  };
  const page = await visit(t, browser, `${server.page}#tab=assets`, {
    prepare: (each) => editAnswers(each, "overview", newYear),
  });

  await eventually(() => page.locator("td time").allTextContents(), ["31 Dec 2026, 22:15"]);
});
