"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { places, people, rumours } = data;
const state = { person: people[data.focus], minute: 0, tab: "Day", part: "things", rumour: 0 };
/** What the open panel does when the time changes. */
let onTime = () => {};

// Elements. A child that is a string becomes text, so nothing in the data is ever read as markup.

const byId = (id) => document.getElementById(id);

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) => dress(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => dress(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
const key = (colour, label) => html("span", { class: "key", style: `--colour: ${colour}` }, label);
const hint = (text) => html("p", { class: "faint" }, text);

const now = () => data.start + 60 * state.minute;
const words = (name) => name.replaceAll("_", " ");
const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const short = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);
const clock = (time) => [(time / 3600) % 24, (time / 60) % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
const day = (time) => `day ${Math.floor(time / 86400) + 1}`;
const ago = (age) => (age < 7200 ? `${Math.round(age / 60)} minutes` : age < 172800 ? `${Math.round(age / 3600)} hours` : `${Math.round(age / 86400)} days`) + " ago";
const personWith = (id) => people.find((person) => person.id === id);

/** `items` in runs of neighbours that are `alike`. */
function runs(items, alike) {
  const all = [];
  for (const item of items) {
    if (all.length && alike(all.at(-1).at(-1), item)) all.at(-1).push(item);
    else all.push([item]);
  }
  return all;
}

// The map.

/** Where content has no positions, distances on the page follow the times of the walks. */
const sketch = (() => {
  if (places.every((place) => place.position)) return places.map(({ position: [x, y] }) => [x, -y]);
  const farthest = Math.max(60, ...places.flatMap((place) => place.times));
  const apart = (a, b) => Math.max(0.02, (places[a].times[b] ?? farthest) / farthest) ** 0.6;
  const points = places.map((_, index) => [Math.cos(index * 2.4), Math.sin(index * 2.4)].map((unit) => unit * apart(0, index)));
  for (let round = 0; round < 200; round++) {
    points.forEach((a, i) => points.slice(0, i).forEach((b, j) => {
      const length = Math.hypot(a[0] - b[0], a[1] - b[1]) || 1e-6;
      const pull = Math.min(1, 0.96 ** round / apart(i, j) ** 2) * (length - apart(i, j)) / length / 2;
      for (const axis of [0, 1]) {
        const step = pull * (a[axis] - b[axis]);
        [a[axis], b[axis]] = [a[axis] - step, b[axis] + step];
      }
    }));
  }
  return points;
})();

let spots = [];

/** Fits the sketch to the page, and parts the places whose names would overlap. */
function layOut(width, height) {
  const box = [[52, width - 52], [34, height - 40]];
  const ranges = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...sketch.map((point) => point[axis]))));
  spots = sketch.map((point) => box.map(([low, high], axis) => {
    const [least, most] = ranges[axis];
    return low + (high - low) * (most > least ? (point[axis] - least) / (most - least) : 0.5);
  }));
  for (let round = 0; round < 120; round++) {
    spots.forEach((a, i) => spots.slice(0, i).forEach((b, j) => {
      const room = [3 * (Math.min(20, places[i].name.length) + Math.min(20, places[j].name.length)) + 14, 52];
      const overlap = room.map((needed, axis) => needed - Math.abs(a[axis] - b[axis]));
      if (Math.min(...overlap) <= 0) return;
      const axis = overlap[0] < overlap[1] ? 0 : 1;
      const step = (overlap[axis] / 4) * (Math.sign(a[axis] - b[axis]) || 1);
      [a[axis], b[axis]] = [a[axis] + step, b[axis] - step];
    }));
    spots = spots.map((spot) => box.map(([low, high], axis) => Math.min(high, Math.max(low, spot[axis]))));
  }
}

/** The places on the quickest way from one to another. */
function way(from, to) {
  const path = [from];
  while (path.at(-1) !== to) {
    const { exits, times } = places[path.at(-1)];
    const via = (exit) => times[exit] + (places[exit].times[to] ?? Infinity);
    path.push(exits.filter((exit) => !path.includes(exit)).sort((a, b) => via(a) - via(b))[0] ?? to);
  }
  return path;
}

/** The place that `person` is at, or the point that their walk has reached. Neither, if they are off the map. */
function whereabouts({ moves }) {
  const index = moves.findLastIndex(([time]) => time <= now());
  const [start, [from, to]] = moves[index];
  if (from === null || to === null || from === to) return { place: from ?? undefined };
  const path = way(from, to).map((place) => spots[place]);
  const along = ((now() - start) / ((moves[index + 1]?.[0] ?? now() + 60) - start)) * (path.length - 1);
  const [a, b] = path.slice(Math.floor(along));
  return { point: [0, 1].map((axis) => a[axis] + (b[axis] - a[axis]) * (along % 1)) };
}

