// One event, and how word of it has gone round.

import { html } from "../dom.js";
import { hint, personLink, picker } from "../parts.js";
import { rumourTree, toneOf } from "../rumour_tree.js";
import { clock, moment } from "../words.js";

/** @param {App} app */
export function rumoursTab(app) {
  const { rumours = [], rumour: id, hearers = [], quote, who, crowd, dots, now, as_of: asOf = now } = app.frame;
  const rumour = rumours.find((it) => it.id === id);
  const partial = crowd && hint(`There are ${crowd} people here, and this goes by only the ${dots.length} on the map.`);
  if (!rumours.length) return [partial, hint("No one here knows of any event.")];
  /** @type {[number, string][]} */
  const options = rumours.toReversed().map(({ id, title, time, known_to }) => [id, `${title}, ${time === null ? "made up" : moment(time)}: known to ${known_to}`]);
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => app.go({ rumour: Number(target.value) });
  const list = picker("rumour", "Event", rumour ? options : [[id ?? "", "One that no one here knows of"], ...options], { id: "rumour", "data-value": String(id), onchange });
  if (!rumour || (rumour.time ?? now) > now) return [list, partial, hint(rumour ? "This has not happened yet." : "No one here knows of this event at this time.")];
  const knows = hearers.some((hearer) => hearer.id === who.id);
  const answer = quote ? `would say: “${quote}”` : "would say nothing of it.";
  return [
    list,
    partial,
    html("div", { class: "lead" },
      html("p", { id: "truth" }, html("b", {}, "In truth: "), rumour.truth.join(" ") || "It never happened."),
      html("p", { id: "quote" }, html("b", {}, who.name), knows ? `, asked at ${clock(asOf)}, ${answer}` : who.fate ? " is gone, and cannot be asked." : " has not heard of it.")),
    hint(`This is event ${id}. Each person stands under whoever first told them.`),
    branches(app, rumourTree(hearers), true),
  ];
}

/** @param {App} app @param {Teller[]} tellers @param {boolean} isFirstHand @returns {Element} */
function branches(app, tellers, isFirstHand) {
  // A link keeps to this rumour, which would otherwise give way to that person's newest.
  const staying = { ...app, link: (/** @type {Partial<View>} */ change) => app.link({ ...change, rumour: app.frame.rumour }) };
  return html("ul", { class: "tree" }, tellers.map((teller) => html("li", {},
    html("p", { class: `swatch ${teller.hearer ? toneOf(teller.hearer) : "unaware"}${teller.id === app.frame.who.id ? " current" : ""}` },
      personLink(staying, teller), " ", html("small", {}, hearing(teller, isFirstHand)), " ", html("span", { class: "remark" }, remark(teller))),
    teller.branches.length > 0 && branches(app, teller.branches, false))));
}

/** @param {Teller} teller @param {boolean} isFirstHand */
function hearing({ time, isExact, hearer }, isFirstHand) {
  if (time === null) return "has long known";
  if (!isExact) return `knew by ${moment(time)}`;
  return `${!isFirstHand ? "heard" : hearer?.made_it_up ? "made it up" : "knew at first hand"} on ${moment(time)}`;
}

/** @param {Teller} teller */
function remark({ hearer }) {
  if (!hearer) return html("small", {}, "(has since forgotten it, or is not here)");
  const { standing, blames, lies, made_it_up } = hearer;
  const mistake = { told_wrong: "was told wrong", misremembered: "misremembers", planted: "has a false memory", saw_wrongly: "saw wrongly" }[/** @type {string} */ (standing)];
  const doubt = standing === "faint" ? "does not know who did it" : standing === null && !made_it_up && "does not believe it";
  return [lies && "lies about it", mistake && (blames ? `${mistake}, and blames ${blames}` : mistake), doubt].filter(Boolean).join("; ");
}
