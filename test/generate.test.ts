import { expect, test } from "vitest";
import { computeMeanTurns } from "../src/analysis/chain.js";
import { countCrossings, generateBoard, getMeanTurnRange } from "../src/boards/generate.js";
import { Grid } from "../src/engine/grid.js";
import { DEFAULT_RULES } from "../src/index.js";
import { createSeededRandom } from "./support/boards.js";
import { RUN_MULTIPLIER, SIZE_STEP } from "./support/depth.js";

const GRID = new Grid(100);

test("for every target from 20 to 80 turns, generated boards meet the layout constraints and are within 5% of it", () => {
  for (let seed = 0; seed < 122 * RUN_MULTIPLIER ** 2; seed++) {
    const target = 20 + (seed % 61);
    const board = generateBoard(100, target, createSeededRandom(seed));
    const layout = board.jumps;
    const snakes = layout.filter(([from, to]) => to < from);

    expect(Math.abs(computeMeanTurns(board, DEFAULT_RULES) / target - 1)).toBeLessThan(0.05);
    expect(new Set(layout.flat()).size, "no chained or shared ends").toBe(2 * layout.length);
    expect(Math.min(snakes.length, layout.length - snakes.length)).toBeGreaterThanOrEqual(5);
    expect(new Set(layout.map(([from]) => Math.ceil(from / 10))).size, "rows with a jump").toBeGreaterThanOrEqual(8);
    expect(countCrossings(GRID, layout)).toBeLessThanOrEqual(2);
  }
});

test("for sizes from 10 to 200, generated boards meet the layout constraints and are within 5% of each target", () => {
  for (let size = 10; size <= 200; size += size < 20 ? 1 : SIZE_STEP) {
    for (const target of Object.values(getMeanTurnRange(size))) {
      const board = generateBoard(size, target, createSeededRandom(size));
      expect(Math.abs(computeMeanTurns(board, DEFAULT_RULES) / target - 1)).toBeLessThan(0.05);
      expect(new Set(board.jumps.flat()).size).toBe(2 * board.jumps.length);
      expect(new Set(board.jumps.map(([from, to]) => from < to)).size).toBe(2);
      expect(countCrossings(new Grid(size), board.jumps)).toBeLessThanOrEqual(2);
    }
  }
});

test("crossings are counted in serpentine grid coordinates", () => {
  expect(
    countCrossings(GRID, [
      [1, 23],
      [3, 21],
    ]),
  ).toBe(1);
  expect(
    countCrossings(GRID, [
      [1, 21],
      [3, 23],
    ]),
  ).toBe(0);
});