function drawMap() {
  const map = byId("map");
  layOut(map.clientWidth, map.clientHeight);
  map.replaceChildren(
    ...places.flatMap(({ exits }, from) => exits.filter((to) => to > from).map((to) =>
      svg("line", { class: "route", x1: spots[from][0], y1: spots[from][1], x2: spots[to][0], y2: spots[to][1] }))),
    svg("path", { id: "trail", class: "trail" }),
    ...spots.map(([cx, cy]) => svg("circle", { class: "place", cx, cy, r: 13 })),
    ...spots.map(([x, y], index) => svg("text", { class: "faint", x, y: y + 27, id: `place-${index}` }, short(places[index].name, 20))),
    ...people.map((person) => (person.dot = svg("circle", { onclick: () => choose(person) }, svg("title", {}, person.name)))),
    svg("text", { id: "label", class: "chosen" }),
  );
}

function moveDots() {
  const crowds = places.map(() => 0);
  const rumour = state.tab === "Rumours" && rumours[state.rumour];
  byId("label").textContent = "";
  // The chosen go first, and so have the middle of any crowd.
  for (const person of [state.person, ...people.filter((other) => other !== state.person)]) {
    const { place, point } = whereabouts(person);
    const rank = place === undefined ? 0 : crowds[place]++;
    const at = point ?? spots[place]?.map((centre, axis) => centre + (rank && 5.4 * Math.sqrt(rank + 1.5)) * [Math.cos, Math.sin][axis](rank * 2.4));
    const chosen = person === state.person;
    const known = rumour?.knowers?.find(({ chain }) => chain.at(-1).id === person.id);
    const tone = rumour ? (known && known.time <= now() ? toneOf(known) : "unaware") : "";
    dress(person.dot, { class: `person ${tone} ${chosen ? "chosen" : ""}`, r: at ? (chosen ? 7 : 4.4) : 0, cx: at?.[0] ?? 0, cy: at?.[1] ?? 0 }, []);
    if (chosen && at) dress(byId("label"), { x: Math.min(Math.max(at[0], 60), byId("map").clientWidth - 60), y: at[1] - 19 }, [short(person.name, 24)]);
  }
  crowds.forEach((count, place) => byId(`place-${place}`).setAttribute("y", spots[place][1] + 14 + Math.max(13, 5.4 * Math.sqrt(count + 0.5) + 3)));
  const name = byId("label").getBBox();
  for (const text of places.map((_, place) => byId(`place-${place}`))) {
    const { x, y, width, height } = text.getBBox();
    text.classList.toggle("covered", x < name.x + name.width && name.x < x + width && y < name.y + name.height && name.y < y + height);
  }
  const walks = state.person.moves.filter(([time, ends]) => time <= now() && !ends.includes(null));
  byId("trail").setAttribute("d", walks.map(([, ends]) => "M" + way(...ends).map((place) => spots[place]).join("L")).join(""));
  byId("legend").replaceChildren(...(rumour
    ? [key("var(--vivid)", "has it right"), key("var(--false)", "blames another"), key("var(--fuzzy)", "does not know who"), key("#d3ccbc", "has not heard")]
    : [key("var(--accent)", `${short(state.person.name, 24)}, and their walks so far`), key("var(--crowd)", "everyone else; click one")]));
}

// The day: needs, emotions, the diary, and why.

const COLOURS = ["#b5651d", "#5b6abf", "#c23b32", "#2c7a57", "#9b4f96", "#3a9bb0", "#8a8f1f", "#555"];

