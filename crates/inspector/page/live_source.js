// The views of a running game, from the server that this page came from.

import { listing } from "./search.js";

/** How long, in real milliseconds, a map, a form's choices and the directory are used before they are asked for again. */
const FRESH = { map: 5_000, choices: 10_000, directory: 120_000 };

/** @param {object} request @returns {Promise<any>} */
async function ask(request) {
  const response = await fetch("/ask" + location.search, { method: "POST", body: JSON.stringify(request) });
  return response.ok ? response.json() : { error: await response.text() };
}

/** While a request for this is open, the game knows that someone is there, even if the page is hidden and asks nothing. */
async function stayPresent() {
  // A browser allows six connections to one server, so its tabs take turns to hold this one.
  const hold = () => fetch("/presence" + location.search, { method: "POST" }).then((response) => response.ok, () => false);
  const isHeard = await navigator.locks.request("presence", hold);
  setTimeout(stayPresent, isHeard ? 0 : 3_000);
}

/** @returns {Source} */
export function liveSource() {
  /** @type {Record<string, { key: string, time: number, answer: any }>} */
  const kept = {};
  let directory = { people: /** @type {Listing[]} */ ([]), isWhole: false };
  let listedAt = -Infinity;

  /** What several views of one settlement share. @param {"map" | "choices"} tab @param {object} query @param {string} key */
  async function shared(tab, query, key) {
    if (kept[tab]?.key !== key || performance.now() > kept[tab].time + FRESH[tab]) {
      const answer = await ask({ ...query, tab });
      if (answer.now === undefined) return answer;
      kept[tab] = { key, time: performance.now(), answer };
    }
    return kept[tab].answer;
  }

  /** @param {() => void} onMore */
  async function list(onMore) {
    /** @type {Listing[]} */
    const people = [];
    for (let from = 0; from !== null;) {
      const page = await ask({ ask: "directory", from });
      if (!page.people) throw new Error("The game did not answer.");
      for (const [id, name, trade, settlement] of page.people) people.push(listing(id, name, trade, settlement));
      from = page.next;
      // An old list that is whole serves better than a new one that is not.
      if (from === null || !directory.isWhole) directory = { people, isWhole: from === null };
      onMore();
    }
  }

  stayPresent();
  return {
    isLive: true,
    note: "A running game.",
    has: (id) => id !== null,
    command(request) {
      delete kept.choices;
      return ask(request);
    },
    directory(onMore) {
      if (performance.now() > listedAt + FRESH.directory) {
        listedAt = performance.now();
        list(onMore).catch(() => (listedAt = -Infinity));
      }
      return directory;
    },
    async frame({ person, tab, time, rumour, not, part, ...view }, playedFrom) {
      const query = { ask: "view", person, time };
      const frame = await ask({ ...query, tab, rumour, not, with: view.with?.split(",") ?? [], of_everyone: part === "everyone", played_from: playedFrom });
      if (frame.now === undefined) return frame;
      // A break may have stopped the replay short.
      const here = { ...query, time: time === null ? null : Math.min(time, frame.now) };
      const map = await shared("map", here, `${frame.settlement} ${here.time}`);
      if (map.now === undefined) return map;
      const needsChoices = ["why", "edit", "breaks"].includes(tab);
      const choices = needsChoices && (await shared("choices", here, `${frame.settlement} ${frame.who.id} ${time === null}`));
      return { ...frame, map: { title: map.title, places: map.places }, choices: choices?.content && choices };
    },
  };
}
