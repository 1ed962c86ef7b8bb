// A lake of 400 assets: what it opens on, the filters, the layout and the table.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  afterRefresh,
  drawn,
  editAnswers,
  eventually,
  exportCsv,
  launch,
  node,
  sidePanel,
  viewOf,
  visit,
} from "./support/browser.mjs";
import { serve } from "./support/freshet.mjs";
import { tempFolder } from "./support/lake.mjs";
import { NOW, sampleEstate } from "./support/sample.mjs";

let browser, server, assets;

before(async () => {
  const config = sampleEstate(tempFolder(), 400, 8);
  [browser, server] = await Promise.all([launch(), serve(config, NOW, "--no-watch")]);
  ({ assets } = await (await fetch(`${server.origin}/api/v1/staleness`)).json());
});
after(() => Promise.all([browser?.close(), server?.stop()]));

const open = (t, view, options) => visit(t, browser, `${server.page}#${view}`, options);

test("it opens on its problems and their causes", async (t) => {
  const page = await open(t, "");
  const problems = assets.filter(({ status }) => status !== "fresh");
  const wanted = new Set(problems.flatMap(({ id, rootCauses }) => [id, ...rootCauses]));

  await eventually(() => drawn(page), [...wanted].sort());
  assert.deepEqual(viewOf(page), { problems: "1" });
});

test("with no problems it opens on the overview, which leads to a schema", async (t) => {
  const heal = (overview) =>
    overview.nodes.forEach((asset) => Object.assign(asset, { status: "fresh", problem: false }));
  const page = await open(t, "", { prepare: (each) => editAnswers(each, "overview", heal) });
  const cards = page.getByRole("region", { name: "sales", exact: true }).locator(".card strong");
  await eventually(() => cards.allTextContents(), ["bronze", "silver", "gold", "reports"]);

  await cards.last().click();
  const reports = assets.map(({ id }) => id).filter((id) => id.startsWith("sales.reports."));
  assert.deepEqual(await drawn(page, ":not(.outside)"), reports);
});

test("the lake and problem filters combine", async (t) => {
  const page = await open(t, "");
  await page.getByLabel("Lake", { exact: true }).selectOption("risk");
  await page.getByLabel("Problems only").uncheck();

  const inLake = assets.map(({ id }) => id).filter((id) => id.startsWith("risk."));
  assert.deepEqual(await drawn(page, ":not(.outside)"), inLake);
  assert.deepEqual(viewOf(page), { lake: "risk", problems: "0" });
});

test("an alert's link opens around its asset, with times in the viewer's zone", async (t) => {
  const { id, lastRefreshTime } = assets.find(({ timeliness }) => timeliness === "late");
  const page = await open(t, `id=${id}`, { timezoneId: "Asia/Tokyo" });
  await eventually(() => drawn(page, ".selected"), [id]);

  assert.equal(viewOf(page).focus, id);
  assert.deepEqual(await node(page, id).locator(".tag").allTextContents(), ["late", "stale"]);
  const inTokyo = new Date(Date.parse(lastRefreshTime) + 9 * 3_600_000).toISOString().slice(11, 16);
  assert.match(await node(page, id).locator(".time").textContent(), RegExp(`2 Mar, ${inTokyo}$`));
});

test("drawn whole, no nodes overlap, no text leaves its node, and edges run rightwards", async (t) => {
  const page = await open(t, "group=0");
  await eventually(() => page.locator(".node").count(), assets.length);
  const zoomIn = page.getByRole("button", { name: "Zoom in" });
  while (await page.locator(".far").count()) await zoomIn.click();

  const faults = await page.evaluate(() => {
    const nodes = [...document.querySelectorAll(".node")];
    const boxes = new Map(nodes.map((each) => [each.dataset.id, each.getBoundingClientRect()]));
    const meet = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const spills = (each) => each.getBBox().width > each.querySelector(".box").getBBox().width + 1;
    return {
      overlapping: [...boxes]
        .filter(([, a]) => [...boxes.values()].some((b) => meet(a, b)))
        .map(([id]) => id),
      spilling: nodes.filter(spills).map((each) => each.dataset.id),
      backwards: [...document.querySelectorAll(".edge")]
        .map(({ dataset }) => [dataset.from, dataset.to])
        .filter(([from, to]) => boxes.get(from).right >= boxes.get(to).left),
    };
  });
  assert.deepEqual(faults, { overlapping: [], spilling: [], backwards: [] });
});