function chart() {
  const [width, height, left] = [byId("panel").clientWidth, 112, 16];
  const x = (minute) => left + (minute / 1440) * (width - left - 4);
  const y = (level) => 6 + (1 - level) * (height - 26);
  const series = [...state.person.needs, ...state.person.emotions];
  const colour = (index) => COLOURS[index % COLOURS.length];
  const ticks = Array.from({ length: 1441 }, (_, minute) => minute).filter((minute) => minute < 1400 && (Math.floor(data.start / 60) + minute) % 180 === 0);
  const cursor = svg("line", { class: "cursor", y1: 2, y2: y(0) });
  const plot = svg("svg", { class: "chart", width, height, onclick: (event) => setMinute(((event.offsetX - left) / (width - left - 4)) * 1440) },
    [0, 1].flatMap((level) => [svg("line", { class: "grid", x1: left, x2: x(1440), y1: y(level), y2: y(level) }), svg("text", { class: "faint", y: y(level) + 4 }, String(level))]),
    ticks.map((minute) => svg("text", { class: "faint", x: x(minute), y: height - 4, "text-anchor": "middle" }, clock(data.start + 60 * minute))),
    series.map(([, levels], index) => svg("polyline", {
      stroke: colour(index),
      "stroke-dasharray": index < state.person.needs.length ? "none" : "5 2",
      points: levels.map((level, sample) => `${x((sample * data.sample) / 60)},${y(level)}`).join(" "),
    })),
    cursor);
  const legend = html("p", { class: "legend" });
  const update = () => {
    dress(cursor, { x1: x(state.minute), x2: x(state.minute) }, []);
    const sample = Math.round((state.minute * 60) / data.sample);
    legend.replaceChildren(...series.map(([name, levels], index) => key(colour(index), `${words(name)} ${levels[sample]?.toFixed(2) ?? ""}`)));
    if (!state.person.emotions.length) legend.append("no emotion all day");
  };
  return { parts: [legend, plot], update };
}

const motive = (option) => [option.motive, option.detail && words(option.detail), option.about].filter(Boolean).join(", ");

function reasons({ options, beliefs, feelings }) {
  const terms = (option) => Object.entries(option.terms).filter(([, value]) => value).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  return html("div", { class: "why" },
    options.map((option) => html("div", { class: "option" },
      html("span", {}, words(option.goal)),
      html("div", { class: "meter", style: `width: ${Math.min(100, Math.max(3, 100 * option.weight))}%` }),
      html("span", {}, option.weight.toFixed(2)),
      html("small", {}, [motive(option), option.objection, ...terms(option)].filter(Boolean).join("; ")))),
    beliefs.map((belief) => hint(`Believes: ${belief.from} at ${belief.to} (${belief.source})`)),
    feelings.map((felt) => hint(`Feels: ${felt.emotion} ${felt.amount.toFixed(2)}${felt.about ? `, over ${felt.about}` : ""}`)));
}

function dayPanel() {
  const { parts, update } = chart();
  const rows = [];
  const goals = runs(state.person.diary, (a, b) => a.goal === b.goal).map((entries) => {
    const choice = state.person.choices.find(({ time }) => time >= entries[0].time && time < entries[0].time + 60);
    const heading = html("summary", {}, html("b", {}, words(entries[0].goal)), choice && html("small", {}, `why? ${motive(choice.options[0])}`));
    const lines = runs(entries, (a, b) => a.action === b.action && !a.results.length).map((run, index, all) => {
      const [{ time, action, reason }] = run;
      const row = html("button", { class: "entry", onclick: () => setMinute((time - data.start) / 60) },
        html("time", {}, clock(time)),
        html("span", {}, action, run.length > 1 && ` ×${run.length}`,
          reason && reason !== all[index - 1]?.[0].reason && html("small", {}, ` — ${reason}`),
          run.at(-1).results.map((result) => html("span", { class: "result" }, result))));
      rows.push({ time, row });
      return row;
    });
    return html("div", { class: "goal" }, html("details", {}, heading, choice && reasons(choice)), lines);
  });
  const diary = html("div", { class: "scroll" }, goals.length ? goals : hint("They began nothing all day."));
  onTime = () => {
    update();
    const current = rows.findLast(({ time }) => time <= now())?.row;
    for (const { row } of rows) row.classList.toggle("now", row === current);
    const top = current?.offsetTop ?? 0;
    if (top < diary.scrollTop || top > diary.scrollTop + diary.clientHeight - 40) diary.scrollTop = top - diary.clientHeight / 3;
  };
  return [...parts, diary];
}

// Memory: from a cue on the left to what it brings to mind.

const ruler = Object.assign(html("canvas", {}).getContext("2d"), { font: "12px system-ui, sans-serif" });
const widthOf = (text) => ruler.measureText(text).width;

