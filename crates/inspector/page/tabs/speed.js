// How long the game's steps take, and where that time goes.

import { html, svg } from "../dom.js";
import { hint } from "../parts.js";
import { counted } from "../words.js";

/** @type {Record<string, string>} */
const PHASES = {
  fetch: "Reading memories from disk",
  commitments: "Reviewing commitments",
  timers: "Picking who thinks",
  lend: "Handing out the work",
  jobs: "Sensing, thinking and acting",
  merge: "Merging the results",
  "put away": "Putting memories away",
  sweep: "Freeing what is forgotten",
};

/** @param {number} micros */
const duration = (micros) => (micros < 1000 ? `${micros.toFixed(micros < 10 ? 1 : 0)} µs` : `${(micros / 1000).toFixed(2)} ms`);

/** @param {App} app */
export function speedTab(app) {
  const { speed } = app.frame;
  if (!speed) return hint("Only the running game is timed. Go back to now first.");
  if (!speed.steps.length) return hint("The game has made no step yet.");
  const sorted = speed.steps.toSorted((a, b) => a - b);
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
  const wait = speed.backlog ? `The longest wait to think was ${Math.ceil(speed.backlog / 1000)} game seconds.` : "No one had to wait to think.";
  const rest = speed.step - speed.phases.reduce((sum, [, spent]) => sum + spent, 0);
  /** @type {Terms} */
  const phases = [...speed.phases.toSorted((a, b) => b[1] - a[1]), ["All else", Math.max(0, rest)]];
  return [
    html("div", { class: "lead" },
      html("p", {}, `Of the last ${counted(sorted.length, "step", "steps")}, half took ${duration(median)} or less, and 99 in 100 took ${duration(p99)} or less. The slowest took ${duration(worst)}.`),
      html("p", {}, `They held ${counted(speed.thoughts, "thought", "thoughts")}. ${wait}`)),
    html("div", { class: "group" }, html("h3", {}, "Each of those steps, with the newest on the right"),
      svg("svg", { class: "steps", viewBox: "0 0 600 80", role: "img", "aria-label": "The time of each step" },
        svg("path", { d: speed.steps.map((took, index) => `M${600 - speed.steps.length + index + 0.5},80v${(-66 * took) / (worst || 1)}`).join("") }),
        svg("line", { x2: 600, y1: 14, y2: 14 }), svg("text", { class: "faint", y: 10 }, duration(worst)))),
    html("div", { class: "group" }, html("h3", {}, "Where an average step's time goes"),
      speed.profiled === 0 ? hint("This is measured while you look at it. Let the game run.") : [
        phases.map(([phase, spent]) => html("p", { class: "phase" }, html("span", {}, PHASES[phase] ?? phase),
          html("span", { class: "meter" }, html("span", { style: `width: ${(100 * spent) / speed.step}%` })), html("span", {}, duration(spent)))),
        hint(`This is over ${counted(speed.profiled, "step", "steps")}. Outside the steps, answering this page has taken ${duration(speed.answering)} for each.`),
      ]),
  ];
}
