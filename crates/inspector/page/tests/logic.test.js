// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readAddress, writeAddress } from "../address.js";
import { rumourTree } from "../rumour_tree.js";
import { listing, search } from "../search.js";

test("a view comes back from its address", () => {
  const plain = readAddress("");
  for (const change of [{}, { time: 0 }, { time: 10_422_000_000 }, { time: 61_001, rumour: 0 }, { person: "a&b=c #ü+", not: "a friend might know", with: "rolf,5", numbers: true }]) {
    assert.deepEqual(readAddress(writeAddress({ ...plain, ...change })), { ...plain, ...change });
  }
  assert.equal(writeAddress({ ...plain, person: "tilda", tab: "rumours", time: 10_422_000_000 }), "#person=tilda&tab=rumours&day=121&at=15:00");
  assert.deepEqual(readAddress("#day=0&at=noon&rumour=-1&%"), plain);
});

test("a search takes plurals, accents and several words, and puts names first", () => {
  const people = [["bo", "Bo Fell", "shepherd"], ["hild", "Hild Stamp", "watchman"], ["zoe", "Zoë Smith", "miller"], ["tam", "Tam Ash", "smith"], ["ross", "Ross Ash", "child"]];
  const found = (query) => search(people.map((it) => listing(...it, "Ashby")), query).map((it) => it.id).join();
  assert.deepEqual(["shepherds", "Watchmen", "children", "ZOË", "smiths ash", "tam", "ross", "sheep"].map(found), ["bo", "hild", "ross", "zoe", "zoe,tam", "tam,hild", "ross", ""]);
});

test("someone who hears a rumour again, from their own listener, stays above that listener", () => {
  const named = (id) => ({ id, name: id });
  const hearer = (id, time, tellers) => ({ ...named(id), time, tellers: tellers.map(named) });
  const outline = (nodes) => nodes.map((it) => `${it.id}${it.isExact ? " at " : " by "}${it.time}(${outline(it.branches)})`).join(" ");
  const tree = rumourTree([hearer("ann", 9, ["wit", "bo"]), hearer("bo", 5, ["wit", "ann"]), hearer("cy", 7, ["wit", "ann", "bo"]), hearer("di", 2, [])]);
  assert.equal(outline(tree), "di at 2() wit by 5(ann by 5(bo at 5(cy at 7())))");
});