function memoryGraph(edges, width) {
  const unique = (names) => [...new Set(names)];
  const [first, second] = [0, 1].map((column) => edges.filter((edge) => edge.column === column));
  const middle = unique([...first.map((edge) => edge.to), ...second.map((edge) => edge.from)]);
  const rowOf = new Map(middle.map((name, row) => [name, row]));
  // Each outer node goes as near to the mean of its neighbours as those above it leave room for.
  const beside = (links, own, other) => {
    const mean = (name) => links.filter((edge) => edge[own] === name).reduce((sum, edge, _, all) => sum + rowOf.get(edge[other]) / all.length, 0);
    const nodes = unique(links.map((edge) => edge[own])).map((name) => [name, name === links[0].from && links.every((edge) => edge.from === name) ? 0 : mean(name)]).sort((a, b) => a[1] - b[1]);
    let last = -1;
    return new Map(nodes.map(([name, wanted], index) => [name, (last = Math.max(last + 1, Math.min(wanted, Math.max(middle.length, nodes.length) - (nodes.length - index))))]));
  };
  const columns = [beside(first, "from", "to"), rowOf, beside(second, "to", "from")];
  const spans = (second.length ? [[0, 0.13], [0.22, 0.68], [0.78, 1]] : [[0, 0.3], [0.5, 1], [1, 1]]).map((span) => span.map((share) => share * width));
  const y = (column, name) => 12 + 19 * columns[column].get(name);
  const truthOf = (column, name) => column === 1 && second.find((edge) => edge.from === name && edge.truth)?.truth;
  const label = (column, name) => short(truthOf(column, name) ? `${name} (${truthOf(column, name)})` : name, Math.floor((spans[column][1] - spans[column][0]) / 6.9));
  const graph = svg("svg", { class: "graph", width, height: 8 + 19 * Math.max(...columns.map((column) => column.size)) });
  const paths = edges.map((edge) => {
    const [from, to] = [[spans[edge.column][1] + 4, y(edge.column, edge.from)], [spans[edge.column + 1][0] - 4, y(edge.column + 1, edge.to)]];
    const [start, bend] = [edge.column ? Math.min(from[0], spans[1][0] + widthOf(label(1, edge.from)) + 5) : from[0], (from[0] + to[0]) / 2];
    return svg("path", { class: edge.state, d: `M${start},${from[1]}L${from}C${bend},${from[1]} ${bend},${to[1]} ${to}` });
  });
  const labels = columns.flatMap((nodes, column) => [...nodes.keys()].map((name) => {
    const touches = (edge) => (edge.column === column && edge.from === name) || (edge.column === column - 1 && edge.to === name);
    const pick = (picking) => {
      graph.classList.toggle("picking", picking);
      edges.forEach((edge, index) => paths[index].classList.toggle("picked", touches(edge)));
    };
    const told = edges.filter(touches).slice(0, 12).map((edge) => `${edge.from} → ${edge.to}: strength ${edge.strength.toFixed(1)}, ${edge.source}, ${ago(edge.age)}${edge.truth ? `; but ${edge.truth}` : ""}`);
    const place = { x: spans[column][column ? 0 : 1], y: y(column, name) + 4, "text-anchor": column ? "start" : "end" };
    return svg("text", { class: truthOf(column, name) ? "false" : "", ...place, onmouseenter: () => pick(true), onmouseleave: () => pick(false) },
      label(column, name), svg("title", {}, told.join("\n")));
  }));
  return dress(graph, {}, [paths, labels]);
}

function memoryPanel() {
  const { memory } = state.person;
  if (!memory) return [hint("They died, and what they knew went with them.")];
  const part = (name) => memory.filter((edge) => edge.part === name);
  const edges = part(state.part);
  const count = (wanted) => edges.filter((edge) => edge.state === wanted).length;
  const chip = (name) => html("button", { "aria-pressed": name === state.part, onclick: () => show({ part: name }) }, `${name} ${part(name).length}`);
  return [
    html("div", { class: "chips" }, ["things", "people", "events", "places"].map(chip)),
    html("p", { class: "legend" }, ["vivid", "fuzzy", "false"].map((name) => key(`var(--${name})`, `${count(name)} ${name}`)), "At the day's end. Point at a name for its sources."),
    html("div", { class: "scroll" }, edges.length ? memoryGraph(edges, byId("panel").clientWidth - 18) : hint("They remember none.")),
  ];
}

// Ties, beside what others believe of them.

function regard(value) {
  const style = `${value < 0 ? "right" : "left"}: 50%; width: ${50 * Math.abs(value)}%; background: var(--${value < 0 ? "false" : "vivid"})`;
  return html("div", { class: "regard", title: signed(value) }, html("div", { style }));
}

