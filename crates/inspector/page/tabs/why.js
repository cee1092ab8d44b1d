// Why they do what they do, and why they do not do something else.

import { html } from "../dom.js";
import { beliefRow, form, group, hint, termList, withCode } from "../parts.js";
import { capitalised, clock, spaced } from "../words.js";

/** @param {App} app */
export function whyTab(app) {
  const { view, frame: { why, now, as_of: asOf = now } } = app;
  if (!why) return hint("They have no mind to look into any more.");
  const { chosen, plan, rivals, grounds, feelings, dealings } = why;
  /** @param {Choice} choice @param {Terms} more */
  const option = ({ goal, text, weight, terms }, more = []) => [
    html("p", {}, html("b", {}, capitalised(spaced(goal)), ". "), text),
    view.numbers && termList([["weight", weight], ...more, ...terms]),
  ];
  const hasSteps = plan.length > 1 || plan.some(([, method]) => method);
  const steps = plan.map(([task, method]) => html("span", {}, task, method && html("i", {}, ` (${method})`)));
  const nothing = hint("Nothing that could be mistaken: only the hour, and what is in front of them.");
  return [
    html("div", { class: "lead" },
      chosen ? option(chosen, [["a rival must pass", why.bar]]) : why.note,
      hasSteps && html("p", { class: "plan" }, "How: ", steps)),
    html("p", { class: "hint split" },
      html("span", {}, asOf < now && `As they weighed things at ${clock(asOf)}.`),
      html("a", { id: "numbers", href: app.link({ numbers: !view.numbers }) }, view.numbers ? "Hide the numbers" : "Show the numbers")),
    html("div", {}, app.source.isLive && whyNot(app)),
    group("What else they might do, and why they do not", rivals.map((rival) => option(rival))),
    group("The beliefs that they go by", chosen && !grounds.length ? [nothing] : grounds.map((ground) => beliefRow(ground))),
    group("What they feel", feelings.map(({ text, amount }) => [text, view.numbers && termList([["strength", amount]])])),
    group("Their dealings with others", dealings),
    !app.source.isLive && hint(withCode("To ask “why not?” of any other goal, method or exchange, run `townsfolk serve` on the world.")),
  ];
}

/** @param {App} app */
function whyNot(app) {
  const { view, frame: { choices, why_not: answer } } = app;
  const { goals = [], methods = [], exchanges = [] } = choices?.content ?? {};
  const parameters = exchanges.find(([key]) => spaced(key) === spaced(view.not ?? ""))?.[1];
  const names = new Set([...goals, ...exchanges.map(([key]) => key)].map(spaced).concat(methods));
  /** @param {Record<string, string | null>} fields */
  const submit = (fields) => app.go({ not: fields.not, with: fields.not === view.not ? (fields.with ?? null) : null });
  return html("div", { class: "why-not" },
    form("why-not", "Ask", submit,
      html("label", {}, html("b", {}, "Why not…"), html("input", { name: "not", list: "names", value: view.not, "data-key": view.not, placeholder: "a goal, a method or an exchange", autocomplete: "off" })),
      parameters && html("label", {}, "put to", html("input", { name: "with", value: view.with, placeholder: parameters.join(", ") })),
      html("datalist", { id: "names" }, [...names].map((name) => html("option", { value: name })))),
    answer?.error && html("p", { class: "truth" }, withCode(capitalised(answer.error))),
    html("ul", { id: "objections" }, answer?.objections?.map(({ about, text, terms }) => html("li", {},
      html("b", {}, capitalised(about), ". "), withCode(text), view.numbers && terms.length > 0 && termList(terms)))));
}
