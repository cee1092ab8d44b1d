// The page's state, and the loop that keeps it drawn.

import { readAddress, writeAddress } from "./address.js";
import { drawControls } from "./controls.js";
import { byId, html, patch } from "./dom.js";
import { startFinder } from "./finder.js";
import { liveSource } from "./live_source.js";
import { drawMap } from "./map.js";
import { withCode } from "./parts.js";
import { reportSource } from "./report_source.js";
import { breaksTab } from "./tabs/breaks.js";
import { chronicleTab } from "./tabs/chronicle.js";
import { dayTab } from "./tabs/day.js";
import { editTab } from "./tabs/edit.js";
import { familyTab } from "./tabs/family.js";
import { memoryTab } from "./tabs/memory.js";
import { rumoursTab } from "./tabs/rumours.js";
import { speedTab } from "./tabs/speed.js";
import { tiesTab } from "./tabs/ties.js";
import { whyTab } from "./tabs/why.js";
import { MINUTE, capitalised, moment } from "./words.js";

/** @type {ReportData | null} */
const reportData = JSON.parse(byId("data").textContent ?? "null");

/** @type {Record<string, (app: App) => Children>} */
const TABS = {
  why: whyTab, day: dayTab, memory: memoryTab, ties: tiesTab, rumours: rumoursTab, family: familyTab, chronicle: chronicleTab,
  ...(!reportData && { edit: editTab, breaks: breaksTab, speed: speedTab }),
};

/** In real milliseconds: between the frames of a game that runs, of one that is paused, and of a day that is played. */
const INTERVALS = { running: 250, paused: 1_000, playing: 50 };

/** The view that is wanted. `app.view` is the one that has been drawn, and goes with `app.frame`. */
let wanted = viewInAddress();
let [isAsking, isStale, timer, addressTimer] = [false, false, 0, 0];
/** If the past is being played, the time after which a break stops it. @type {number | null} */
let playedFrom = null;
/** What came of the last thing that was done, and what stands in the way of the view, if anything does. */
let [outcome, trouble] = /** @type {Children[]} */ ([null, null]);

/** @type {App} */
const app = {
  source: reportData ? reportSource(reportData) : liveSource(),
  view: wanted,
  frame: /** @type {Frame} */ ({}),
  isPlaying: false,
  scratch: {},
  // A slow game may not have answered yet, and a link must not undo what has just been chosen.
  link: (change) => writeAddress({ ...(trouble ? app.view : wanted), ...(change.tab && { part: null, sort: null }), ...change }),
  go(change) {
    saveAddress();
    location.hash = writeAddress({ ...wanted, ...change });
  },
  setTime(time, atBreaks = false) {
    const { since, present } = app.frame.status;
    const isOver = time === null || time >= present;
    wanted = { ...wanted, time: isOver ? (app.source.isLive ? null : present) : Math.max(time, since ?? 0) };
    [playedFrom, outcome] = [atBreaks ? app.frame.now : null, null];
    app.isPlaying &&= !isOver;
    // Browsers limit how often the address can change.
    addressTimer ||= setTimeout(saveAddress, 200);
    refresh();
  },
  setPlaying(isPlaying) {
    const { now, status } = app.frame;
    app.isPlaying = isPlaying;
    app.setTime(isPlaying && now >= status.present ? status.since : now);
  },
  async act(request, done) {
    const { error, is_busy } = await app.source.command(request).catch(() => ({ error: "the game cannot be reached", is_busy: false }));
    outcome = error || is_busy ? sentence(`nothing has changed: ${error ?? "the game is not answering"}`) : done;
    refresh();
  },
  draw() {
    patch(byId("notice"), trouble || outcome || (app.view.time === null && stopNotice(app.frame.status?.stop)));
    if (!app.frame.who) return;
    document.title = `${app.frame.who.name} · ${app.frame.map.title}`;
    patch(byId("title"), app.frame.map.title);
    drawControls(app);
    drawHead();
    drawMap(app);
  },
};

function viewInAddress() {
  const view = readAddress(location.hash);
  return Object.hasOwn(TABS, view.tab) ? view : { ...view, tab: "why" };
}

function saveAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  if (location.hash !== writeAddress(wanted)) history.replaceState(null, "", writeAddress(wanted));
}

