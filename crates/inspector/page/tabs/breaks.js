// What makes the game pause by itself.

import { html } from "../dom.js";
import { form, group, hint, picker } from "../parts.js";
import { spaced } from "../words.js";

/** @param {App} app */
export function breaksTab(app) {
  const { choices, who, status: { breaks } } = app.frame;
  if (!choices) return hint("The game has not said what it has.");
  /** @param {Break[]} list @param {string} done */
  const set = (list, done) => app.act({ ask: "set_breaks", breaks: list }, done);
  /** @param {Break} added */
  const add = (added) => set([...breaks, added], "The break is set. Let the game run.");
  /** @param {string} id */
  const nameOf = (id) => choices.people.find((person) => person.id === id)?.name ?? id;
  /** @param {Break} it */
  const describe = (it) => (it.on === "goal"
    ? `When ${nameOf(it.person)} turns to ${it.goal ? `“${spaced(it.goal)}”` : "any new goal"}.`
    : `When ${it.kind ? `“${spaced(it.kind)}”` : "any event"} happens${it.person ? `, with ${nameOf(it.person)} in it` : ""}.`);
  return [
    hint("A break pauses the game at the end of the step in which it is hit. It also stops a replay that is being played."),
    html("div", { class: "group" }, html("h3", {}, `Pause when ${who.name} turns to a goal, or to a step of one`),
      form("break-goal", "Add", ({ goal }) => add({ on: "goal", person: who.id ?? "", goal }), picker("goal", "Goal", [[null, "any new goal"], ...choices.content.goals]))),
    html("div", { class: "group" }, html("h3", {}, "Pause when an event happens"),
      form("break-event", "Add", ({ kind, person }) => add({ on: "event", kind, person }),
        picker("kind", "Event", [[null, "any event"], ...choices.content.events]), picker("person", "involving", [[null, "anyone"], [who.id, who.name]]))),
    group("The breaks that are set", breaks.map((it) => html("div", { class: "split" },
      describe(it), html("button", { class: "remove", onclick: () => set(breaks.filter((other) => other !== it), "The break is removed.") }, "Remove")))),
  ];
}