test("the table sorts, pages and opens an asset by keyboard, and exports every page", async (t) => {
  const page = await open(t, "tab=assets");
  const rows = page.getByRole("rowheader");
  await page.getByRole("button", { name: "Asset", exact: true }).focus();
  await page.keyboard.press("Enter");
  assert.equal(await rows.first().textContent(), "crm.dbo.targets");
  await page.keyboard.press("Enter");
  assert.equal(
    await page.getByRole("columnheader", { name: "Asset" }).getAttribute("aria-sort"),
    "descending",
  );
  const last = await rows.first().textContent();
  assert.match(last, /^support\.silver\./);

  await rows.first().getByRole("link").press("Enter");
  assert.equal(await sidePanel(page).locator("h2:focus").textContent(), last.split(".").at(-1));
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").textContent(), last);

  await page.getByRole("button", { name: "Next" }).press("Enter");
  assert.match(await page.locator(".table-footer").textContent(), /101–200 of 401 assets/);
  const [, ...lines] = await exportCsv(page);
  assert.deepEqual(
    lines.map((line) => line.split(",")[0]).sort(),
    assets.map(({ id }) => id).sort(),
  );
});

test("a double click from far away does what the Focus button does", async (t) => {
  const { id } = assets.find(({ status }) => status === "stale");
  const byButton = await open(t, `group=0&id=${id}`);
  await byButton.getByRole("link", { name: "Focus" }).click();
  const page = await open(t, "group=0");
  await page.locator(".far").waitFor();

  await node(page, id).dblclick();

  assert.equal(viewOf(page).focus, id);
  assert.deepEqual(viewOf(page), viewOf(byButton));
});

test("it says when a view goes stale off screen, and can show it", async (t) => {
  const { id } = assets.find(
    ({ id, status, kind }) => id.startsWith("risk.") && status === "fresh" && kind !== "table",
  );
  let status = "fresh";
  const change = ({ nodes }) =>
    Object.assign(
      nodes.find((asset) => asset.id === id),
      { status },
    );
  const page = await open(t, "schema=sales.reports", {
    prepare: (each) => editAnswers(each, "overview", change),
  });
  await page.locator(".node").first().waitFor();
  assert.equal(await page.locator(".news").isVisible(), false);

  status = "stale";
  await afterRefresh(page, () => page.locator(".news:visible").allTextContents(), [
    "1 newly stale view is off screen. Show it",
  ]);

  await page.locator(".news").click();
  assert.ok((await drawn(page, ".stale")).includes(id));
  assert.equal(await page.locator(".news").isVisible(), false);
});

test("long names that differ only in the middle get different labels", async (t) => {
  const names = ["emea_gross", "emea_net", "apac_gross"].map(
    (part) => `customer_revenue_by_region_${part}_for_each_fiscal_quarter_v2`,
  );
  const rename = ({ nodes }) =>
    nodes
      .filter(({ id }) => id.startsWith("sales.reports."))
      .forEach((asset, i) => (asset.name = names[i] ?? asset.name));
  const page = await open(t, "schema=sales.reports", {
    prepare: (each) => editAnswers(each, "overview", rename),
  });
  const labels = () => page.locator(".name", { hasText: /^custo.*….*_v2$/ }).allTextContents();

  await eventually(
    async () => (await labels()).map((label) => /(emea|apac)_[gn]/.exec(label)?.[0]),
    ["emea_g", "emea_n", "apac_g"],
  );
});

/** Has the server treat this lake as too large to send whole, and notes how much each answer holds. */
function asHuge(sizes) {
  return (page) =>
    page.route("**/api/v1/overview?*top=*", async (asked) => {
      const url = asked
        .request()
        .url()
        .replace(/whole=\d+/, "whole=100")
        .replace(/top=\d+/, "top=20");
      const json = await (await asked.fetch({ url })).json();
      sizes.push(json.nodes.length);
      await asked.fulfill({ json });
    });
}

test("a huge estate is counted, browsed and searched without fetching it all", async (t) => {
  const sizes = [];
  const page = await open(t, "", { prepare: asHuge(sizes) });
  const inSchema = (schema) =>
    assets.map(({ id }) => id).filter((id) => id.startsWith(`${schema}.`));
  await eventually(
    () => page.locator('[data-schema="risk.gold"] .note').textContent(),
    `${inSchema("risk.gold").length} assets`,
  );
  assert.equal(await page.locator(".totals a").first().textContent(), "401 assets");

  await page.locator('[data-schema="risk.gold"]').click();
  await eventually(() => drawn(page, ":not(.outside)"), inSchema("risk.gold"));
  const far = inSchema("people.silver").at(-1);
  await page.getByRole("combobox", { name: "Search assets" }).fill(far);
  await page.getByRole("listbox").getByText(far, { exact: true }).click();
  await eventually(() => drawn(page, ".selected"), [far]);

  assert.ok(Math.max(...sizes) < 100, String(sizes));
});

test("a huge estate's table says that it is cut, and its CSV is not", async (t) => {
  const page = await open(t, "tab=assets&status=fresh", { prepare: asHuge([]) });
  const fresh = assets.filter(({ status }) => status === "fresh").map(({ id }) => id);
  await eventually(
    () => page.locator(".table-footer").textContent(),
    RegExp(`most pressing of ${fresh.length} assets`),
  );

  assert.deepEqual(
    (await exportCsv(page)).slice(1).map((line) => line.split(",")[0]),
    fresh,
  );
});