/** @param {string} text */
const sentence = (text) => withCode(capitalised(text.replace(/\.?$/, ".")));

/** @param {Stop | null | undefined} stop */
function stopNotice(stop) {
  if (!stop) return null;
  const change = { person: stop.person ?? app.view.person, ...(stop.rumour === undefined ? { tab: "why" } : { tab: "rumours", rumour: stop.rumour }) };
  return [`Stopped at a break. ${stop.text} `, html("a", { href: app.link(change) }, "Look")];
}

function drawHead() {
  const { view, frame: { who, doing } } = app;
  const facts = [who.trade, who.age !== null && `aged ${who.age}`].filter(Boolean).join(", ");
  const action = doing && [doing.action ?? "is about nothing just now", doing.place && `at ${doing.place}`].filter(Boolean).join(", ");
  const entry = byId("head").querySelector(".entry.now")?.textContent;
  patch(byId("head"), [
    html("h2", {}, html("span", { id: "name" }, who.name), " ", html("small", {}, facts)),
    html("p", { id: "doing" }, capitalised(`${action ?? who.fate}. `), doing?.thought && html("i", {}, `Thinks: “${doing.thought}”`)),
    html("nav", { id: "tabs" }, Object.keys(TABS).map((tab) => html("a", { id: `tab-${tab}`, href: app.link({ tab }), "aria-current": tab === view.tab && "page" }, capitalised(tab)))),
    html("div", { id: "panel", "data-key": `${view.tab} ${view.tab === "rumours" ? "" : who.id}` }, TABS[view.tab](app)),
  ]);
  // The diary follows the clock, but only within its own panel.
  const [panel, current] = [byId("panel"), byId("head").querySelector(".entry.now")];
  if (current instanceof HTMLElement && current.textContent !== entry) panel.scrollTop = current.offsetTop - 0.65 * panel.clientHeight;
}

/** Asks for the view that is wanted. Only one request is open at a time, so a slow game is never flooded. */
async function refresh() {
  isStale = isAsking;
  if (isAsking) return;
  clearTimeout(timer);
  isAsking = true;
  const asked = wanted;
  const frame = await app.source.frame(asked, playedFrom).catch(() => null);
  isAsking = false;
  take(frame, asked);
  app.draw();
  if (isStale || frame?.replayed_to !== undefined) refresh();
  else if (app.isPlaying && !trouble) timer = setTimeout(() => app.setTime(app.frame.now + MINUTE, true), INTERVALS.playing);
  else if (app.source.isLive && (wanted.time === null || trouble)) timer = setTimeout(refresh, trouble || app.frame.status.is_paused ? INTERVALS.paused : INTERVALS.running);
}

/** @param {Frame | null} frame @param {View} asked */
function take(frame, asked) {
  if (!frame) trouble = "The game cannot be reached. It may have stopped.";
  else if (frame.is_busy) trouble = "The game is not answering. It may be loading, or stopped in a debugger.";
  else if (frame.replayed_to !== undefined) trouble = `Replaying the recording. It has got to ${moment(frame.replayed_to)}.`;
  else if (frame.error) trouble = [sentence(frame.error), " ", html("a", { href: writeAddress({ ...asked, person: null, time: null }) }, "Start again")];
  else {
    const isPast = !app.source.isLive || (asked.time !== null && asked.time < frame.status.present);
    const time = frame.stop || !app.source.isLive ? frame.now : isPast ? asked.time : null;
    [app.frame, app.view, trouble] = [frame, { ...asked, person: frame.who.id, time }, null];
    if (frame.stop) [app.isPlaying, outcome] = [false, stopNotice(frame.stop)];
    // The address is filled in with what was left to its defaults.
    if (asked === wanted) {
      wanted = app.view;
      addressTimer ||= setTimeout(saveAddress, 200);
    }
  }
}

addEventListener("hashchange", () => {
  clearTimeout(addressTimer);
  [wanted, outcome, playedFrom, addressTimer] = [viewInAddress(), null, null, 0];
  app.draw();
  refresh();
});
// The view that a link leaves must be in the history as it last was.
addEventListener("click", (event) => event.target instanceof HTMLAnchorElement && saveAddress(), true);
new ResizeObserver(() => app.frame.who && drawMap(app)).observe(byId("stage"));
patch(byId("note"), app.source.note);
startFinder(app);
refresh();
