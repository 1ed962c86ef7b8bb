// The served page: it keeps itself up to date, and says so when it cannot.
/** @import { Archive, Snapshot } from "./types.js" */
import { ActDialog } from "./act-dialog.js";
import { Api, KeyRefused } from "./api.js";
import { App } from "./app.js";
import { button, closest, html, patch } from "./dom.js";
import { fullTime, relative } from "./format.js";
import { icon } from "./icons.js";
import { askForKey } from "./key-dialog.js";
import { Keys } from "./keys.js";
import { Latest } from "./latest.js";
import { filtersOf, queryOf } from "./selection.js";
import { currentView } from "./view.js";
import { blank } from "./widgets.js";

/**
 * How long to wait between refreshes, and for an answer before saying that none has come. In Azure
 * each request is billed, and in a large estate each reads every asset's facts.
 */
const PACE = {
  loopback: { interval: 10_000, patience: 4000 },
  remote: { interval: 30_000, patience: 10_000 },
  large: { interval: 60_000, patience: 14_000 },
};
const LARGE = 1000;
const SILENT = "Freshet is not answering.";
const TYPING_PAUSE = 250;
const TOAST_TIME = 8000;

const keys = new Keys();
const api = new Api(keys);
const pasts = new Latest((id) => api.past(id), draw);
const days = new Latest((gate) => api.days(gate), draw);
const periods = new Latest((gate, period) => api.period(gate, period), draw);
const stories = new Latest((gate, period) => api.story(gate, period), draw);
const log = new Latest(() => api.incidentLog(), draw);
/** @type {Archive} */
const archive = {
  pastOf: (id) => pasts.about(id),
  daysOf: (gate) => days.about(gate),
  periodOf: (gate, period) => periods.about(gate, period),
  storyOf: (gate, period) => stories.about(gate, period),
  incidentLog: () => log.about(),
  allMatching: () =>
    api
      .assets(filtersOf(currentView()))
      .catch((error) => void announce([`Nothing was exported. ${error.message}`])),
  follow,
};
const forget = button("Forget the key", () => keys.forgetEverywhere(), "Forget the key");
const app = new App(archive, forget, button("Refresh now", refreshAll, icon("refresh")));
// They float over the page, so that nothing moves when they appear.
const notice = html("p", { class: "notice", role: "alert" });
const toast = html("p", { class: "toast", role: "status" });

/** @type {Snapshot | undefined} */ let shown;
let [timer, followTimer, toastTimer] = [0, 0, 0];
let [isBusy, isWanted, isActing] = [false, false, false];
let followed = "";
/** A key that the API has not accepted yet. @type {{key: string, lasting: boolean} | undefined} */ let typed;

function draw() {
  app.draw();
}

function pace() {
  if (shown && shown.summary.assets > LARGE) return PACE.large;
  return ["127.0.0.1", "localhost"].includes(location.hostname) ? PACE.loopback : PACE.remote;
}

/** Asks once for each view, so that a query that fails is not repeated without a pause. */
function follow() {
  const query = JSON.stringify(queryOf(currentView()));
  if (query === followed) return;
  followed = query;
  clearTimeout(followTimer);
  followTimer = setTimeout(refresh, currentView().q ? TYPING_PAUSE : 0);
}

function refreshAll() {
  stories.expire();
  refresh();
}

async function refresh() {
  // An answer that is on its way may be from before an act, so another is fetched after it.
  isWanted = isBusy;
  if (isBusy) return;
  isBusy = true;
  clearTimeout(timer);
  try {
    show(await read());
  } catch (error) {
    fail(error instanceof Error ? error.message : String(error));
  }
  isBusy = false;
  if (isWanted) refresh();
  else timer = setTimeout(refreshIfSeen, pace().interval);
}

function refreshIfSeen() {
  if (!document.hidden) refresh();
}

/** Where refreshes are far apart, this notices a hung server between them. */
async function checkPulse() {
  if (!shown || document.hidden || pace() === PACE.loopback) return;
  let wasSilent = false;
  const watch = setTimeout(() => {
    wasSilent = true;
    fail(SILENT);
  }, PACE.loopback.patience);
  const isUp = await api.ping().then(
    ({ ok }) => ok,
    () => false,
  );
  clearTimeout(watch);
  // A refresh either takes the notice away, or says what is wrong.
  if ((wasSilent || !isUp) && !isBusy) refresh();
}

async function read() {
  for (;;) {
    const watch = setTimeout(fail, shown ? pace().patience : PACE.large.patience, SILENT);
    try {
      const snapshot = await api
        .snapshot(queryOf(currentView()))
        .finally(() => clearTimeout(watch));
      if (typed) keys.keepRead(typed.lasting);
      typed = undefined;
      return snapshot;
    } catch (error) {
      if (!(error instanceof KeyRefused)) throw error;
      const hadKey = keys.read !== "";
      if (keys.dropRead() && !typed) continue;
      typed = await askForKey(hadKey, typed?.lasting ?? true);
      keys.read = typed.key;
    }
  }
}

/**
 * What would change the story of the gate on screen. A story reads many commits, so it is not
 * fetched again on every refresh.
 * @param {Snapshot | undefined} snapshot
 */
function progressOfGate(snapshot) {
  const gate = snapshot?.gates?.find(({ name }) => name === currentView().gate);
  return JSON.stringify(
    gate && [
      gate.period,
      gate.state,
      gate.late,
      gate.missing,
      gate.viewsBehind,
      gate.history,
      gate.signals,
    ],
  );
}

/** @param {Snapshot} snapshot */
function show(snapshot) {
  if (!currentView().period || progressOfGate(snapshot) !== progressOfGate(shown)) stories.expire();
  shown = snapshot;
  followed = "";
  forget.hidden = !keys.read;
  [pasts, days, periods, log].forEach((each) => each.expire());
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

/** @param {string[]} sentences */
function announce(sentences) {
  patch(toast, sentences.join(" "));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => patch(toast), TOAST_TIME * sentences.length);
}

/** @param {MouseEvent} event */
async function act(event) {
  const offered = closest(event, "[data-act]")?.getAttribute("data-act");
  if (!offered || event.detail > 1 || isActing) return;
  isActing = true;
  const outcome = await new ActDialog(JSON.parse(offered), api, keys).ask();
  isActing = false;
  if (outcome) announce(outcome);
  refreshAll();
}

forget.hidden = true;
app.say(blank("Loading…"));
document.body.append(html("div", { class: "floating" }, notice, toast));
setInterval(checkPulse, PACE.loopback.interval);
document.addEventListener("click", act);
document.addEventListener("visibilitychange", refreshIfSeen);
refresh();
