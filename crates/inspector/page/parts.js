// Small parts that several tabs use.

import { html } from "./dom.js";
import { signed } from "./words.js";

/** @type {Record<Standing, [label: string, tone: string]>} */
export const STANDINGS = {
  vivid: ["Right", "right"],
  faint: ["Right, but faint", "unsure"],
  misremembered: ["Misremembers", "muddled"],
  told_wrong: ["Was told wrong", "wrong"],
  out_of_date: ["Out of date", "stale"],
  planted: ["False memory", "wrong"],
  saw_wrongly: ["Saw wrongly", "wrong"],
  hearsay: ["Told, and not so now", "wrong"],
  given: ["Given, and not so now", "wrong"],
  disbelieved: ["Does not believe it", "unsure"],
};

/** @param {Children[]} text */
export const hint = (...text) => html("p", { class: "hint" }, text);

/** @param {string} tone @param {string} label */
export const swatch = (tone, label) => html("span", { class: `swatch ${tone}` }, label);

/** A heading with what is under it, or nothing if that is empty. @param {string} title @param {Children[]} rows */
export const group = (title, rows) => html("div", { class: "group", hidden: rows.length === 0 }, html("h3", {}, title), html("ul", {}, rows.map((row) => html("li", {}, row))));

/** Their name, as a link if there is a view of them. @param {App} app @param {Named} who */
export const personLink = (app, { id, name }) => (app.source.has(id) ? html("a", { href: app.link({ person: id }) }, name) : html("span", {}, name));

/** Links that each pick one `part` of a tab. @param {App} app @param {string} current @param {[part: string, label: string][]} parts */
export const chips = (app, current, parts) => html("nav", { class: "chips" }, parts.map(([part, label]) => html("a", { href: app.link({ part }), "aria-current": part === current && "true" }, label)));

/** A report has these views only as they were at its end. @param {App} app */
export const endOfDay = (app) => !app.source.isLive && "This is how things stand at the end of the day. ";

/** Text in which what stands between backticks is code. @param {string} text */
export const withCode = (text) => text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));

/** @param {Terms} terms */
export const termList = (terms) => html("p", { class: "terms" }, terms.map(([name, value]) => html("span", {}, `${name} `, html("b", {}, value < 0 ? signed(value) : value.toFixed(2)))));

/** @param {Recalled} belief @param {Children} actions */
export function beliefRow({ text, source, standing, truth, is_pinned }, actions = null) {
  const [label, tone] = STANDINGS[standing];
  return html("div", { class: "belief" },
    html("div", {}, html("p", {}, text), truth && html("p", { class: "truth" }, truth), html("small", {}, source, is_pinned && " · never fades")),
    html("span", { class: `badge ${tone}` }, label), actions);
}

/**
 * A list to pick from.
 * @param {string} name @param {string} label @param {(string | [value: string | number | null, text: string])[]} options @param {Attributes} attributes
 */
export function picker(name, label, options, attributes = {}) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option.replaceAll("_", " ")] : option));
  return html("label", {}, label, html("select", { name, ...attributes }, pairs.map(([value, text]) => html("option", { value: value ?? "" }, text))));
}

/**
 * A form, whose fields are handed to `submit` by name. One that is left empty is null.
 * @param {string} id @param {string} button @param {(fields: Record<string, string | null>) => void} submit @param {Children[]} children
 */
export function form(id, button, submit, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    submit(Object.fromEntries(fields.map(([name, value]) => [name, String(value).trim() || null])));
  };
  return html("form", { id, "data-key": id, onsubmit }, children, html("button", { class: "primary" }, button));
}
