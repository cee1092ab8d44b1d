// Bakes a village, and then shows what everyone is thinking as its day goes by.

import { init, World } from "../townsfolk.js";

await init();
const world = World.create({ seed: 7 });
world.live("3d8h");

function frame() {
  // Five game seconds a frame, and never more thinking than the frame has room for.
  world.step("5s", 2000);

  const clock = new Date(world.now()).toISOString().slice(11, 16);
  document.querySelector("h1")?.replaceChildren(`Day ${world.date().day}, ${clock}`);
  const lines = world.npcs().map((npc) => {
    const line = document.createElement("li");
    line.textContent = `${npc.name}, at ${world.entity_name(npc.place)}: ${world.thought(npc.id)?.text}`;
    return line;
  });
  document.querySelector("ul")?.replaceChildren(...lines);
  requestAnimationFrame(frame);
}
frame();
