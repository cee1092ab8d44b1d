// A running game, used as a designer would use it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { BROWSERS, LAPTOP, MARKUP, browse, oddWorld, served } from "./tools.js";

const TABS = ["why", "day", "memory", "ties", "rumours", "family", "chronicle", "edit", "breaks", "speed"];

async function breakAt(me, goal) {
  await me.tab("breaks");
  await me.pick("#break-goal select", new RegExp(`^${goal}$`));
  await me.click("#break-goal button");
  await me.sees("#panel li", goal);
}

/** Runs on an hour at a time, until something other than the hour stops it. */
async function runToBreak(me) {
  while (!(await me.text("#notice")).includes("Stopped")) {
    const before = await me.text("#clock");
    await me.click("#hour");
    await me.sees("#controls", new RegExp(`Paused(?!${before})`));
  }
}

for (const browser of BROWSERS) {
  test(`a false memory sends the smith astray, in ${browser}`, async (t) => {
    const [open, { url }] = [await browse(t, browser), await served(t, "examples/inspected_game")];
    const me = await open(url);
    await me.find("tam", "Tam Ashdown");
    await me.click("#play");
    await me.sees("#mode", "Paused");
    await me.sees(".lead", "Night. Their routine calls for it");

    await me.page.type("#why-not input", "smithing\n");
    await me.sees("#objections", "Their routine has it at about 07:45");

    await me.tab("edit");
    await me.pick("#implant [name=thing]", /^a hammer \(their own\), really at the smithy/);
    await me.pick("#implant [name=place]", /tithe barn/);
    await me.click("#implant button");
    await me.sees("#notice", "now believes");
    await me.shoot("live-edit");
    await me.tab("memory");
    await me.sees(".belief", "A hammer (their own), at the tithe barnIt is at the smithy.");
    await me.shoot("live-memory");

    await breakAt(me, "smithing");
    await me.shoot("live-breaks");
    await runToBreak(me);
    await me.click("#notice a");
    await me.sees("#doing", "Walks to the tithe barn");
    const reasons = await me.sees("#panel", /remembers where one is.*at the tithe barnIt is at the smithy.*Given, and not so now/s);
    const stopped = await me.text("#clock");
    await me.shoot("live-why");

    await me.tab("day");
    await me.click("#hour");
    await me.sees(".diary", /walks to the tithe barn.*but there is none/s);
    await me.sees("#mode", "Paused");
    await me.shoot("live-day");

    await me.page.$$eval(".entry", (all) => all.findLast((it) => it.textContent.includes("walks to the tithe barn")).querySelector("a").click());
    await me.sees("#mode", "Replay");
    assert.deepEqual([await me.text("#clock"), await me.text("#panel")], [stopped, reasons]);
    await me.click("#back");
    await me.sees("#clock", new RegExp(`^(?!${stopped})`));
    await me.sees(".lead", /^(?!Smithing)/);
    await me.click("#ten");
    await me.sees("#notice", "Stopped at a break");
    await me.shoot("live-rewound");

    const link = await me.address(`at=${/\d\d:\d\d/.exec(stopped)[0]}`);
    const colleague = await open(link);
    assert.deepEqual([await colleague.text("#clock"), await colleague.text("#panel")], [stopped, reasons]);
    await colleague.click("#now");
    await colleague.sees("#mode", "Paused");
  });
}

test("`townsfolk serve` shows every view with names as text, and says when it has stopped", async (t) => {
  const [open, { url, child }] = [await browse(t, "chromium"), await served(t, "townsfolk", "serve", oddWorld(), "--port", "0")];
  const me = await open(url);
  await me.find(MARKUP, MARKUP);
  for (const size of [{ width: 390, height: 800 }, LAPTOP]) {
    await me.page.setViewport(size);
    for (const tab of TABS) {
      await me.tab(tab);
      await me.hasNoMarkup();
      assert.deepEqual(await me.overflowing(), [], `${tab} at ${size.width}`);
    }
  }
  await me.sees("#panel", "Sensing, thinking and acting");

  await me.tab("why");
  await me.page.type("#why-not input", "borrow\n");
  await (await me.page.waitForSelector("#why-not [name=with]")).type("rolf, 5\n");
  await me.sees("#objections", /Rolf.*answer\. They would (accept|refuse)/);

  await me.tab("memory");
  await me.click(".chips a:nth-child(4)");
  await me.sees(".chips [aria-current]", "Events");
  await me.click("#play");
  await me.sees("#mode", "Paused");
  const count = Number((await me.text(".chips [aria-current]")).split(" ")[1]);
  await me.click(".pin");
  await me.sees(".rows li:first-child", "never fades");
  await me.click(".erase");
  await me.sees(".chips [aria-current]", `Events ${count - 1}`);

  // A tab that is clicked before the game has answered is that of whoever was just chosen.
  await me.page.evaluate(() => {
    addEventListener("hashchange", () => document.getElementById("tab-ties").click(), { once: true });
    location.hash = "person=rolf";
  });
  await me.sees("#tabs [aria-current]", "Ties");
  await me.sees("#name", "Rolf");

  assert.deepEqual(me.complaints, []);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [0, null]);
  await me.sees("#notice", "cannot be reached");
  await me.page.close();
  me.complaints.length = 0;
});
