// Where each place goes on the map, and the ways between them.

import { MINUTE } from "./words.js";

/** The walking time between each two places, and the place that comes next on the way. @param {Place[]} places */
export function allWays(places) {
  const times = places.map((from) => places.map((to) => (from === to ? 0 : (from.exits.find(([id]) => id === to.id)?.[1] ?? Infinity))));
  const next = places.map(() => places.map((_, to) => to));
  for (const via of places.keys()) {
    for (const from of places.keys()) {
      for (const to of places.keys()) {
        const time = times[from][via] + times[via][to];
        if (time < times[from][to]) [times[from][to], next[from][to]] = [time, next[from][via]];
      }
    }
  }
  return { times, next };
}

/** Where content has no positions, distances follow the times of the walks. @param {Place[]} places @param {number[][]} times @returns {Point[]} */
export function sketch(places, times) {
  const given = places.flatMap(({ position }) => (position ? [[position[0], -position[1]]] : []));
  if (given.length === places.length) return given;
  const farthest = Math.max(MINUTE, ...times.flat().filter(Number.isFinite));
  const apart = times.map((row) => row.map((time) => Math.max(0.02, Math.min(1, time / farthest)) ** 0.6));
  const points = places.map((_, index) => [Math.cos(index * 2.4), Math.sin(index * 2.4)].map((unit) => unit * apart[0][index]));
  for (let round = 0; round < 200; round++) {
    eachPair(points, (a, b, i, j) => {
      const length = Math.hypot(a[0] - b[0], a[1] - b[1]) || 1e-6;
      const pull = (Math.min(1, 0.96 ** round / apart[i][j] ** 2) * (length - apart[i][j])) / length / 2;
      for (const axis of [0, 1]) {
        const step = pull * (a[axis] - b[axis]);
        [a[axis], b[axis]] = [a[axis] - step, b[axis] + step];
      }
    });
  }
  return points;
}

/**
 * Fits `points` to a box, and parts the places whose names would overlap.
 * @param {Point[]} points @param {number[]} nameWidths @param {number} width @param {number} height
 */
export function fit(points, nameWidths, width, height) {
  const box = [[52, width - 52], [34, height - 40]];
  const ranges = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
  let spots = points.map((point) => box.map(([low, high], axis) => {
    const [least, most] = ranges[axis];
    return low + (high - low) * (most > least ? (point[axis] - least) / (most - least) : 0.5);
  }));
  for (let round = 0; round < 120; round++) {
    eachPair(spots, (a, b, i, j) => {
      const overlap = [(nameWidths[i] + nameWidths[j]) / 2 + 8, 50].map((room, axis) => room - Math.abs(a[axis] - b[axis]));
      if (Math.min(...overlap) <= 0) return;
      const axis = overlap[0] < overlap[1] ? 0 : 1;
      const step = (overlap[axis] / 4) * (Math.sign(a[axis] - b[axis]) || 1);
      [a[axis], b[axis]] = [a[axis] + step, b[axis] - step];
    });
    spots = spots.map((spot) => box.map(([low, high], axis) => Math.min(high, Math.max(low, spot[axis]))));
  }
  return spots;
}

/** @param {Point[]} points @param {(a: Point, b: Point, i: number, j: number) => void} visit */
function eachPair(points, visit) {
  for (let i = 0; i < points.length; i++) for (let j = 0; j < i; j++) visit(points[i], points[j], i, j);
}
