// The box that finds a person. It is one stop for the Tab key, and the arrows go through its matches.

import { byId, html, patch } from "./dom.js";
import { hint } from "./parts.js";
import { search } from "./search.js";
import { counted } from "./words.js";

const MOST_MATCHES = 12;

/** @param {App} app */
export function startFinder(app) {
  const [box, list] = [/** @type {HTMLInputElement} */ (byId("search")), byId("matches")];
  /** @type {Listing[]} */
  let shown = [];
  let [active, isOpen] = [0, false];

  function drawMatches() {
    list.hidden = !isOpen;
    box.setAttribute("aria-expanded", String(isOpen));
    if (!isOpen) return;
    const { people, isWhole } = app.source.directory(drawMatches);
    const found = search(people, box.value);
    shown = found.slice(0, MOST_MATCHES);
    active = Math.max(0, Math.min(active, shown.length - 1));
    box.setAttribute("aria-activedescendant", `match-${active}`);
    patch(list, [
      shown.map((person, index) => html("div", { id: `match-${index}`, role: "option", "aria-selected": String(index === active), onclick: () => choose(person) },
        person.name, " ", html("small", {}, [person.trade, person.settlement].filter(Boolean).join(", ")))),
      found.length > shown.length && hint(`${counted(found.length - shown.length, "more match", "more matches")}. Type more to narrow them.`),
      isWhole ? !found.length && hint("No one matches.") : hint("Still listing everyone…"),
    ]);
  }

  /** @param {boolean} open */
  function setOpen(open) {
    [active, isOpen] = [0, open];
    drawMatches();
  }

  /** @param {Listing} person */
  function choose(person) {
    box.value = "";
    setOpen(false);
    app.go({ person: person.id });
  }

  box.oninput = box.onclick = () => setOpen(true);
  box.onblur = () => setOpen(false);
  // A click on a match must not take the focus, or the list would close first.
  list.onmousedown = (event) => event.preventDefault();
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      [active, isOpen] = [isOpen ? active + step : 0, true];
      drawMatches();
    } else if (event.key === "Enter" && isOpen && shown[active]) choose(shown[active]);
    else if (event.key === "Escape") setOpen(false);
  };
  // A large world takes some seconds to list, so that begins at once.
  app.source.directory(drawMatches);
}
