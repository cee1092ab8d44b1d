// What has really happened.

import { html } from "../dom.js";
import { chips, hint, personLink } from "../parts.js";
import { capitalised, counted, moment } from "../words.js";

/** @param {App} app */
export function chronicleTab(app) {
  const { chronicle = [], earlier_entries: earlier = 0, who, map } = app.frame;
  return [
    chips(app, app.view.part === "everyone" ? "everyone" : "theirs", [["theirs", who.name], ["everyone", `All of ${map.title}`]]),
    hint("What really happened, whoever knows of it. The newest is first."),
    html("ul", { class: "rows" }, chronicle.map(({ time, text, people }) => html("li", { class: "record" },
      html("small", {}, capitalised(moment(time))), html("p", {}, linked(app, text, people))))),
    chronicle.length === 0 && hint("Nothing is on record."),
    earlier > 0 && hint(`The chronicle has ${counted(earlier, "earlier entry", "earlier entries")}, which the command “townsfolk chronicle” lists.`),
  ];
}

/** `text`, with the name of each of `people` in it as a link. @param {App} app @param {string} text @param {Named[]} people @returns {Children} */
function linked(app, text, [first, ...rest]) {
  if (!first) return text;
  const start = text.indexOf(first.name);
  if (start < 0) return linked(app, text, rest);
  return [linked(app, text.slice(0, start), rest), personLink(app, first), linked(app, text.slice(start + first.name.length), rest)];
}
