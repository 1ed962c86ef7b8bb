// Makes the README's screenshot. Given a folder, it instead fills that with every tab of several lakes, at
// 390 and 1440 pixels and in both themes, to look over after a change of style or layout.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launch, newPage } from "../../functions/cli/src/test/page/support/browser.mjs";
import { serve, start } from "../../functions/cli/src/test/page/support/freshet.mjs";
import { tempFolder } from "../../functions/cli/src/test/page/support/lake.mjs";
import { badMorning, MORNING, ORDERS } from "../../functions/cli/src/test/page/support/morning.mjs";
import { NOW, sampleEstate } from "../../functions/cli/src/test/page/support/sample.mjs";

const [folder] = process.argv.slice(2);
const browser = await launch();

function serveSample(size, areas) {
  return serve(sampleEstate(tempFolder(), size, areas), NOW, "--no-watch");
}

async function shoot(url, path, options) {
  const page = await newPage(browser, options);
  await page.goto(url, { waitUntil: "networkidle" });
  await page.screenshot({ path, fullPage: !url.includes("id=") });
  await page.context().close();
  console.log(path);
}

async function gallery(lake, server, views) {
  for (const [name, view] of Object.entries(views)) {
    for (const colorScheme of ["light", "dark"]) {
      for (const [width, height] of [
        [390, 844],
        [1440, 900],
      ]) {
        const path = join(folder, `${lake}-${name}-${width}-${colorScheme}.png`);
        await shoot(`${server.page}#${view}`, path, { colorScheme, viewport: { width, height } });
      }
    }
  }
  await server.stop();
}

if (folder) {
  await gallery("morning", await serve(await badMorning(tempFolder()), MORNING), {
    lineage: "",
    panel: `id=${ORDERS}`,
    assets: "tab=assets",
    gates: "tab=gates",
    day: "gate=morning&period=2026-03-02",
    incidents: "tab=incidents",
  });
  await gallery("demo", await start(["demo", "--platforms", "--dir", tempFolder()]), {
    opening: "",
  });
  await gallery(400, await serveSample(400, 8), {
    opening: "",
    overview: "group=1",
  });
} else {
  const server = await serveSample(20, 1);
  const path = fileURLToPath(new URL("../../docs/page.png", import.meta.url));
  await shoot(server.page, path, {
    viewport: { width: 1440, height: 720 },
    deviceScaleFactor: 1.5,
  });
  await server.stop();
}
await browser.close();
