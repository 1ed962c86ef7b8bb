// The demo lake, as a first user meets it. The first test's insert is what the others look at.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  drawn,
  editAnswers,
  eventually,
  factsIn,
  launch,
  node,
  positions,
  sidePanel,
  viewOf,
  visit,
} from "./support/browser.mjs";
import { run, start } from "./support/freshet.mjs";
import { insert, tempFolder } from "./support/lake.mjs";

const folder = tempFolder();
const ids = (...names) => names.map((name) => `sales.dbo.${name}`);
const [TABLE1, TABLE2, MLVA, MLVB, MLVC] = ids("table1", "table2", "mlva", "mlvb", "mlvc");
let browser, server;

before(
  async () => ([browser, server] = await Promise.all([launch(), start(["demo", "--dir", folder])])),
);
after(() => Promise.all([browser?.close(), server?.stop()]));

async function open(t, view = "", options) {
  const page = await visit(t, browser, `${server.page}#${view}`, options);
  await page.locator(".node").first().waitFor();
  return page;
}

/** The hue of a shape's outline, in words. */
async function colour(shape) {
  const stroke = await shape.evaluate((element) => getComputedStyle(element).stroke);
  const [red, green, blue] = stroke.match(/\d+/g).map(Number);
  if (red > green && green > blue) return "orange";
  return green > blue ? "green" : "blue";
}

test("an insert turns the views orange, with no reload and nothing moved", async (t) => {
  const page = await visit(t, browser, `${server.origin}/`);
  await eventually(() => drawn(page, ".view"), [MLVA, MLVB, MLVC]);
  assert.equal(new URL(page.url()).pathname, "/api/v1/ui");
  assert.equal(await colour(node(page, TABLE2).locator(".box")), "green");
  assert.equal(await colour(node(page, MLVB).locator(".box")), "blue");
  const places = await positions(page);
  assert.ok(places[TABLE2].x < places[MLVB].x && places[MLVB].x < places[MLVC].x);
  await page.evaluate(() => (window.sameDocument = true));

  insert(join(folder, "Sales.Lakehouse/Tables/dbo/table2"), Date.now());

  await eventually(() => drawn(page, ".stale"), [MLVB, MLVC]);
  assert.equal(await colour(node(page, MLVB).locator(".box")), "orange");
  assert.equal(await node(page, MLVB).locator(".tag").textContent(), "stale");
  const edges = page.locator(".edge.stale");
  const from = await edges.evaluateAll((all) => all.map((edge) => edge.dataset.from).sort());
  assert.deepEqual(from, [MLVB, TABLE2]);
  assert.equal(await colour(edges.first()), "orange");
  assert.deepEqual(await positions(page), places);
  assert.equal(await page.evaluate(() => window.sameDocument), true);
});

test("hovering lights a node's upstream and downstream, and dims the rest", async (t) => {
  const page = await open(t);
  await node(page, MLVA).hover();

  assert.deepEqual(await drawn(page, ".lit"), [MLVA, MLVC, TABLE1]);
  assert.equal(await page.locator(".edge.lit").count(), 2);
  assert.equal(await node(page, TABLE2).evaluate((each) => getComputedStyle(each).opacity), "0.25");
  await page.getByRole("heading", { name: "Freshet" }).hover();
  assert.deepEqual(await drawn(page, ".lit"), []);
});

test("a node can be dragged, and the diagram zoomed", async (t) => {
  const page = await open(t);
  const first = await positions(page);
  await page.mouse.move(first[MLVA].x + 20, first[MLVA].y);
  await page.mouse.down();
  await page.mouse.move(first[MLVA].x + 20, first[MLVA].y - 100, { steps: 3 });
  await page.mouse.up();

  const dragged = await positions(page);
  assert.equal(Math.round(first[MLVA].y - dragged[MLVA].y), 100);
  assert.deepEqual(dragged[MLVB], first[MLVB]);
  assert.equal(viewOf(page).id, undefined);
  const { width } = await node(page, MLVA).boundingBox();
  await page.mouse.wheel(0, 300);
  await eventually(async () => (await node(page, MLVA).boundingBox()).width < width, true);
});

test("search marks its matches, and opens the chosen one", async (t) => {
  const page = await open(t);
  await page.keyboard.press("/");
  await page.keyboard.type("MLV");
  assert.deepEqual(await drawn(page, ".match"), [MLVA, MLVB, MLVC]);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.deepEqual(viewOf(page), { id: MLVB });
  assert.equal(await sidePanel(page).locator("h2").textContent(), "mlvb");

  await page.keyboard.press("Escape");
  assert.deepEqual(viewOf(page), {});
  await page.goBack();
  await page.goBack();
  await eventually(() => page.locator(".searching").count(), 0);
  assert.deepEqual(viewOf(page), {});
});

