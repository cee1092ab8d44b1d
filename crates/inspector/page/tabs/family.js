// Their family tree.

import { html } from "../dom.js";
import { endOfDay, hint, personLink } from "../parts.js";
import { capitalised } from "../words.js";

/** @param {App} app */
export function familyTab(app) {
  if (!app.frame.family) return hint("Nothing is known of their family.");
  const { forebears, descendants, siblings } = app.frame.family;
  /** @param {string} title @param {Relative[]} relatives @param {string} none */
  const section = (title, relatives, none) => html("div", { class: "group" }, html("h3", {}, title), relatives.length ? kinTree(app, relatives) : hint(none));
  const hasOwnFamily = descendants.branches.length > 0 || Boolean(descendants.spouses?.length);
  return [
    hint(endOfDay(app)),
    section("Parents, with each one's own parents under them", forebears.branches, "None are on record."),
    section("Marriages, with children and grandchildren under them", hasOwnFamily ? [descendants] : [], "They have never married, and have no children."),
    section("Brothers and sisters, with their children under them", siblings, "None are on record."),
  ];
}

/** @param {App} app @param {Relative[]} relatives @returns {Element} */
const kinTree = (app, relatives) => html("ul", { class: "tree" }, relatives.map((relative) => html("li", {},
  html("p", { class: `swatch ${relative.fate ? "unaware" : "chosen"}${relative.id === app.frame.who.id ? " current" : ""}` },
    relative.relation && `${capitalised(relative.relation)}: `, kinsman(app, relative),
    relative.spouses?.map((spouse, index) => [index ? ", and then " : ", married to ", kinsman(app, spouse)])),
  relative.branches.length > 0 && kinTree(app, relative.branches))));

/** @param {App} app @param {Who} who */
function kinsman(app, who) {
  const age = who.age !== null && (who.fate ? `${who.fate === "is dead" ? "died" : "left"} at ${who.age}` : `${who.age}`);
  return [personLink(app, who), html("small", {}, ` (${[who.trade, age || who.fate].filter(Boolean).join(", ")})`)];
}
