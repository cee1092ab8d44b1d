// What they feel for others, what others feel for them, and why.

import { html } from "../dom.js";
import { chips, endOfDay, hint, personLink } from "../parts.js";
import { counted, signed } from "../words.js";

/** Each word, with the least regard that it takes. @type {[number, string][]} */
const WARMTH = [[0.6, "Very fond"], [0.25, "Friendly"], [0.1, "Warm"], [-0.099, "Indifferent"], [-0.249, "Cool"], [-0.599, "Dislikes"], [-1, "Hates"]];

/** @param {Side | null} side */
const regardOf = (side) => side?.regard ?? 0;

/** @param {TieRow} row */
const hasIllWill = (row) => Math.min(regardOf(row.given), regardOf(row.returned)) <= -0.1;

/** @type {Record<string, (a: TieRow, b: TieRow) => number>} */
const TIE_ORDERS = {
  name: (a, b) => a.other.name.localeCompare(b.other.name),
  given: (a, b) => regardOf(b.given) - regardOf(a.given),
  returned: (a, b) => regardOf(b.returned) - regardOf(a.returned),
};

/** @param {App} app */
export function tiesTab(app) {
  const { ties = [], who, has_more_ties } = app.frame;
  if (!ties.length) return hint("No one feels anything for them, nor they for anyone.");
  const part = app.view.part === "ill" ? "ill" : "all";
  const [, backwards, key] = /^(-?)(name|given|returned)$/.exec(app.view.sort ?? "") ?? ["", part === "ill" ? "-" : "", "given"];
  const rows = (part === "ill" ? ties.filter(hasIllWill) : ties).toSorted((a, b) => (backwards ? -1 : 1) * TIE_ORDERS[key](a, b) || TIE_ORDERS.name(a, b));
  const labels = { name: "Who", given: `What ${who.name} feels for them`, returned: `What they feel for ${who.name}` };
  const headings = Object.entries(labels).map(([own, label]) => html("th", { "aria-sort": own === key && (Boolean(backwards) === (own === "name") ? "descending" : "ascending") },
    html("a", { id: `sort-${own}`, href: app.link({ sort: own === key && !backwards ? `-${own}` : own }) }, label)));
  return [
    chips(app, part, [["all", `Everyone ${ties.length}`], ["ill", `Ill will ${ties.filter(hasIllWill).length}`]]),
    hint(endOfDay(app), has_more_ties && "Only the strongest ties are listed. ", "Click a heading to sort."),
    html("table", { class: "ties" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows.map((row) => html("tr", { "data-key": row.other.id },
      html("td", {}, personLink(app, row.other), row.is_dead && html("small", {}, " (gone)")),
      html("td", { "data-label": labels.given }, side(row.given), mistakenBeliefs(row.mistakes)),
      html("td", { "data-label": labels.returned }, side(row.returned)))))),
  ];
}

/** @param {Side | null} it */
function side(it) {
  if (!it) return html("small", {}, "Nothing");
  const { regard, kinds, reasons } = it;
  const style = `${regard < 0 ? "right" : "left"}: 50%; width: ${50 * Math.abs(regard)}%`;
  return html("div", {},
    html("p", { class: "regard" }, html("span", { class: "scale" }, html("span", { class: regard < 0 ? "wrong" : "right", style })), WARMTH.find(([least]) => regard >= least)?.[1], html("small", {}, signed(regard))),
    html("small", {}, kinds.map(([kind, weight]) => (weight === 1 ? kind : `${kind} ${signed(weight)}`)).join(", ")),
    reasons.map((reason) => html("p", { class: "reason" }, reason)));
}

/** @param {Mistake[]} mistakes */
const mistakenBeliefs = (mistakes) => mistakes.length > 0 && html("details", {},
  html("summary", {}, `${counted(mistakes.length, "mistaken belief", "mistaken beliefs")} about this`),
  mistakes.map(({ believer, teller, kind, weight, truth }) => html("p", { class: "reason" },
    `${believer} takes “${kind}” to be ${signed(weight)}${teller ? `, by the word of ${teller}` : ""}. It is ${signed(truth)}.`)));
