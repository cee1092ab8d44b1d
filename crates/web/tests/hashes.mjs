// For `cargo xtask platforms`, this does what the command does on the other platforms, and prints the state hash.
import { readFileSync, writeFileSync } from "node:fs";

import { init, World } from "./townsfolk.js";

await init(readFileSync(new URL("townsfolk.wasm", import.meta.url)));
const [command, from, to] = process.argv.slice(2);
const world = command === "replay" ? World.replay(readFileSync(from)) : World.load(readFileSync(from));
if (command !== "replay") world.live("1d");
writeFileSync(to, world.save_bytes());
console.log(JSON.stringify({ state_hash: world.state_hash() }));
