// Playing, pausing, stepping and rewinding.

import { byId, html, patch } from "./dom.js";
import { HOUR, MINUTE, capitalised, moment, twoDigits } from "./words.js";

/** @param {App} app */
export function drawControls(app) {
  const { source, view, frame: { now, status } } = app;
  const isPresent = source.isLive && view.time === null;
  const isRunning = isPresent ? !status.is_paused : app.isPlaying;
  /** @param {string} id @param {string} label @param {() => void} onclick @param {boolean} hidden */
  const button = (id, label, onclick, hidden = false) => html("button", { id, onclick, hidden, class: id === "play" && "primary" }, label);
  const toggle = () => (isPresent ? app.act({ ask: isRunning ? "pause" : "resume" }) : app.setPlaying(!isRunning));
  /** @param {number} millis */
  const onwards = (millis) => (isPresent ? app.act(millis > 1 ? { ask: "run_for", millis } : { ask: "step" }) : app.setTime(now + millis, true));
  /** @param {number} time */
  const rewind = (time) => {
    // The slider's end would move under the pointer if the game went on.
    if (isPresent && isRunning) app.act({ ask: "pause" });
    app.setTime(time);
  };
  const since = status.since ?? status.present;
  // The slider goes by minutes, and its last notch is the present.
  const max = Math.ceil((status.present - since) / MINUTE);
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => rewind(since + target.valueAsNumber * MINUTE);
  const position = Math.min(max, Math.ceil(((view.time ?? now) - since) / MINUTE));
  patch(byId("controls"), [
    button("play", isRunning ? "Pause" : "Play", toggle),
    button("back", "−10 min", () => rewind(now - 10 * MINUTE), status.since === null),
    button("step", "One step", () => onwards(1), !source.isLive),
    button("ten", "+10 min", () => onwards(10 * MINUTE)),
    button("hour", "+1 hour", () => onwards(HOUR)),
    html("input", { id: "slider", type: "range", min: 0, max, "data-value": String(position), "aria-label": "Time", "aria-valuetext": moment(now), hidden: status.since === null, oninput }),
    button("record", "Start recording, so as to rewind", () => app.act({ ask: "record" }, "You can rewind to any time from now on."), status.since !== null),
    button("now", "Back to now", () => app.setTime(null), !source.isLive || isPresent),
    html("span", { id: "mode", class: `badge ${isPresent && isRunning ? "right" : "unsure"}`, hidden: !source.isLive }, isPresent ? (isRunning ? "Running" : "Paused") : "Replay"),
    html("span", { id: "clock" }, capitalised(moment(now)), source.isLive && `:${twoDigits((now % MINUTE) / 1000)}`),
  ]);
}
