// The binding in Node. `cargo xtask platforms` copies this into the packed folder, and runs it there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { init, TownsfolkError, World } from "./townsfolk.js";

/**
 * @param {string} code
 * @param {RegExp} message
 * @param {() => unknown} call
 */
function refuses(code, message, call) {
  assert.throws(call, (error) => error instanceof TownsfolkError && error.code === code && message.test(error.message));
}

refuses("invalid", /await init/, () => World.create());
await init(readFileSync(new URL("townsfolk.wasm", import.meta.url)));

test("what needs a disk or a thread is an error, and the world goes on", () => {
  const world = World.create({ npcs: 5 });
  refuses("invalid", /needs a page store/, () => world.set_memory_budget(1000));
  refuses("io", /not supported/, () => world.save("town.world"));
  refuses("io", /not supported/, () => world.verify("town.world"));
  refuses("io", /not supported/, () => world.set_threads(2));
  refuses("invalid", /not supported/, () => World.create({ content: ["a folder"] }));
  world.set_memory_budget(null);
  assert.ok(world.live("1d").decisions > 100);
});

test("a world survives as bytes and as a recording, with the dormant in it", () => {
  const world = World.create({ npcs: 400, seed: "18446744073709551615" });
  world.start_recording();
  world.live("1d");
  world.set_settlement_control(1, "dormant");
  const bytes = world.save_bytes();
  assert.ok(bytes.length > 1 << 20, "it outgrows the first buffer");
  const copies = [World.load(bytes), World.replay(world.recording_bytes())];
  for (const each of [world, ...copies]) {
    each.prefetch(1);
    each.set_settlement_control(1, "off_screen");
    each.live("3h");
    each.settle_paging();
    assert.equal(each.state_hash(), world.state_hash());
  }
  refuses("io", /cut short/, () => World.load(bytes.subarray(0, 5000)));
  refuses("io", /not a townsfolk/, () => World.load(new Uint8Array()));
});

test("content is read from text and from bytes, however they were saved", () => {
  const mod = Buffer.from("\ufeff[person.tam]\r\nname = 'Zoë 山田'", "utf16le");
  assert.equal(World.create({ content: [null, { "mod.toml": mod }] }).npc("tam").name, "Zoë 山田");
  refuses("invalid", /mod\.toml/, () => World.create({ content: [null, { "mod.toml": "[person" }] }));
});

test("a workbook is read, and a file that only has the name of one is an error", () => {
  const read = (/** @type {string} */ name) => readFileSync(new URL(`sheets/${name}`, import.meta.url));
  const files = Object.fromEntries(["world.toml", "cast.csv", "ties.xlsx"].map((name) => [name, read(name)]));
  const made = (/** @type {Uint8Array} */ workbook) => World.create({ content: [{ ...files, "ties.xlsx": workbook }] });
  assert.ok(made(files["ties.xlsx"]).ties({ kind: "likes" }).length > 0);
  const oldExcel = Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(2000)]);
  refuses("invalid", /ties\.xlsx/, () => made(oldExcel));
});

test("a mistake is an error with a code", () => {
  const world = World.create({ npcs: 5 });
  const tam = world.npc("tam").id;
  world.despawn(tam);
  refuses("stale", /despawned/, () => world.npc(tam));
  refuses("not_found", /no character `tam`/, () => world.npc("tam"));
  refuses("invalid", /NaN/, () => world.step("1s", NaN));
  world.free();
  world.free();
  refuses("stale", /freed/, () => world.now());
});
