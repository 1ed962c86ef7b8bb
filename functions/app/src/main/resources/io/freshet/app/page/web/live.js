// The served page: it keeps itself up to date, and says so when it cannot.
/** @import { Snapshot } from "./types.js" */
import { Api, KeyRefused } from "./api.js";
import { App } from "./app.js";
import { button, html, patch } from "./dom.js";
import { fullTime, relative } from "./format.js";
import { icon } from "./icons.js";
import { askForKey } from "./key-dialog.js";
import { Latest } from "./latest.js";
import { blank } from "./widgets.js";

/** In Azure each request is billed. */
const INTERVAL = ["127.0.0.1", "localhost"].includes(location.hostname) ? 10_000 : 30_000;
/** Each refresh reads every asset's facts, so a large lake is asked less often. */
const LARGE = { assets: 1000, interval: 60_000 };

const api = new Api();
const pasts = new Latest((id) => api.past(id), draw);
const days = new Latest((gate) => api.days(gate), draw);
const forget = button("Forget the key", forgetKey, "Forget the key");
const app = new App(
  { pastOf: (id) => pasts.about(id), daysOf: (gate) => days.about(gate) },
  forget,
  button("Refresh now", refresh, icon("refresh")),
);
// It floats over the page, so that nothing moves when it appears.
const notice = html("p", { class: "notice", role: "alert" });

/** @type {Snapshot | undefined} */ let shown;
let timer = 0;
let busy = false;

function draw() {
  app.draw();
}

function forgetKey() {
  api.useKey("");
  location.reload();
}

async function refresh() {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  try {
    show(await read());
  } catch (error) {
    fail(error instanceof Error ? error.message : String(error));
  }
  busy = false;
  const interval = shown && shown.nodes.length > LARGE.assets ? LARGE.interval : INTERVAL;
  timer = setTimeout(refreshIfSeen, interval);
}

function refreshIfSeen() {
  if (!document.hidden) refresh();
}

async function read() {
  for (;;) {
    try {
      return await api.snapshot();
    } catch (error) {
      if (!(error instanceof KeyRefused)) throw error;
      const { key, lasting } = await askForKey(api.hasKey());
      api.useKey(key, lasting);
    }
  }
}

/** @param {Snapshot} snapshot */
function show(snapshot) {
  shown = snapshot;
  forget.hidden = !api.hasKey();
  pasts.expire();
  days.expire();
  app.show(snapshot);
  const { status, lastPassAt } = snapshot.health ?? {};
  patch(
    notice,
    status === "down" &&
      lastPassAt &&
      `This data is old: the last pass over the lakes ended ${relative(lastPassAt, snapshot.asOf)}. Check the SnapshotFreshness timer.`,
  );
}

/** @param {string} message */
function fail(message) {
  if (shown)
    patch(notice, `${message} This is the data of ${fullTime(shown.asOf)}. The page keeps trying.`);
  else app.say(blank("There is no data to show", message, "The page keeps trying."));
}

forget.hidden = true;
app.say(blank("Loading…"));
document.body.append(notice);
document.addEventListener("visibilitychange", refreshIfSeen);
refresh();
