// The map, with a dot for each person.

import { byId, patch, svg } from "./dom.js";
import { allWays, fit, sketch } from "./layout.js";
import { swatch } from "./parts.js";
import { toneOf } from "./rumour_tree.js";
import { shortened } from "./words.js";

const LONGEST_NAME = 20;

/** The last layout, which is kept until the map or the window changes. */
let laidOut = { key: "", spots: /** @type {Point[]} */ ([]), ...allWays([]) };

/** @param {App} app */
export function drawMap(app) {
  const { map, dots, who, hearers, now } = app.frame;
  const { clientWidth: width, clientHeight: height } = byId("map");
  const names = map.places.map((place) => shortened(place.name, LONGEST_NAME));
  const key = JSON.stringify([map, width, height]);
  if (key !== laidOut.key) {
    const ways = allWays(map.places);
    laidOut = { key, ...ways, spots: fit(sketch(map.places, ways.times), names.map((name) => 6.3 * name.length), width, height) };
  }
  const { spots } = laidOut;
  const indexOf = new Map(map.places.map((place, index) => [place.id, index]));
  const crowds = spots.map(() => 0);
  // The chosen one is placed first, and so has the middle of any crowd.
  const people = dots.toSorted((a, b) => Number(b.id === who.id) - Number(a.id === who.id)).flatMap((dot) => {
    const [from, to] = [indexOf.get(dot.at), indexOf.get(dot.to ?? dot.at)];
    if (from === undefined) return [];
    return [{ dot, point: to === undefined || to === from ? inCrowd(spots[from], crowds[from]++) : onTheWay(from, to, (dot.arrives ?? now) - now) }];
  });
  const chosen = people.find(({ dot }) => dot.id === who.id)?.point;
  const label = chosen && [Math.min(Math.max(chosen[0], 60), width - 60), chosen[1] - 17];
  const tones = hearers && new Map(hearers.map((hearer) => [hearer.id, toneOf(hearer)]));

  patch(byId("map"), [
    map.places.flatMap(({ exits }, from) => exits.map(([id]) => indexOf.get(id) ?? -1).filter((to) => to > from)
      .map((to) => svg("line", { class: "route", x1: spots[from][0], y1: spots[from][1], x2: spots[to][0], y2: spots[to][1] }))),
    spots.map(([cx, cy]) => svg("circle", { class: "place", cx, cy, r: 13 })),
    spots.map(([x, centre], index) => {
      const y = centre + 14 + Math.max(13, 5.4 * Math.sqrt(crowds[index] + 0.5) + 3);
      const isCovered = label && Math.abs(label[1] - y) < 13 && Math.abs(label[0] - x) < 2.8 * names[index].length + 3.6 * who.name.length;
      return svg("text", { class: isCovered ? "covered" : "faint", x, y }, names[index]);
    }),
    people.toReversed().map(({ dot, point: [cx, cy] }) => svg("circle", {
      class: ["person", tones && (tones.get(dot.id) ?? "unaware"), dot.id === who.id && "chosen"].filter(Boolean).join(" "),
      r: dot.id === who.id ? 7 : 4.4, cx, cy, onclick: () => app.go({ person: dot.id }),
    }, svg("title", {}, dot.name))),
    label && svg("text", { class: "chosen", x: label[0], y: label[1] }, shortened(who.name, 24)),
  ]);
  patch(byId("legend"), tones
    ? [swatch("right", "has it right"), swatch("wrong", "has it wrong, or lies"), swatch("unsure", "does not know who"), swatch("unaware", "has not heard")]
    : [chosen && swatch("chosen", shortened(who.name, 24)), swatch("crowd", "everyone else; click one")]);
}

/** @param {Point} centre @param {number} rank */
const inCrowd = (centre, rank) => centre.map((at, axis) => at + (rank && 5.4 * Math.sqrt(rank + 1.5)) * [Math.cos, Math.sin][axis](rank * 2.4));

/** The point that a walk has reached, with this much time `left`. @param {number} from @param {number} to @param {number} left */
function onTheWay(from, to, left) {
  const { spots, times, next } = laidOut;
  if (!Number.isFinite(times[from][to])) return spots[from];
  while (next[from][to] !== to && times[next[from][to]][to] > left) from = next[from][to];
  const onward = next[from][to];
  const share = Math.min(1, Math.max(0, (times[from][to] - left) / (times[from][onward] || 1)));
  return spots[from].map((at, axis) => at + (spots[onward][axis] - at) * share);
}