function tiesPanel() {
  if (!state.person.ties?.length) return [hint("They have no ties to anyone.")];
  const ties = state.person.ties.toSorted((a, b) => Math.abs(b.regard) - Math.abs(a.regard));
  const beliefs = (tie) => {
    const sort = (belief) => `${belief.kind} ${belief.wrong} ${Math.sign(belief.weight)}`;
    return runs(tie.beliefs.toSorted((a, b) => b.wrong - a.wrong || sort(a).localeCompare(sort(b))), (a, b) => sort(a) === sort(b)).map((run) => {
      const mean = run.reduce((sum, belief) => sum + belief.weight / run.length, 0);
      const title = run.map((belief) => `${belief.who}: ${signed(belief.weight)}${belief.teller ? `, told by ${belief.teller}` : ""}`).join("\n");
      return html("span", { class: `belief ${run[0].wrong ? "false" : ""}`, title }, `${run.length > 1 ? `${run.length} people` : run[0].who}: ${run[0].kind} ${signed(mean)}`);
    });
  };
  const row = (tie) => html("tr", {},
    html("td", {}, personWith(tie.id) ? html("button", { class: "link", onclick: () => choose(personWith(tie.id)) }, tie.name) : tie.name,
      html("small", {}, tie.kinds.map(([kind, weight]) => (weight === 1 ? kind : `${kind} ${signed(weight)}`)).join(", "))),
    html("td", {}, regard(tie.regard), html("small", {}, signed(tie.regard))),
    html("td", {}, regard(tie.returned), html("small", {}, signed(tie.returned))),
    html("td", {}, beliefs(tie)));
  return [
    html("p", { class: "legend" }, "At the day's end.", key("var(--false)", "a belief that is out by 0.5 or more")),
    html("div", { class: "scroll" }, html("table", {}, html("tr", {}, ["tie to", "their regard", "returned", "what others believe of it"].map((name) => html("th", {}, name))), ties.map(row))),
  ];
}

// A rumour, as a tree of its tellers.

const toneOf = (knower) => (knower.wrong || knower.lies ? "false" : knower.blames ? "vivid" : "fuzzy");

function tellers(rumour) {
  const root = { children: [] };
  for (const knower of rumour.knowers) {
    const end = knower.chain.reduce((node, { id, name }) => {
      if (!node.children.some((child) => child.id === id)) node.children.push({ id, name, children: [] });
      return node.children.find((child) => child.id === id);
    }, root);
    end.knower = knower;
  }
  const size = (node) => node.children.reduce((sum, child) => sum + size(child), 1);
  const rows = [];
  const visit = (node, depth, parent) => {
    const row = { ...node, parent, x: 8 + 22 * depth, y: 11 + 20 * rows.length };
    rows.push(row);
    node.children.toSorted((a, b) => size(a) - size(b)).forEach((child) => visit(child, depth + 1, row));
  };
  root.children.toSorted((a, b) => size(b) - size(a)).forEach((node) => visit(node, 0));
  return rows;
}

function rumourPanel() {
  const rumour = rumours[state.rumour];
  if (!rumour) return [hint("No one here knows of any event.")];
  const name = (it) => [it.what ?? "something", it.place && `at ${it.place}`].filter(Boolean).join(" ") + (it.time === null ? "" : `, ${day(it.time)}`);
  const picker = html("select", { id: "rumour", "aria-label": "Rumour", onchange: (event) => { show({ rumour: event.target.selectedIndex }); byId("rumour").focus(); } },
    rumours.map((it) => html("option", {}, `${name(it)} · known to ${it.knowers.length}${it.knowers.some((knower) => knower.wrong) ? `, ${it.knowers.filter((knower) => knower.wrong).length} wrongly` : ""}`)));
  picker.selectedIndex = state.rumour;
  const parties = [rumour.doer && `by ${rumour.doer}`, rumour.victim && `to ${rumour.victim}`].filter(Boolean).join(", ");
  const rows = tellers(rumour);
  const remark = ({ knower, parent }) => (knower
    ? [!parent && "at first hand", knower.lies && "lies about it", knower.wrong && `blames ${knower.blames}`, knower.time && `heard at ${clock(knower.time)}`]
    : ["passed it on"]).filter(Boolean).join(", ");
  const nodes = rows.map((row) => svg("g", { class: row.id === state.person.id ? "chosen" : "", onclick: () => choose(personWith(row.id) ?? state.person) },
    svg("circle", { class: row.knower ? toneOf(row.knower) : "", cx: row.x, cy: row.y, r: 5 }),
    svg("text", { x: row.x + 11, y: row.y + 4 }, row.name, svg("tspan", { dx: 7, class: row.knower && toneOf(row.knower) === "false" ? "false" : "" }, remark(row)))));
  const links = rows.filter((row) => row.parent).map(({ parent, x, y }) => svg("path", { d: `M${parent.x},${parent.y}V${y - 6}q0,6 6,6H${x}` }));
  onTime = () => rows.forEach(({ knower }, index) => nodes[index].classList.toggle("later", knower?.time > now()));
  const own = rumour.knowers.find(({ chain }) => chain.at(-1).id === state.person.id);
  return [
    picker,
    ...(data.known > rumours.length ? [hint(`These are ${rumours.length} of the ${data.known} that are known: the most widely known of each kind.`)] : []),
    hint(`${rumour.happened ? `In truth: ${parties || "no one's doing"}.` : "It never happened."} Each is listed under whoever told them.`),
    html("div", { class: "scroll" }, svg("svg", { class: "tree", width: Math.max(byId("panel").clientWidth - 18, ...rows.map((row) => row.x + 330)), height: 20 * rows.length + 4 }, links, nodes)),
    html("p", { id: "quote" }, html("b", {}, state.person.name), own ? ` would say: “${own.says}”` : " has not heard of it."),
  ];
}

