// What the page says on a bad morning, and about the days before it. No test here changes anything.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  accessibilityFaults,
  drawn,
  editAnswers,
  eventually,
  exportCsv,
  factsIn,
  launch,
  node,
  PHONE,
  positions,
  sidePanel,
  viewOf,
  visit,
} from "./support/browser.mjs";
import { serve } from "./support/freshet.mjs";
import { tempFolder } from "./support/lake.mjs";
import { badMorning, DAILY, MORNING, ORDERS, REPORT, RETURNS } from "./support/morning.mjs";

const root = tempFolder();
let browser, server;

before(async () => {
  [browser, server] = await Promise.all([
    launch(),
    badMorning(root).then((config) => serve(config, MORNING, "--no-watch")),
  ]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

const open = (t, view, options) => visit(t, browser, `${server.page}#${view}`, options);
const texts = (page, selector) => () => page.locator(selector).allTextContents();

async function openExport(t, query) {
  const file = join(tempFolder(), "lineage.html");
  writeFileSync(
    file,
    await (await fetch(`${server.origin}/api/v1/lineage?format=html&${query}`)).text(),
  );
  return visit(t, browser, pathToFileURL(file).href);
}

test("the headline, counts and filter take in a late gate, its source and an unreadable lake", async (t) => {
  const page = await open(t, "problems=1");

  await eventually(texts(page, "aside h2"), ["The gate morning is late"]);
  assert.deepEqual(await texts(page, ".totals a")(), [
    "4 assets",
    "1 late gate",
    "1 unreadable",
    "2 stale",
    "1 late",
    "2 incidents",
  ]);
  assert.equal(await node(page, RETURNS).locator(".tag").textContent(), "late");
  assert.equal(await page.getByText("Try it").count(), 0);
});

test("a filter that finds no asset does not say that there are no problems", async (t) => {
  const heal = ({ nodes }) => nodes.forEach((asset) => (asset.problem = false));
  const page = await open(t, "problems=1", {
    prepare: (each) => editAnswers(each, "overview", heal),
  });

  await eventually(
    () => page.locator(".blank").textContent(),
    /^No asset here has a problemThe gate morning is lateThe lake hr cannot be read/,
  );
});

test("an export has the warnings of the live page, and says when it is partial", async (t) => {
  const page = await openExport(t, `id=${RETURNS}&depth=0`);

  assert.equal(await sidePanel(page).locator("h2").textContent(), "The lake hr cannot be read");
  assert.match(
    await sidePanel(page, "Warnings").textContent(),
    /only 1 of 4 assets.*There is no folder/,
  );
  assert.equal(await page.locator("[data-act]").count(), 0);
});

test("the counts lead to filters, which are in the address and the CSV", async (t) => {
  const page = await open(t, "tab=assets");
  const rows = texts(page, "tbody th");
  await page.getByRole("link", { name: "1 late", exact: true }).click();
  assert.deepEqual(await rows(), [RETURNS]);

  await page.getByRole("link", { name: "2 stale" }).click();
  await page.getByLabel("Kind").selectOption("materializedView");
  assert.deepEqual(await rows(), [DAILY, REPORT]);
  await page.getByLabel("Owner").selectOption("finance");
  await page.reload();

  await eventually(rows, [REPORT]);
  assert.deepEqual(viewOf(page), {
    tab: "assets",
    status: "stale",
    kind: "materializedView",
    owner: "finance",
  });
  assert.deepEqual(
    (await exportCsv(page)).map((line) => line.split(",")[0]),
    ["id", REPORT],
  );
});

test("the plot and the rate go by the marker, and mark a forced day", async (t) => {
  const page = await open(t, "gate=morning");

  await eventually(texts(page, ".plot [data-date]"), [
    "27 Feb: opened at 27 Feb, 03:15 CET, 3h 45m early",
    "28 Feb: opened at 28 Feb, 06:00 CET, 1h early, forced",
    "1 Mar: missed",
    "2 Mar: opened at 2 Mar, 07:40 CET, 40m late",
    "3 Mar: waiting, late",
  ]);
  assert.equal(await page.locator(".rate").textContent(), "40% on time · 2 of 5 days");
  assert.deepEqual(await texts(page, ".past .chart-key li")(), [
    "on time",
    "late",
    "missed",
    "overdue",
    "forced",
  ]);
  assert.equal(await page.locator('[data-date="2026-02-28"] .act').count(), 1);
});

test("a gate that needs any source, has no deadline or is closed says so", async (t) => {
  const page = await open(t, "gate=either");
  await eventually(texts(page, ".rate"), ["No deadline, so no rate"]);
  assert.match(
    await page.locator(".today").textContent(),
    /Waiting for any one of .*any one will do/,
  );

  await page.getByRole("link", { name: "weekend" }).click();
  assert.deepEqual(await texts(page, ".today .badge")(), ["closed", "landed", "not due"]);
  await page.getByRole("button", { name: "Force" }).click();
  assert.match(
    await page.getByRole("dialog").textContent(),
    /closed for that date\. It goes without s\.dbo\.returns/,
  );
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("a past day opens from the plot, with each step beside its usual time", async (t) => {
  const page = await open(t, "gate=morning", { timezoneId: "Europe/Berlin" });
  await page.locator('[data-date="2026-03-02"]').click();

  await eventually(texts(page, ".today h2"), ["morning · 2 Mar"]);
  assert.deepEqual(viewOf(page), { gate: "morning", period: "2026-03-02" });
  const { Ready, "Marker written": written, Marker } = await factsIn(page.locator(".today"));
  assert.deepEqual(
    [Ready, written, Marker],
    ["2 Mar, 04:30", "2 Mar, 07:40", "s:Files/ready/morning/2026-03-02.json"],
  );
  assert.deepEqual(await texts(page, ".today > .line .badge")(), ["ready", "late"]);
  const returns = page.locator(".step", { hasText: RETURNS });
  assert.equal(
    await returns.locator(".note").textContent(),
    "2 Mar, 04:30 · usually 03:10 · 1h 20m later",
  );
  const x = async (shape) => (await shape.boundingBox()).x;
  const marker = page.locator('[data-step="marker"]');
  const order = await Promise.all(
    [
      returns.locator(".usual"),
      returns.locator(".actual"),
      marker.locator(".limit"),
      marker.locator(".actual"),
    ].map(x),
  );
  assert.deepEqual(
    order,
    order.toSorted((a, b) => a - b),
  );
  assert.match(await marker.textContent(), /cost the most/);
});

test("a link to a date shows its acts, and a day before the record is not called missed", async (t) => {
  const page = await open(t, "gate=morning&date=2026-02-28");
  await eventually(
    () => page.getByRole("region", { name: "Acts" }).textContent(),
    /force: the vendor is down28 Feb, 06:00 CET/,
  );

  await page.getByLabel("Business date").focus();
  // The field is in the browser's own order, month first, whatever the page's locale.
  await page.keyboard.type("02252026\n");

  await eventually(
    () => page.locator(".story").textContent(),
    /^morning · 25 FebFreshet has no record/,
  );
  assert.equal(await page.locator(".today").count(), 0);
});

test("a view is stale from the change that it lacks, and the record says where it begins", async (t) => {
  const page = await open(t, `id=${DAILY}`);
  const newest = () => sidePanel(page, "Verdicts").locator(".line").first().textContent();

  await eventually(newest, "stale02:06");
  assert.match(
    await sidePanel(page, "Timeline").textContent(),
    /record of verdicts begins at 27 Feb, 02:15/,
  );
  const unrecorded = await open(t, `id=${DAILY}`, {
    prepare: (each) => editAnswers(each, "history", ({ history }) => history.shift()),
  });
  await eventually(
    () => sidePanel(unrecorded, "Verdicts").locator(".line").first().textContent(),
    "stale02:06",
  );
});

test("the root cause is the first change that the views lack, and not the newest", async (t) => {
  const page = await open(t, "");

  await eventually(
    () => sidePanel(page, "Root causes").textContent(),
    /orders changed at 02:06 UTC/,
  );
});

test("a table's panel labels its rows, compares its loads and shows a schema change", async (t) => {
  const page = await open(t, `id=${ORDERS}`);

  await eventually(
    () => sidePanel(page, "Commits").textContent(),
    /schema.*column id.*v9 DELETE · 1 row deleted.*v8 WRITE · 400 rows inserted/,
  );
  assert.match(
    await sidePanel(page, "Rows per load").textContent(),
    /newest load has 400 rows\. The dashed line is 1,000/,
  );
  assert.equal(await node(page, ORDERS).locator(".tag").textContent(), "schema");
  assert.match(await sidePanel(page, "Read by").textContent(), /Known from the config/);
});

test("a late source blocks its gates, and no view that is not behind it", async (t) => {
  const page = await open(t, `id=${RETURNS}`);

  await eventually(
    () => sidePanel(page, "Blocks").getByRole("link").allTextContents(),
    ["Gate either", "Gate morning"],
  );
});

test("on a phone, labels can be read, a swipe scrolls the page, and the panel opens in sight", async (t) => {
  const page = await open(t, "", PHONE);
  await eventually(() => drawn(page), [DAILY, ORDERS, REPORT, RETURNS]);
  assert.ok((await node(page, RETURNS).locator(".name").boundingBox()).height >= 11);
  const touch = await page.context().newCDPSession(page);
  const swipe = async (dx, dy) => {
    for (let i = 0; i <= 5; i++) {
      const touchPoints = [{ x: 300 + (i * dx) / 5, y: 480 + (i * dy) / 5 }];
      await touch.send("Input.dispatchTouchEvent", {
        type: i ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };

  await node(page, RETURNS).tap();
  assert.ok((await sidePanel(page).locator("h2").boundingBox()).y < 200);
  await page.getByRole("link", { name: "Close the panel" }).tap();
  const before = await positions(page);
  await swipe(-200, 0);
  await eventually(async () => (await positions(page))[DAILY].x < before[DAILY].x - 100, true);
  await swipe(0, -200);
  await eventually(() => page.evaluate(() => scrollY > 100), true);
});

const VIEWS = {
  "": ".node",
  [`id=${ORDERS}`]: ".timeline",
  "group=1": ".cards",
  "tab=assets": "tbody",
  "gate=morning&period=2026-03-02": ".step",
  "tab=incidents": "text=There are none",
};

for (const [name, options] of Object.entries({
  "wide and light": {},
  "on a dark phone": { ...PHONE, colorScheme: "dark" },
})) {
  test(`axe finds nothing serious in any tab or dialog, ${name}, and nothing spills sideways`, async (t) => {
    const page = await open(t, "", options);
    for (const [view, shown] of Object.entries(VIEWS)) {
      await page.goto(`${server.page}#${view}`);
      await page.locator(shown).first().waitFor();
      assert.deepEqual(await accessibilityFaults(page), [], view);
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        page.viewportSize().width,
        view,
      );
    }
    await page.getByRole("button", { name: "Mute" }).first().click();
    assert.deepEqual(await accessibilityFaults(page), []);
  });
}
