// Their needs, their mood and their diary.

import { html, svg } from "../dom.js";
import { hint } from "../parts.js";
import { DAY, HOUR, capitalised, clock } from "../words.js";

const COLOURS = ["#b5651d", "#5b6abf", "#c23b32", "#2c7a57", "#9b4f96", "#3a9bb0", "#8a8f1f", "#555"];
const CHART = { width: 640, height: 112, left: 34 };

/** @param {App} app */
export function dayTab(app) {
  const { day, now } = app.frame;
  if (!day?.samples.length) return hint("Nothing has been noted of their day.");
  const current = day.diary.findLast((entry) => entry.time <= now);
  const rows = day.diary.map((entry, index) => {
    const { time, goal, action, reason, results, failed } = entry;
    const before = day.diary[index - 1];
    return [
      goal !== before?.goal && html("h3", {}, capitalised(goal)),
      html("div", { class: `entry${entry === current ? " now" : time > now ? " later" : ""}` },
        app.frame.status.since === null ? html("time", {}, clock(time)) : html("a", { href: app.link({ time, tab: "why" }), title: "See why" }, clock(time)),
        html("span", {}, action, reason && reason !== before?.reason && html("small", {}, ` (${reason})`),
          results.map((result) => html("span", { class: failed ? "result failed" : "result" }, result)))),
    ];
  });
  const empty = app.source.isLive ? "Their diary is kept from when you first look at them. They have begun nothing since." : "They begin nothing all day.";
  return [chart(day.samples, now), html("div", { class: "diary" }, rows.length ? rows : hint(empty))];
}

/** @param {Sample[]} samples @param {number} now */
function chart(samples, now) {
  const start = samples[0].time;
  const span = Math.min(DAY, Math.max(3 * HOUR, Math.max(now, samples[samples.length - 1].time) - start));
  /** @param {number} time */
  const x = (time) => CHART.left + ((time - start) / span) * (CHART.width - CHART.left - 14);
  /** @param {number} level */
  const y = (level) => 8 + (1 - level) * (CHART.height - 28);
  /** @param {"needs" | "moods"} sort @returns {{ name: string, levels: (number | null)[] }[]} */
  const seriesOf = (sort) => [...new Set(samples.flatMap((sample) => sample[sort].map(([name]) => name)))].map((name) => (
    { name: sort === "needs" ? `need: ${name}` : name, levels: samples.map((sample) => (sample[sort].find(([own]) => own === name) ?? [name, 0])[1]) }
  ));
  const series = [...seriesOf("needs"), ...seriesOf("moods")];
  const latest = samples.findLastIndex((sample) => sample.time <= now);
  const every = span > 8 * HOUR ? 3 * HOUR : HOUR;
  const ticks = Array.from({ length: 9 }, (_, index) => (Math.ceil(start / every) + index) * every).filter((time) => time <= start + span);
  // A line goes straight across the time in which its need is being met.
  /** @param {(number | null)[]} levels */
  const points = (levels) => levels.flatMap((level, index) => (level === null ? [] : `${x(samples[index].time)},${y(level)}`)).join(" ");
  return html("div", { class: "chart" },
    html("p", { class: "legend" }, series.map(({ name, levels }, index) => (
      html("span", { class: "swatch", style: `--colour: ${COLOURS[index % COLOURS.length]}` }, `${name} ${levels[latest]?.toFixed(2) ?? "(being met)"}`)
    ))),
    svg("svg", { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": "Their needs and emotions through the day" },
      ["none", "most"].map((word, level) => [svg("line", { class: "grid", x1: x(start), x2: x(start + span), y1: y(level), y2: y(level) }), svg("text", { class: "faint", y: y(level) + 4 }, word)]),
      ticks.map((time) => svg("text", { class: "faint", x: x(time), y: CHART.height - 4, "text-anchor": "middle" }, clock(time))),
      series.map(({ levels }, index) => svg("polyline", { stroke: COLOURS[index % COLOURS.length], points: points(levels) })),
      svg("line", { class: "cursor", x1: x(now), x2: x(now), y1: 2, y2: y(0) })));
}
