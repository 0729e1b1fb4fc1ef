import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { findDeadEndSquare, toMoveGraph } from "../../src/analysis/move-graph.js";
import type { BoardConfig } from "../../src/boards/board-config.js";
import type { Random } from "../../src/boards/generate.js";
import { type Jump, type Layout, toLayout, withStops } from "../../src/engine/layout.js";
import { DEFAULT_RULES, FINISHES, type Rules } from "../../src/engine/rules.js";

export function createSeededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

export function pickInteger(random: Random, min: number, max: number): number {
  return min + Math.floor(random() * (max - min + 1));
}

function createPlayableLayout(random: Random, jumpCount: number, rules: Rules, note?: string, size = 100): Layout {
  for (;;) {
    const jumpsByStart = new Map<number, Jump>();
    while (jumpsByStart.size < jumpCount) {
      const [from, to] = [pickInteger(random, 1, size - 1), pickInteger(random, 1, size)];
      if (from !== to) jumpsByStart.set(from, [from, to]);
    }
    const notes = note ? Object.fromEntries([...jumpsByStart.keys()].map((from) => [from, note])) : {};
    const layout = toLayout([...jumpsByStart.values()], size, notes);
    if (findDeadEndSquare(toMoveGraph(layout, rules)) === undefined) return layout;
  }
}

/** Creates a 100-square layout from `entries`, each a jump with an optional note. */
export function createLayout(entries: (readonly [from: number, to: number, note?: string])[]): Layout {
  const notes = Object.fromEntries(entries.flatMap(([from, , note]) => (note ? [[from, note]] : [])));
  return toLayout(
    entries.map(([from, to]) => [from, to]),
    100,
    notes,
  );
}

/** Creates a playable layout with a jump from every square except the last. */
export function createFullLayout(random: Random, note?: string, size = 100): Layout {
  return createPlayableLayout(random, size - 1, DEFAULT_RULES, note, size);
}

/** Creates a playable board with up to `maxJumpCount` jumps and random rules, with `bump` always off. */
export function createRandomBoard(random: Random, maxJumpCount = 99, size = 100): BoardConfig {
  const rules = {
    finish: FINISHES[pickInteger(random, 0, 2)]!,
    sides: pickInteger(random, 2, 20),
    again: random() < 0.5,
    enter: random() < 0.5,
    bump: false,
    pick: false,
  };
  return { layout: createPlayableLayout(random, pickInteger(random, 0, maxJumpCount), rules, undefined, size), rules };
}

/** Returns a copy of `layout` with `note` on every square. */
export function addNoteToAllSquares(layout: Layout, note: string): Layout {
  return { ...layout, notes: Object.fromEntries(Array.from({ length: layout.size }, (_, index) => [index + 1, note])) };
}

/** Adds up to four stops, unless they would create a dead end. */
export function addRandomStops(random: Random, { layout, rules }: BoardConfig): BoardConfig {
  const squares = Array.from({ length: pickInteger(random, 0, 4) }, () => pickInteger(random, 1, layout.size));
  const stopped = withStops(
    layout,
    squares.filter((square) => !layout.jumps.some(([from]) => from === square)),
  );
  return { layout: findDeadEndSquare(toMoveGraph(stopped, rules)) === undefined ? stopped : layout, rules };
}
