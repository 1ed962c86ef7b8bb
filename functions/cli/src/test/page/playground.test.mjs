// The demo's buttons, on the lake with simulated platforms.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { drawn, eventually, factsIn, launch, node, sidePanel, visit } from "./support/browser.mjs";
import { start } from "./support/freshet.mjs";
import { tempFolder } from "./support/lake.mjs";

const folder = tempFolder();
const [TABLE3, MLVA, MLVB, MLVC] = ["table3", "mlva", "mlvb", "mlvc"].map(
  (name) => `sales.dbo.${name}`,
);
let browser, server;

before(async () => {
  [browser, server] = await Promise.all([
    launch(),
    start(["demo", "--platforms", "--dir", folder]),
  ]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

const staleViews = async (page) =>
  (await drawn(page, ".stale")).filter((id) => id.startsWith("sales."));
const commits = () =>
  readdirSync(join(folder, "Sales.Lakehouse/Tables/dbo/table3/_delta_log")).length;

async function play(page, name) {
  await page.getByRole("button", { name }).dblclick();
  await page.locator(".toast").getByText(name.split(": ")[1]).waitFor();
}

test("a failed update policy is named as the cause", async (t) => {
  const page = await visit(t, browser, server.page);

  await eventually(
    () => sidePanel(page, "Root causes").textContent(),
    /The update policy of silverSalesOrderDetail failed at/,
  );
});

test("a model is drawn after its source, and says where that edge came from", async (t) => {
  const page = await visit(t, browser, `${server.page}#kind=semanticModel`);
  await page.locator(".node:not(.outside)").click();

  assert.equal((await factsIn(sidePanel(page, "Details"))).Kind, "semantic model");
  assert.match(await sidePanel(page, "Reads from").textContent(), RegExp(`${MLVA}Known from the`));
});

test("a view can be refreshed, and a load landed and rolled back, once for each double click", async (t) => {
  const page = await visit(t, browser, server.page);
  await eventually(() => staleViews(page), [MLVB, MLVC]);
  await play(page, `Refresh it: ${MLVB}`);
  await play(page, `Refresh it: ${MLVC}`);
  await eventually(() => staleViews(page), []);
  const before = commits();

  await play(page, `Land a load: ${TABLE3}`);
  await eventually(() => staleViews(page), [MLVC]);
  await node(page, TABLE3).click();
  await play(page, `Roll it back: ${TABLE3}`);

  await eventually(() => sidePanel(page, "Commits").textContent(), /RESTORE/);
  assert.equal(commits(), before + 2);
});
