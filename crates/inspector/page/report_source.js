// The views of a report, from the day that is stored in the page.

import { listing } from "./search.js";
import { DAY, HOUR, MINUTE } from "./words.js";

/** Undoes `src/report/shared.rs`. @param {any[]} list @returns {ReportDay} */
function unpack(list) {
  /** @type {any[]} */
  const values = [];
  for (const entry of list) {
    if (!Array.isArray(entry)) values.push(entry);
    else if (entry[0] < 0) values.push(Object.fromEntries(values[-1 - entry[0]].map((/** @type {string} */ key, /** @type {number} */ index) => [key, values[entry[index + 1]]])));
    else values.push(entry.map((position) => values[position]));
  }
  return values.at(-1);
}

/** @template T @param {Timeline<T>} timeline @param {number} now @returns {[number, T | null]} */
const entryAt = (timeline, now) => timeline.findLast(([time]) => time <= now) ?? [now, null];

/** @param {ReportData} data @returns {Source} */
export function reportSource({ note, start, focus, map, people, shared }) {
  const day = unpack(shared);
  const status = { since: start, present: start + DAY, is_paused: true, stop: null, breaks: [] };
  // It opens on the middle of the morning, when there is most to see.
  const morning = start + Math.ceil(((10 * HOUR - (start % DAY) + DAY) % DAY) / MINUTE) * MINUTE;
  const directory = people.map((who) => listing(who.id ?? "", who.name, who.trade, who.settlement ?? ""));

  /** @param {View} view @param {number} person @param {number} now @returns {Partial<Frame>} */
  function rumoursAt(view, person, now) {
    const all = day.rumours.map(({ about, hearers }) => ({ about, heard: hearers.map((timeline) => entryAt(timeline, now)) }));
    const known = all.filter(({ about, heard }) => about.id === view.rumour || heard.some(([, it]) => it));
    const chosen = known.find(({ about }) => about.id === view.rumour) ?? known.findLast(({ heard }) => heard[person][1]) ?? known.at(-1);
    return {
      rumours: known.map(({ about, heard }) => ({ ...about, known_to: heard.filter(([, it]) => it).length })),
      rumour: chosen?.about.id,
      hearers: chosen?.heard.flatMap(([, it]) => (it ? [it.hearer] : [])),
      quote: chosen?.heard[person][1]?.quote,
      as_of: chosen?.heard[person][0],
    };
  }

  return {
    isLive: false,
    note: note ?? `One day of ${people.length} lives, lived on a copy of the world.`,
    has: (id) => people.some((who) => who.id === id),
    directory: () => ({ people: directory, isWhole: true }),
    command: () => Promise.reject(new Error("A report cannot be changed.")),
    async frame(view) {
      const now = Math.min(Math.max(view.time ?? morning, start), start + DAY);
      const person = people.findIndex((who) => who.id === (view.person ?? focus));
      if (person < 0) return /** @type {Frame} */ ({ error: `this report has no one called \`${view.person}\`` });
      const { moments, ...life } = day.lives[person];
      const [asOf, present] = entryAt(moments, now);
      const { chronicle, earlier_entries } = view.part === "everyone" ? day : life;
      return {
        ...life, ...present, status, now, map, earlier_entries,
        who: present ? people[person] : life.who,
        as_of: asOf,
        dots: day.lives.flatMap(({ walks }) => entryAt(walks, now)[1] ?? []),
        chronicle: chronicle?.filter((entry) => entry.time <= now),
        ...(view.tab === "rumours" && rumoursAt(view, person, now)),
      };
    },
  };
}
