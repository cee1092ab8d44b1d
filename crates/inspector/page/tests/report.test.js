// A report, used as a designer would use it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSERS, LAPTOP, MARKUP, browse, made, oddWorld, oldVillage, townsfolk } from "./tools.js";

const TABS = ["why", "day", "memory", "ties", "rumours", "family", "chronicle"];
const report = (name, world) => pathToFileURL(made(`${name}.html`, `report ${world}`)).href;

for (const browser of BROWSERS) {
  test(`a report in ${browser}`, async (t) => {
    const open = await browse(t, browser);
    const me = await open(report("old", oldVillage()));

    await t.test("Play is two presses of Tab away, and plays", async () => {
      for (const key of ["Tab", "Tab", "Enter"]) await me.page.keyboard.press(key);
      await me.sees("#clock", /10:0[3-9]|10:[1-5]/);
      await me.page.keyboard.press("Enter");
      await me.sees("#play", "Play");
    });

    await t.test("the address holds the view, through a reload and Back", async () => {
      await me.find("tilda", "Tilda");
      await me.tab("rumours");
      await me.slideTo(15 * 60);
      await me.address("person=tilda&tab=rumours&day=121&at=15:00");
      const shown = await me.text("#head");
      await me.page.reload();
      assert.equal(await me.sees("#head", "Tilda"), shown);
      await me.tab("ties");
      await me.page.evaluate(() => history.back());
      assert.equal(await me.sees("#head", "In truth"), shown);
    });

    await t.test("a rumour leads to each of its tellers", async () => {
      await me.pick("#rumour", /known to [2-4]\d/);
      await me.address("rumour=");
      const [teller] = (await me.sees(".tree .tree .tree a", /./)).split("\n");
      await me.click(".tree .tree .tree a");
      await me.sees("#quote", teller);
      assert.match(await me.text("#truth"), /^In truth: [A-Z].+\.$/);
    });

    await t.test("the reasons are those of the chosen moment, with numbers only on request", async () => {
      await me.click("#search");
      await me.page.keyboard.type("shepherds");
      await me.sees("#match-0", "shepherd");
      await me.page.$eval("#search", (box) => (box.value = ""));
      await me.find("tam", "Tam Ashdown");
      await me.tab("why");
      const diary = JSON.parse(townsfolk(`diary ${oldVillage()} tam --json`));
      for (const minute of [3 * 60, 13 * 60, 9 * 60 + 30]) {
        await me.slideTo(minute);
        await me.sees("#clock", `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}`);
        const { goal } = diary.findLast((entry) => entry.time <= 120 * 86_400 + 60 * minute) ?? { goal: "night" };
        assert.equal((await me.text(".lead b")).toLowerCase(), `${goal.replaceAll("_", " ")}. `);
      }
      assert.doesNotMatch(await me.text("#panel"), /\d\.\d\d|#\d/);
      await me.click("#numbers");
      await me.sees(".terms", /weight \d\.\d\d/);
    });

    await t.test("ties can be sorted, and what is open stays open when the window changes", async () => {
      // Any of them whose ties someone has wrong will do.
      await me.tab("ties");
      for (const link of await me.page.$$eval("td > a", (all) => all.map((it) => [it.hash, it.textContent]))) {
        if (await me.page.$("summary")) break;
        await me.page.evaluate((hash) => (location.hash = hash), link[0]);
        await me.sees("#name", link[1]);
      }
      await me.click("#sort-name");
      await me.sees("th[aria-sort]", "Who");
      const names = (await me.text("td:first-child > :first-child")).split("\n");
      assert.deepEqual(names, names.toSorted((a, b) => a.localeCompare(b)));
      await me.click("summary");
      await me.page.setViewport({ width: 1100, height: 650 });
      await me.slideTo(16 * 60);
      await me.sees("#clock", "16:00");
      assert.match(await me.text("details[open]"), /takes/);
    });

    await t.test("no text is cut off, on a laptop or a phone", async () => {
      // Firefox has no window so narrow.
      for (const size of browser === "firefox" ? [LAPTOP] : [{ width: 390, height: 800 }, LAPTOP]) {
        await me.page.setViewport(size);
        for (const tab of TABS) {
          await me.tab(tab);
          assert.deepEqual(await me.overflowing(), [], `${tab} at ${size.width}`);
          await me.shoot(`report-${tab}-${size.width}`);
        }
      }
    });

    await t.test("names stay text", async () => {
      const odd = await open(report("odd", oddWorld()));
      await odd.sees("#note", "42 of the world's 90 people");
      for (const name of [MARKUP, "=1+1 $& /* data */"]) {
        await odd.find(name, name);
        for (const tab of TABS) {
          await odd.tab(tab);
          await odd.hasNoMarkup();
        }
      }
    });

    await t.test("an error on the console would be noticed", async () => {
      await me.page.evaluate(() => console.error("on purpose"));
      await me.page.bringToFront();
      await me.tab("why");
      assert.equal(me.complaints.pop(), "on purpose");
    });
  });
}
