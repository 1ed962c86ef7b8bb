import assert from "node:assert/strict";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  editAnswers,
  eventually,
  factsIn,
  launch,
  node,
  sidePanel,
  viewOf,
  visit,
} from "./support/browser.mjs";
import { run, serve } from "./support/freshet.mjs";
import { configure, create, insert, tableFolder, tempFolder } from "./support/lake.mjs";

const root = tempFolder();
const [trades, budget] = ["s.dbo.trades", "s.dbo.budget"].map((id) => tableFolder(root, id));
const FX = "Files/drop/fx_20260303.csv";
let browser, server;

// In Berlin it is 07:10. The hours from 04:00 were on time, late and missed, and the file is there.
before(async () => {
  const config = configure(root, ["s"], {
    timeZone: "Europe/Berlin",
    files: { fx: "s:Files/drop/fx_{date:yyyyMMdd}.csv" },
    gates: {
      hourly: { sources: ["s.dbo.trades"], every: "1h", deadline: "20m" },
      silver: { sources: ["s.dbo.budget", "files.fx"], due: { "s.dbo.budget": "last day" } },
      gold: { after: ["silver"], sources: ["s.dbo.budget"] },
    },
  });
  [trades, budget].forEach((table) => create(table, "2026-02-01T00:00Z"));
  mkdirSync(join(root, "s/Files/drop"), { recursive: true });
  writeFileSync(join(root, "s", FX), "EUR,1");
  utimesSync(join(root, "s", FX), new Date("2026-03-03T02:00Z"), new Date("2026-03-03T02:00Z"));
  for (const time of ["2026-03-03T03:05:00Z", "2026-03-03T04:40:00Z"]) {
    insert(trades, time);
    await run("run", "--config", config, "--now", time.replace(":00Z", ":30Z"));
  }
  [browser, server] = await Promise.all([launch(), serve(config, "2026-03-03T06:10:00Z")]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

const listed = (page) => page.locator(".past li .line").allTextContents();

/** Replaces the history by periods of so many minutes, of which the numbered ones were missed. */
function history(first, dates, minutes, missed, timeZone = "Europe/Berlin") {
  const time = (i) => new Date(Date.parse(first) + i * minutes * 60_000).toISOString();
  const days = dates.map((date, i) => ({
    date,
    period: time(i).replace(/:(\d\d):.*/, "$1Z"),
    windowStart: time(i),
    windowEnd: time(i + 1),
    late: false,
    ...(missed.includes(i)
      ? { state: "missed" }
      : { state: "ready", markerAt: time(i), counted: true }),
  }));
  return (page) =>
    editAnswers(page, "gates/hourly/days", (json) => Object.assign(json, { days, timeZone }));
}

test("a period is shown by its gate's clock, whatever the viewer's zone", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=hourly`, { timezoneId: "Asia/Tokyo" });

  await eventually(
    () => page.locator(".today h2").textContent(),
    "hourly · 3 Mar, 07:00–08:00 CET",
  );
  const facts = await factsIn(page.getByRole("region", { name: "The period" }));
  assert.deepEqual([facts.Period, facts.Window], ["2026-03-03T0600Z", "07:00 CET to 08:00 CET"]);
  await eventually(
    () => page.locator("[data-period]").allTextContents(),
    [
      "04:00–05:00 CET: on time, marker at 04:05",
      "05:00–06:00 CET: late, marker at 05:40",
      "06:00–07:00 CET: missed",
      "07:00–08:00 CET: waiting",
    ],
  );
  assert.equal(await page.locator(".rate").textContent(), "33% on time · 1 of 3 periods");
});

test("one missed period of 576 can be seen in a narrow window", async (t) => {
  const dates = ["2026-03-02", "2026-03-03"].flatMap((date) => Array(288).fill(date));
  const page = await visit(t, browser, `${server.page}#gate=hourly`, {
    viewport: { width: 390, height: 800 },
    prepare: history("2026-03-01T23:00Z", dates, 5, [144]),
  });

  await eventually(() => page.locator("[data-period]").count(), 576);
  assert.deepEqual(await listed(page), [
    "3 Mar, 00:00–00:00 CETon time, 288 periods",
    "2 Mar, 12:05–00:00 CETon time, 143 periods",
    "2 Mar, 12:00–12:05 CETmissed",
    "2 Mar, 00:00–12:00 CETon time, 144 periods",
  ]);
  const box = (selector) => page.locator(selector).first().boundingBox();
  const [strip, missed, good] = await Promise.all(
    [".strip svg", ".strip .late", ".strip .good"].map(box),
  );
  assert.ok(strip.x + strip.width <= 390);
  assert.ok(Math.abs(missed.x - (strip.x + strip.width / 2)) < 2);
  assert.ok(missed.width >= 1 && missed.height > 2 * good.height);
});

test("the hour that the clocks repeat is told from its twin", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=hourly`, {
    prepare: history("2026-10-24T22:00Z", Array(25).fill("2026-10-25"), 60, [2, 3]),
  });

  await eventually(
    () => page.locator(".strip a:has(.late)").allTextContents(),
    ["02:00 CEST–02:00 CET: missed", "02:00–03:00 CET: missed"],
  );
});

test("a zone that the browser does not know gives way to the viewer's", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=hourly`, {
    prepare: history("2026-03-03T00:00Z", ["2026-03-03"], 60, [0], "UTC+01:00"),
  });

  await eventually(() => listed(page), ["3 Mar, 00:00–01:00 UTCmissed"]);
});

test("an earlier gate links to its card, with a file and a source that is not due", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=gold`);
  const today = page.locator(".today");
  const states = () => today.locator(".columns > :first-child .badge").allTextContents();
  await eventually(states, ["awaited", "done"]);

  await today.getByRole("link", { name: "Gate silver" }).click();

  assert.deepEqual(viewOf(page), { gate: "silver" });
  await eventually(states, ["landed", "not due"]);
  const sources = today.getByRole("region", { name: "1 of 1 source landed, 1 not due" });
  assert.equal(await sources.locator("code").textContent(), FX);
  assert.match(await sources.textContent(), /It does not hold the gate/);
  assert.equal(await today.locator("h2").textContent(), "silver · 3 Mar");
  assert.match(
    await today.getByRole("region", { name: "Gates that wait for it" }).textContent(),
    /goldwaiting/,
  );
});

test("a past period opens from the strip, and leads to its neighbours", async (t) => {
  const page = await visit(t, browser, `${server.page}#gate=hourly`);
  const heading = () => page.locator(".today h2").allTextContents();
  await page.locator('[data-period="2026-03-03T0500Z"]').click();

  await eventually(heading, ["hourly · 3 Mar, 06:00–07:00 CET"]);
  assert.deepEqual(await page.locator(".today li .badge").allTextContents(), ["did not land"]);
  await page.getByRole("link", { name: "The previous period" }).press("Enter");
  await eventually(heading, ["hourly · 3 Mar, 05:00–06:00 CET"]);
  await page.keyboard.press("Enter");
  await eventually(heading, ["hourly · 3 Mar, 04:00–05:00 CET"]);
});

test("a file has its own shape and kind", async (t) => {
  const page = await visit(t, browser, `${server.page}#id=files.fx`);

  await eventually(() => node(page, "files.fx").locator(".time").textContent(), "arrived 02:00");
  assert.equal(await node(page, "files.fx").locator("path.box").count(), 1);
  assert.equal((await factsIn(sidePanel(page))).Kind, "file");
});
