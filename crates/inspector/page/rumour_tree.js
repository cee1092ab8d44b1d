// Who told whom.

/**
 * The tree of a rumour, in which each person stands once, under whoever first told them.
 *
 * Someone may have passed a story on, forgotten it, and heard it again. What they now remember would then put them after
 * their own listener. So each chain of tellers also shows that everyone in it knew by then, and the earliest sign wins.
 * @param {Hearer[]} hearers @returns {Teller[]}
 */
export function rumourTree(hearers) {
  const signs = hearers.flatMap((hearer) => [...hearer.tellers, hearer].map((who, depth, chain) => (
    { who, time: hearer.time, depth, teller: chain[depth - 1], isExact: depth === hearer.tellers.length }
  )));
  signs.sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.depth - b.depth || Number(b.isExact) - Number(a.isExact));
  /** @type {Map<string | null, Teller>} */
  const placed = new Map();
  /** @type {Teller[]} */
  const roots = [];
  for (const { who: { id, name }, time, teller, isExact } of signs) {
    if (placed.has(id)) continue;
    const node = { id, name, time, isExact, hearer: hearers.find((hearer) => hearer.id === id), branches: [] };
    (teller ? (placed.get(teller.id)?.branches ?? roots) : roots).push(node);
    placed.set(id, node);
  }
  return roots;
}

/** @param {Hearer} hearer */
export function toneOf({ lies, standing }) {
  if (lies) return "wrong";
  return standing === "vivid" ? "right" : standing === "faint" || standing === null ? "unsure" : "wrong";
}
