// What they remember, and whether it is so.

import { html } from "../dom.js";
import { beliefRow, chips, endOfDay, hint } from "../parts.js";
import { capitalised } from "../words.js";

const MEMORY_PARTS = ["mistakes", "things", "people", "events", "places", "other"];
const MOST_MEMORIES = 200;

/** What is simply out of date is the least telling of mistakes. @type {Standing[]} */
const WORST_FIRST = ["planted", "told_wrong", "saw_wrongly", "misremembered", "given", "hearsay", "out_of_date"];

/** @param {App} app */
export function memoryTab(app) {
  const { memory } = app.frame;
  if (!memory) return hint("What they knew has gone with them.");
  /** @param {string} part */
  const rowsOf = (part) => memory.filter((row) => (part === "mistakes" ? row.truth : row.part === part));
  const parts = MEMORY_PARTS.filter((part) => part !== "other" || rowsOf(part).length);
  const part = parts.find((it) => it === app.view.part) ?? "mistakes";
  const wanted = (app.scratch.memory ?? "").toLowerCase();
  const rows = rowsOf(part).filter((row) => `${row.text} ${row.source}`.toLowerCase().includes(wanted));
  if (part === "mistakes") rows.sort((a, b) => WORST_FIRST.indexOf(a.standing) - WORST_FIRST.indexOf(b.standing) || a.text.localeCompare(b.text));
  else if (part !== "events") rows.sort((a, b) => a.text.localeCompare(b.text));
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => {
    app.scratch.memory = target.value;
    app.draw();
  };
  const canEdit = app.source.isLive && app.view.time === null;
  return [
    html("div", { class: "split" },
      chips(app, part, parts.map((it) => [it, `${capitalised(it)} ${rowsOf(it).length}`])),
      html("input", { id: "filter", type: "search", placeholder: "Filter", "aria-label": "Filter these memories", "data-value": app.scratch.memory ?? "", oninput })),
    hint(endOfDay(app), part === "mistakes" && "Each row is something that they believe, and the red line under it is what is so."),
    html("ul", { class: "rows" }, rows.slice(0, MOST_MEMORIES).map((row) => html("li", {}, beliefRow(row, canEdit && memoryButtons(app, row))))),
    rows.length === 0 && hint("There are none."),
    rows.length > MOST_MEMORIES && hint(`These are the first ${MOST_MEMORIES} of ${rows.length}. Filter them to find the rest.`),
  ];
}

/** @param {App} app @param {MemoryRow} row */
function memoryButtons(app, { subject, is_pinned, text, part }) {
  const { id, name } = app.frame.who;
  /** @param {object} edit @param {string} done */
  const change = (edit, done) => app.act({ ask: "edit", person: id, edit: { subject, ...edit } }, done);
  const reach = { people: "person, and their ties to them", places: "place, and what happened there", events: "event" }[part] ?? "thing";
  const erase = () => confirm(`${name} will forget all that they know of this ${reach}.\n\n${text}`) && change({ type: "erase" }, `${name} has forgotten it.`);
  const pin = () => change({ type: "pin", is_pinned: !is_pinned }, is_pinned ? "It can fade again." : "It will never fade.");
  return html("span", { class: "actions" }, html("button", { class: "pin", onclick: pin }, is_pinned ? "Unpin" : "Pin"), html("button", { class: "erase", onclick: erase }, "Erase"));
}