// What is chosen, and the controls.

const PANELS = { Day: dayPanel, Memory: memoryPanel, Ties: tiesPanel, Rumours: rumourPanel };

function setMinute(minute) {
  state.minute = Math.min(1440, Math.max(0, Math.ceil(minute)));
  byId("slider").value = state.minute;
  byId("clock").textContent = `${day(now())}, ${clock(now())}`;
  const entry = state.person.diary.findLast(({ time }) => time <= now());
  const { place } = whereabouts(state.person);
  byId("doing").textContent = entry ? `${words(entry.goal)}: ${entry.action}${place === undefined ? "" : `, at ${entry.place}`}` : `at ${places[place]?.name ?? "a place off the map"}`;
  moveDots();
  onTime();
}

function show(change) {
  const keepsPlace = state.tab === "Rumours" && "person" in change;
  const scroll = keepsPlace ? byId("panel").querySelector(".scroll")?.scrollTop : 0;
  Object.assign(state, change);
  byId("name").textContent = state.person.name;
  byId("trade").textContent = words(state.person.archetype) + (state.person.dead ? ", died today" : "");
  for (const tab of byId("tabs").children) tab.setAttribute("aria-selected", tab.textContent === state.tab);
  onTime = () => {};
  byId("panel").replaceChildren(...PANELS[state.tab]());
  byId("panel").querySelector(".scroll")?.scrollTo(0, scroll);
  setMinute(state.minute);
}

function choose(person) {
  byId("search").value = "";
  byId("matches").hidden = true;
  show({ person });
}

function search() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(byId("search").value.trim());
  const rank = (person) => plain(`${person.name} ${person.id} ${person.archetype}`).indexOf(wanted);
  const found = people.filter((person) => rank(person) >= 0).sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
  const match = (person) => html("button", { onclick: () => choose(person) }, person.name, " ", html("small", {}, words(person.archetype)));
  byId("matches").replaceChildren(...(found.length ? found.map(match) : [hint("No one on this page.")]));
  byId("matches").hidden = false;
}

let playing = null;

function play() {
  if (!playing && state.minute === 1440) setMinute(0);
  playing = playing ? clearInterval(playing) : setInterval(() => (state.minute < 1440 ? setMinute(state.minute + 1) : play()), 40);
  byId("play").textContent = playing ? "Pause" : "Play";
}

document.title = byId("title").textContent = `${data.title}, ${day(data.start)}`;
byId("note").textContent = data.note ?? `One day of ${people.length} lives, lived on a copy of the world.`;
byId("tabs").append(...Object.keys(PANELS).map((tab) => html("button", { role: "tab", id: `tab-${tab}`, onclick: () => show({ tab }) }, tab)));
dress(byId("slider"), { oninput: (event) => setMinute(event.target.valueAsNumber) }, []);
dress(byId("play"), { onclick: play }, []);
dress(byId("search"), { oninput: search, onfocus: search, onkeydown: (event) => event.key === "Enter" && byId("matches").querySelector("button")?.click() }, []);
document.addEventListener("click", (event) => byId("finder").contains(event.target) || (byId("matches").hidden = true));
// It opens on the middle of the morning, when there is most to see.
state.minute = (600 - (Math.floor(data.start / 60) % 1440) + 1440) % 1440;
new ResizeObserver(() => {
  drawMap();
  show({});
}).observe(document.querySelector("main"));