test("a focus and its depth are in the address, and Back undoes them", async (t) => {
  const page = await open(t, `id=${MLVA}`);
  await page.getByRole("link", { name: "Focus" }).click();
  assert.deepEqual(await drawn(page), [MLVA, MLVC, TABLE1]);

  await node(page, MLVC).dblclick();
  await page.getByLabel("Depth").selectOption("1");
  await page.reload();
  await eventually(() => drawn(page), ids("mlva", "mlvb", "mlvc", "table3"));
  await page.goBack();
  await eventually(() => drawn(page), [MLVA, MLVB, MLVC, ...ids("table1", "table2", "table3")]);
});

test("the panel gives the reason, the root cause, what it blocks and the timeline", async (t) => {
  const page = await open(t);
  await node(page, MLVC).click();
  assert.match(
    await sidePanel(page).locator(".reason").textContent(),
    /mlvb is stale: table2 changed/,
  );
  await eventually(() => sidePanel(page, "Verdicts").textContent(), /^Verdictsstale.*fresh/);

  await sidePanel(page, "Root causes").getByRole("link", { name: TABLE2 }).click();
  assert.deepEqual(await sidePanel(page, "Blocks").locator(".asset").allTextContents(), [
    MLVB,
    MLVC,
  ]);

  await node(page, TABLE1).click();
  const maintenance = page.locator('[data-lane="Maintenance"] .mark');
  await eventually(() => maintenance.count(), 1);
  assert.match(await maintenance.textContent(), /^v1 OPTIMIZE/);
  assert.equal(await page.locator('[data-lane="Data"] .mark').count(), 2);
  await page.keyboard.press("Escape");
  assert.equal(await sidePanel(page).locator("h2").textContent(), "2 of 6 assets are stale");
});

test("a platform's asset shows its own fields, and says that it is simulated", async (t) => {
  const fields = {
    kind: "streamingTable",
    platform: "databricks",
    simulated: true,
    latestVersion: undefined,
    refreshMode: "triggered",
    refreshReasons: ["One", "Two"],
    alsoKnownAs: ["main.gold.a"],
  };
  const change = ({ nodes }) =>
    Object.assign(
      nodes.find(({ id }) => id === MLVA),
      fields,
    );
  const page = await open(t, `id=${MLVA}`, {
    prepare: (each) => editAnswers(each, "overview", change),
  });

  assert.equal(await node(page, MLVA).locator(".tag").textContent(), "simulated");
  assert.deepEqual(await page.locator(".verdict .badge").allTextContents(), ["fresh", "simulated"]);
  const facts = await factsIn(sidePanel(page, "Details"));
  assert.deepEqual(
    ["Kind", "Platform", "Version", "Refresh mode", "Refresh reasons", "Also known as"].map(
      (term) => facts[term],
    ),
    ["streaming table", "databricks", undefined, "triggered", "One\nTwo", "main.gold.a"],
  );
});

test("the arrow keys follow the edges", async (t) => {
  const page = await open(t);
  await node(page, TABLE2).focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);

  assert.deepEqual(viewOf(page), { id: MLVC });
});

test("the theme follows the system until it is switched", async (t) => {
  const page = await open(t, "", { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(
      () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128,
    );
  assert.equal(await isDark(), true);

  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  assert.equal(await isDark(), false);
});

test("the exported file works from disk, in a notebook's frame, and without scripts", async (t) => {
  const html = await run("lineage", join(folder, "Sales.Lakehouse"), "--format", "html");
  const file = join(tempFolder(), "lineage.html");
  writeFileSync(file, html);

  const page = await visit(t, browser, pathToFileURL(file).href, { offline: true });
  assert.deepEqual(await drawn(page, ".stale"), [MLVB, MLVC]);
  await node(page, MLVB).click();
  assert.equal(await sidePanel(page, "Root causes").getByRole("link").textContent(), TABLE2);

  const notebook = await visit(t, browser, "about:blank", { offline: true });
  await notebook.setContent('<iframe sandbox="allow-scripts" width="1200" height="700"></iframe>');
  await notebook.locator("iframe").evaluate((frame, text) => (frame.srcdoc = text), html);
  const frame = notebook.frameLocator("iframe");
  await sidePanel(frame, "Root causes").getByRole("link").click();
  await eventually(() => drawn(frame, ".selected"), [TABLE2]);

  const preview = await visit(t, browser, pathToFileURL(file).href, { javaScriptEnabled: false });
  assert.match(await preview.locator("pre").textContent(), /sales\.dbo\.mlvc \(stale\)/);
});
