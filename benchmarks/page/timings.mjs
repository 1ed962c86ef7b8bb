// Times how long the page takes to open, and to answer its first input. Prints a Markdown table.
import { cpus, totalmem } from "node:os";
import { launch, newPage } from "../../functions/cli/src/test/page/support/browser.mjs";
import { serve } from "../../functions/cli/src/test/page/support/freshet.mjs";
import { tempFolder } from "../../functions/cli/src/test/page/support/lake.mjs";
import { NOW, sampleEstate } from "../../functions/cli/src/test/page/support/sample.mjs";

const RUNS = 7;
const HOVER = { shown: ".node", event: "pointerover", answer: ".tracing" };
const CLICK = { shown: '[data-schema="sales.silver"]', event: "click", answer: ".node" };
// Each has a server of its own, so that its first run meets one that has answered nothing yet.
const CASES = [
  { size: 400, title: "Its problems, as it opens", view: "", ...HOVER },
  { size: 400, title: "Every asset drawn", view: "group=0", ...HOVER },
  { size: 10_000, title: "The overview, as it opens", view: "", ...CLICK },
  { size: 100_000, title: "The overview, as it opens", view: "", ...CLICK },
];

/** Runs in the page, so that the driver's round trips are not counted. */
function stopwatch({ shown, event, answer }) {
  const frame = () => new Promise(requestAnimationFrame);
  const painted = async (selector) => {
    while (!document.querySelector(selector)) await frame();
    // The second frame begins once the first has been drawn.
    await frame();
    await frame();
    return performance.now();
  };
  window.timings = painted(shown).then(async (drawn) => {
    const bytes = performance
      .getEntriesByType("resource")
      .filter(({ initiatorType }) => initiatorType === "fetch")
      .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0);
    document
      .querySelector(shown)
      .dispatchEvent(new PointerEvent(event, { bubbles: true, cancelable: true }));
    return { drawn, bytes, answered: await painted(answer) };
  });
}

async function measure(browser, scenario) {
  const config = sampleEstate(tempFolder(), scenario.size, 8);
  const server = await serve(config, NOW, "--no-watch");
  const runs = [];
  while (runs.length < RUNS) {
    const page = await newPage(browser);
    await page.addInitScript(stopwatch, scenario);
    await page.goto(`${server.page}#${scenario.view}`);
    runs.push(await page.evaluate(() => window.timings));
    await page.context().close();
  }
  await server.stop();
  return runs;
}

function summary([first, ...rest]) {
  const sorted = rest.sort((a, b) => a - b);
  const median =
    (sorted[Math.floor((rest.length - 1) / 2)] + sorted[Math.floor(rest.length / 2)]) / 2;
  return [first, median, sorted.at(-1)].map((time) => (time / 1000).toFixed(2)).join(" / ");
}

const browser = await launch();
const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${memory} GiB, Chromium ${browser.version()}`,
);
console.log(
  `Seconds from navigation: the first run / the median / the worst of ${RUNS - 1} more\n`,
);
console.log(
  "| Assets | View | Drawn | First input answered | Data read to open |\n|---|---|---|---|--:|",
);
for (const scenario of CASES) {
  const runs = await measure(browser, scenario);
  const times = ["drawn", "answered"].map((key) => summary(runs.map((run) => run[key])));
  console.log(
    `| ${[scenario.size.toLocaleString("en"), scenario.title, ...times, `${(runs[0].bytes / 1e6).toFixed(1)} MB`].join(" | ")} |`,
  );
}
await browser.close();
