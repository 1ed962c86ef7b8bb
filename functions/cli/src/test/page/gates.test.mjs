import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { afterRefresh, eventually, factsIn, launch, sidePanel, visit } from "./support/browser.mjs";
import { run, serve } from "./support/freshet.mjs";
import { configure, create, insert, tableFolder, tempFolder } from "./support/lake.mjs";

const root = tempFolder();
const SOURCES = ["s.dbo.orders", "s.dbo.returns", "s.dbo.stock"];
const [orders, returns, stock] = SOURCES.map((id) => tableFolder(root, id));
let browser, server;

// Yesterday it opened on time. Today, past the deadline, one source is still awaited.
before(async () => {
  const morning = { sources: SOURCES, deadline: "07:00", optional: { "s.dbo.stock": "06:00" } };
  const config = configure(root, ["s"], { gates: { morning } });
  [orders, returns, stock].forEach((table) => create(table, "2026-02-01T00:00Z"));
  [orders, returns, stock].forEach((table) => insert(table, "2026-03-02T05:30Z"));
  await run("run", "--config", config, "--now", "2026-03-02T06:00:00Z");
  insert(orders, "2026-03-03T05:10Z");
  [browser, server] = await Promise.all([launch(), serve(config, "2026-03-03T07:30:00Z")]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

test("a gate opens when its last source lands, and joins the plot", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=morning`);
  const today = page.locator(".today");
  const states = () => today.locator(".badge").allTextContents();
  await eventually(states, ["waiting", "late", "awaited", "waived", "landed"]);
  assert.equal((await factsIn(today)).Marker, "not written");
  assert.match((await factsIn(today)).Deadline, /^07:00/);
  await afterRefresh(page, () => sidePanel(page).textContent(), /s\.dbo\.returns is late/);

  insert(returns, "2026-03-03T07:20Z");

  await afterRefresh(page, states, ["ready", "late", "waived", "landed", "landed"]);
  const marker = "Files/ready/morning/2026-03-03.json";
  await afterRefresh(page, async () => (await factsIn(today)).Marker, `s:${marker}`);
  // The commit was still absent at 07:30, which outranks its writer's clock.
  const opened = (await factsIn(today))["Marker written"];
  assert.match(opened, /^07:3\d$/);
  assert.ok(existsSync(join(root, "s", marker)));
  await afterRefresh(page, () => page.locator(".plot [data-date]").allTextContents(), [
    "2 Mar: opened at 2 Mar, 06:00, 1h early",
    `3 Mar: opened at ${opened}, ${opened.slice(3)}m late`,
  ]);
  assert.equal(await page.locator(".rate").textContent(), "50% on time · 1 of 2 days");
  const y = async (selector) => (await page.locator(`.plot ${selector}`).boundingBox()).y;
  assert.ok((await y(".mark.late")) < (await y(".deadline line")));
  assert.ok((await y(".mark.good")) > (await y(".deadline line")));
  await afterRefresh(page, () => sidePanel(page).textContent(), /There are none/);
});

test("its incident is then listed as resolved, with its times", async (t) => {
  const page = await visit(t, browser, `${server.page}#tab=incidents`);

  await eventually(
    () => page.getByRole("region", { name: "Resolved" }).textContent(),
    /s\.dbo\.returns is lateresolved.*07:3\d to 07:3\d/,
  );
});
