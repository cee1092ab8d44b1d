// Every rumour of some reports, for everyone and through the day, as the page would show it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readAddress } from "../address.js";
import { reportSource } from "../report_source.js";
import { rumourTree } from "../rumour_tree.js";
import { DAY, HOUR, MINUTE } from "../words.js";
import { made, oldVillage } from "./tools.js";

/** The hour before which each part of the day is still to come. To a speaker, a day lasts until five the next morning. */
const PARTS_OF_DAY = [[/this afternoon/, 12], [/this evening/, 17]];

const WORLDS = {
  old: oldVillage,
  young: () => made("young.world", "bake --days 6.3 --seed 2"),
  historic: () => made("historic.world", "bake --years 12 --days 3 --seed 3"),
};

for (const [name, world] of Object.entries(WORLDS)) {
  test(`in the ${name} village, no one hears before their teller or speaks of the future`, async () => {
    const page = readFileSync(made(`${name}.html`, `report ${world()}`), "utf8");
    const data = JSON.parse(/application\/json">(.*)<\/script>/.exec(page)[1]);
    const [source, firstHeard, seen] = [reportSource(data), new Map(), { tellings: 0, today: 0, quotes: 0 }];
    for (let time = data.start; time <= data.start + DAY; time += 37 * MINUTE) {
      const view = { ...readAddress(""), tab: "rumours", time };
      for (const { id: rumour, time: happened } of (await source.frame(view)).rumours) {
        const { hearers } = await source.frame({ ...view, rumour });
        assert.ok(happened <= time, `event ${rumour} is known before it happens`);
        const placed = new Set();
        const walk = (teller, node) => {
          const what = `${node.name}, event ${rumour}, at ${time}`;
          assert.ok(!placed.has(node.id), `${what}: twice in the tree`);
          assert.ok(node.time <= time && (!teller || teller.time <= node.time), `${what}: hears too early`);
          assert.ok(node.time === null || node.time >= happened, `${what}: hears before it happened`);
          placed.add(node.id);
          seen.tellings += Number(Boolean(teller));
          node.branches.forEach((branch) => walk(node, branch));
        };
        rumourTree(hearers).forEach((root) => walk(null, root));

        for (const { id: person, time: heard } of hearers) {
          assert.ok(placed.has(person));
          // No one is shown later than they heard, but for the minute that it takes them to take it in.
          const key = `${person} ${rumour}`;
          if (!firstHeard.has(key)) assert.ok(time === data.start || heard >= time - 38 * MINUTE, `${key} is shown late`);
          firstHeard.set(key, heard);
          seen.today += Number(heard > data.start);
          const { quote, as_of } = await source.frame({ ...view, rumour, person });
          assert.ok(heard <= as_of && as_of <= time, `${key} speaks at ${as_of}`);
          for (const [part, hour] of PARTS_OF_DAY) assert.ok(!part.test(quote) || (as_of - 5 * HOUR) % DAY >= (hour - 5) * HOUR, `${key} at ${time}: ${quote}`);
          seen.quotes += Number(Boolean(quote));
        }
      }
    }
    assert.ok(Object.values(seen).every((count) => count > 100), JSON.stringify(seen));
  });
}
