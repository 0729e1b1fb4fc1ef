import { describe, expect, test } from "vitest";
import { compareByDistance, compareByTurns, solveBestPlay, toPolicyChain } from "../src/analysis/best-play.js";
import { computeMeanGameLength, computeMeanTurns } from "../src/analysis/chain.js";
import { toMoveGraph } from "../src/analysis/move-graph.js";
import { analyzeBoard } from "../src/analysis/odds.js";
import { CLASSIC } from "../src/boards/built-in.js";
import { toBoard, toLayout } from "../src/engine/layout.js";
import { computeMove } from "../src/engine/rules.js";
import { DEFAULT_RULES, Game } from "../src/index.js";
import { addRandomStops, createRandomBoard, createSeededRandom, pickInteger } from "./support/boards.js";

const PICK = { ...DEFAULT_RULES, pick: true };

test.each([
  ["classic", CLASSIC, {}, "14.919167"],
  ["classic", CLASSIC, { finish: "pass" }, "13.679992"],
  ["classic", CLASSIC, { finish: "bounce" }, "15.171301"],
  ["empty", toLayout([]), {}, "24.728844"],
])("the mean under best play on the %s board (%#)", (_, layout, changes, expected) => {
  const rules = { ...PICK, ...changes };
  expect(computeMeanTurns(layout, rules).toFixed(6)).toBe(expected);
  expect(solveBestPlay(toMoveGraph(layout, rules)).remainingTurns[0].toFixed(6)).toBe(expected);
});

test("the further square is not always the better one", () => {
  const graph = toMoveGraph(CLASSIC, PICK);
  expect(computeMeanGameLength(toPolicyChain(graph, compareByDistance)).toFixed(6)).toBe("15.885772");
  const { remainingTurns } = solveBestPlay(graph);
  expect([24, 27].map((square) => remainingTurns[square].toFixed(4))).toEqual(["11.5534", "12.2633"]);
});

describe.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])("a random board from seed %i", (seed) => {
  const random = createSeededRandom(seed);
  const size = pickInteger(random, 10, 200);
  const config = addRandomStops(random, createRandomBoard(random, Math.floor(size / 5), size));
  const [layout, rules] = [config.layout, { ...config.rules, pick: true }];
  const board = toBoard(layout);
  const graph = toMoveGraph(layout, rules);
  const { remainingTurns } = solveBestPlay(graph);

  // The Bellman equation holds only if no choice on any square, with any two dice, can be improved.
  test("has no choice that could be improved", () => {
    for (const square of graph.squares) {
      const costs = Array.from({ length: rules.sides }, (_, index) => {
        const { to, again } = computeMove(board, rules, square, index + 1);
        return remainingTurns[to] + (again ? 0 : 1);
      });
      const total = costs.flatMap((a) => costs.map((b) => Math.min(a, b))).reduce((sum, cost) => sum + cost);
      expect(total / rules.sides ** 2 / remainingTurns[square]).toBeCloseTo(1, 9);
    }
  });

  test("has the odds of a simulation of best play", () => {
    const gameCount = 1500;
    const rollCounts = [];
    let firstPlayerWins = 0;
    for (let index = 0; index < gameCount; index++) {
      const game = new Game(board, 2, rules);
      let rollCount = 0;
      for (; !game.winner; rollCount++) {
        const dice = [0, 1].map(() => pickInteger(random, 1, rules.sides));
        const [a, b] = dice.map((value) => computeMove(board, rules, game.players[game.turn].position, value));
        game.roll(dice[compareByTurns(remainingTurns, a, b) <= 0 ? 0 : 1]);
      }
      rollCounts.push(rollCount);
      if (game.winner.id === 1) firstPlayerWins++;
    }
    const mean = rollCounts.reduce((sum, count) => sum + count) / gameCount;
    const standardError = Math.sqrt(rollCounts.reduce((sum, count) => sum + (count - mean) ** 2, 0)) / gameCount;
    const { detail } = analyzeBoard(layout, rules, 2, []);
    expect(Math.abs(mean - detail.rolls)).toBeLessThan(4 * standardError);
    expect(Math.abs(firstPlayerWins / gameCount - detail.winChances[0])).toBeLessThan(2 / Math.sqrt(gameCount));
  });
});

test("a jump's effect is the change in the mean under best play", () => {
  for (const { jump, turns } of analyzeBoard(CLASSIC, PICK, 1).detail.effects) {
    const otherLayout = { ...CLASSIC, jumps: CLASSIC.jumps.filter((other) => other !== jump) };
    expect(turns).toBeCloseTo(computeMeanTurns(CLASSIC, PICK) - computeMeanTurns(otherLayout, PICK), 9);
  }
});
