// Changing a mind, or the world around it.

import { html } from "../dom.js";
import { form, hint, picker } from "../parts.js";

/** @param {App} app */
export function editTab(app) {
  const { choices, who, dots } = app.frame;
  if (app.view.time !== null) return hint("The past cannot be changed. Go back to now first.");
  if (!choices || who.fate) return hint("They have no mind to change any more.");
  const { content, places, things, needs = [] } = choices;
  /** @param {string} type @param {object} edit @param {string} done */
  const change = (type, edit, done) => app.act({ ask: "edit", person: who.id, edit: { type, ...edit } }, done);
  /** @type {[string | null, string][]} */
  const people = choices.people.map(({ id, name }) => /** @type {[string | null, string]} */ ([id, name])).sort((a, b) => a[1].localeCompare(b[1]));
  const others = people.filter(([id]) => id !== who.id);
  const here = dots.find((dot) => dot.id === who.id)?.at;
  const nearestFirst = places.toSorted((a, b) => Number(b[0] === here) - Number(a[0] === here) || a[1].localeCompare(b[1]));
  const eventFields = () => [picker("kind", "What", content.events), picker("place", "at", nearestFirst), picker("doer", "by", [[null, "no one"], ...people]), picker("victim", "to", [[null, "no one"], ...people])];
  /** @param {Record<string, string | null>} fields */
  const eventOf = ({ kind, place, doer, victim }) => ({ kind, place: Number(place), doer, victim });
  /** @param {string} title @param {Element} body */
  const section = (title, body) => html("div", { class: "group" }, html("h3", {}, title), body);
  return [
    hint("Each edit is a call that the game could make, so a recording replays it. To pin or erase a memory, use the Memory tab."),
    section(`Give ${who.name} a memory of where a thing is`, form("implant", "Implant",
      ({ thing, place }) => change("implant", { thing: Number(thing), place: Number(place) }, `${who.name} now believes that it is there.`),
      picker("thing", "Thing", things.toSorted((a, b) => a[1].localeCompare(b[1]))), picker("place", "is at", nearestFirst))),
    section("Have someone tell them of an event that never happened", form("story", "Tell",
      (fields) => change("story", { teller: fields.teller, event: eventOf(fields) }, `${who.name} has been told. The Rumours tab shows how it spreads.`),
      eventFields(), picker("teller", "told by", others))),
    section("Make something happen", form("happen", "Make it happen", (fields) => change("happen", { event: eventOf(fields) }, "It has happened."), eventFields())),
    section("Set one of their ties", form("tie", "Set",
      ({ other, kind, weight }) => change("tie", { other, kind, weight: Number(weight) }, "The tie is set."),
      picker("kind", "Tie", content.ties), picker("other", "to", others), numberField("weight", "weight", -1))),
    section("Set a need, or stir an emotion", form("feeling", "Set",
      ({ key, level }) => change(needs.includes(key ?? "") ? "need" : "stir", { key, level: Number(level) }, `${who.name} feels it.`),
      picker("key", "Which", [...needs, ...content.emotions]), numberField("level", "level", 0))),
    content.vars.length > 0 && section("Set a variable", variableForm(app, choices, change)),
  ];
}

/** @param {string} name @param {string} label @param {number} least */
const numberField = (name, label, least) => html("label", {}, `${label}, from ${least} to 1`, html("input", { name, type: "number", min: least, max: 1, step: "any", value: 0.5, required: true }));

/** @param {App} app @param {Choices} choices @param {(type: string, edit: object, done: string) => void} change */
function variableForm(app, { content: { vars }, places, things }, change) {
  const { key, of, words } = vars.find((it) => it.key === app.scratch.variable) ?? vars[0];
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
    app.scratch.variable = target.value;
    app.draw();
  };
  const holders = { place: places, thing: things }[of];
  const event = of === "event" && html("label", {}, "of the event numbered", html("input", { name: "event", type: "number", min: 0, value: app.view.rumour, required: true }));
  const whose = { world: "of the world", settlement: `of ${app.frame.map.title}`, person: `of ${app.frame.who.name}` }[of];
  /** @param {Record<string, string | null>} fields */
  const submit = ({ holder, event, value }) => change("var", { key, holder: holder ? Number(holder) : null, event: event ? Number(event) : null, value }, "The variable is set.");
  return form("variable", "Set", submit,
    picker("key", "Variable", vars.map((it) => it.key), { "data-value": key, onchange }),
    html("span", { "data-key": of }, holders ? picker("holder", "of", holders) : event || whose),
    words ? picker("value", "to", words) : html("label", {}, "to", html("input", { name: "value", type: "number", step: "any", required: true })));
}
