import { describe, expect, test } from "vitest";
import { computeMeanTurns } from "../src/analysis/chain.js";
import { analyzeBoard, analyzeBoardIncrementally, computeWinProbabilities } from "../src/analysis/odds.js";
import { computeFirstFinishQuantiles } from "../src/analysis/race.js";
import { CLASSIC, FIXED_BOARDS } from "../src/boards/built-in.js";
import { toBoard, toLayout, withStops } from "../src/engine/layout.js";
import { DEFAULT_RULES, Game } from "../src/index.js";
import {
  addNoteToAllSquares,
  addRandomStops,
  createRandomBoard,
  createSeededRandom,
  pickInteger,
} from "./support/boards.js";

const createRules = (changes) => ({ ...DEFAULT_RULES, ...changes });
const sumValues = (numbers) => numbers.reduce((total, number) => total + number, 0);
const formatToPrecisionOf = (value, reference) => value.toFixed(reference.split(".")[1].length);

test("cached win probabilities are not reused for different rules", () => {
  const alternatives = { finish: "pass", sides: 8 };
  const changes = Object.entries(DEFAULT_RULES).map(([name, defaultValue]) => ({
    [name]: alternatives[name] ?? !defaultValue,
  }));
  const probabilities = [{}, ...changes].map(
    (change) => computeWinProbabilities({ layout: CLASSIC, rules: createRules(change) }, [0, 50])?.[0],
  );
  expect(new Set(probabilities).size).toBe(probabilities.length);
});

test("a cached analysis is not reused for other players, tasks or stops", async () => {
  const layouts = [CLASSIC, { ...CLASSIC, notes: { 2: "Sing" } }, withStops(CLASSIC, [30])];
  for (const layout of layouts) {
    for (const playerCount of [1, 2]) {
      expect(await analyzeBoardIncrementally(layout, DEFAULT_RULES, playerCount)).toEqual(
        analyzeBoard(layout, DEFAULT_RULES, playerCount),
      );
    }
  }
});

describe("the classic board", () => {
  // The first mean is from Althoen, King and Schilling (1993); for 15 sides, Cheteyan, Hengeveld and Jones (2011)
  // give 25.81.
  test.each([
    [{}, "39.225122308"],
    [{ sides: 15 }, "25.8059"],
    [{ finish: "pass" }, "35.834938"],
    [{ finish: "bounce" }, "43.324597"],
    [{ again: true }, "32.7994"],
    [{ enter: true }, "45.0873"],
  ])("under %j averages %s turns", (changes, mean) => {
    expect(formatToPrecisionOf(computeMeanTurns(CLASSIC, createRules(changes)), mean)).toBe(mean);
  });

  test("has its lowest mean with a 15-sided die", () => {
    const means = Array.from({ length: 19 }, (_, index) =>
      computeMeanTurns(CLASSIC, createRules({ sides: index + 2 })),
    );
    expect(means.indexOf(Math.min(...means)) + 2).toBe(15);
  });

  test("has the minimum, mode and median game length that Jake VanderPlas found", () => {
    const { shortestTurns, detail } = analyzeBoard(CLASSIC, DEFAULT_RULES, 1);
    const mode = detail.lengths.indexOf(Math.max(...detail.lengths)) + 1;
    expect([shortestTurns, mode, detail.medianTurns]).toEqual([7, 22, 32]);
    expect(detail.lengths[6].toFixed(11)).toBe("0.00151105967");
  });

  test("has the same mean roll count under the again rule", () => {
    expect(analyzeBoard(CLASSIC, createRules({ again: true }), 1).detail.rolls.toFixed(4)).toBe("39.2251");
  });

  test.each([
    [2, ["0.5079115939", "0.4920884061"], "52.1540"],
    [4, ["0.260079", "0.253225", "0.246575", "0.240122"], "75.5346"],
  ])("has the expected win probabilities and roll count for %i players", (playerCount, probabilities, rolls) => {
    const { detail } = analyzeBoard(CLASSIC, DEFAULT_RULES, playerCount);
    expect(detail.winChances.map((probability) => formatToPrecisionOf(probability, probabilities[0]))).toEqual(
      probabilities,
    );
    expect(formatToPrecisionOf(detail.rolls, rolls)).toBe(rolls);
  });
});

test.each([
  [toLayout([], 10), {}, "7.587963"],
  [withStops(toLayout([], 30), [10, 20]), { finish: "pass" }, "9.971081"],
  [withStops(CLASSIC, [25, 50, 75]), {}, "43.710647"],
])("a small board or one with stops has its independently computed mean (%#)", (layout, changes, mean) => {
  expect(computeMeanTurns(layout, createRules(changes)).toFixed(6)).toBe(mean);
});

test("the empty board averages 33.3333 turns, and the quick board about 15", () => {
  expect(computeMeanTurns(toLayout([]), DEFAULT_RULES).toFixed(4)).toBe("33.3333");
  expect(Math.round(computeMeanTurns(FIXED_BOARDS.get("quick"), DEFAULT_RULES))).toBe(15);
});

test.each([
  [30, "13.333484", 12, 5],
  [200, "61.904762", 61, 34],
])("an empty board of %i squares averages %s turns", (size, mean, median, shortest) => {
  const { meanTurns, shortestTurns, detail } = analyzeBoard(toLayout([], size), DEFAULT_RULES, 1);
  expect([formatToPrecisionOf(meanTurns, mean), detail.medianTurns, shortestTurns]).toEqual([mean, median, shortest]);
});

test("meanTasks is the expected number of moves that end on a task square", () => {
  const jumps = Object.entries({ 3: 22, 5: 8, 11: 26, 20: 29, 17: 4, 19: 7, 21: 9, 27: 1 }).map(([a, b]) => [+a, b]);
  const { meanTurns, meanTasks } = analyzeBoard(
    toLayout(jumps, 30, { 2: "a", 10: "b", 22: "c", 30: "d" }),
    DEFAULT_RULES,
    1,
  );
  expect([meanTurns.toFixed(6), meanTasks.toFixed(6)]).toEqual(["14.417600", "2.160982"]);
  expect(analyzeBoard(addNoteToAllSquares(CLASSIC, "x"), DEFAULT_RULES, 1).meanTasks.toFixed(6)).toBe("37.441874");
});

test("analysis agrees with simulated games on random boards and rules", () => {
  const random = createSeededRandom(2);
  const gameCount = 2500;
  for (let checkedCount = 0; checkedCount < 24;) {
    const size = pickInteger(random, 10, 200);
    const { layout, rules } = addRandomStops(random, createRandomBoard(random, Math.floor(0.3 * size), size));
    const { meanTurns, meanTasks, shortestTurns, detail } = analyzeBoard(addNoteToAllSquares(layout, "x"), rules, 3);
    const starts = new Set(layout.jumps.map(([from]) => from));
    if (meanTurns > 150) continue;
    checkedCount++;

    const board = toBoard(layout);
    const simulateGames = (playerCount) =>
      Array.from({ length: gameCount }, () => {
        const game = new Game(board, playerCount, rules);
        let [rolls, turns, tasks] = [0, 0, 0];
        for (; !game.winner; rolls++) {
          const { from, landed, to, again } = game.roll(pickInteger(random, 1, rules.sides));
          turns += Number(!again);
          tasks += Number((landed !== from || to !== from) && !starts.has(to));
        }
        return { rolls, turns, tasks, winner: game.winner.id };
      });
    const expectMean = (values, expectedMean) => {
      const mean = sumValues(values) / gameCount;
      const error = Math.sqrt(sumValues(values.map((value) => (value - mean) ** 2))) / gameCount;
      expect(Math.abs(mean - expectedMean)).toBeLessThanOrEqual(4.5 * error + 1e-9);
    };
    const [solo, threePlayers] = [simulateGames(1), simulateGames(3)];
    expectMean(
      solo.map(({ turns }) => turns),
      meanTurns,
    );
    expectMean(
      solo.map(({ turns }) => Number(turns <= detail.medianTurns)),
      sumValues(detail.lengths.slice(0, detail.medianTurns)),
    );
    expectMean(
      solo.map(({ tasks }) => tasks),
      meanTasks,
    );
    expect(Math.min(...solo.map(({ turns }) => turns))).toBeGreaterThanOrEqual(shortestTurns);
    expectMean(
      threePlayers.map(({ rolls }) => rolls),
      detail.rolls,
    );
    for (const seat of [1, 2, 3])
      expectMean(
        threePlayers.map(({ winner }) => Number(winner === seat)),
        detail.winChances[seat - 1],
      );
  }
});

test("win probabilities sum to 1 after every roll, including in mid-turn", () => {
  const random = createSeededRandom(3);
  let checkedCount = 0;
  for (let board = 0; board < 150; board++) {
    const { layout, rules } = createRandomBoard(random);
    const game = new Game(toBoard(layout), pickInteger(random, 2, 8), rules);
    for (let roll = 0; roll < 40 && !game.winner; roll++) {
      const squares = game.players.map(({ position }) => position);
      const probabilities = computeWinProbabilities({ layout, rules }, [
        ...squares.slice(game.turn),
        ...squares.slice(0, game.turn),
      ]);
      if (!probabilities) break;
      expect(sumValues(probabilities)).toBeCloseTo(1, 9);
      checkedCount++;
      game.roll(pickInteger(random, 1, rules.sides));
    }
  }
  expect(checkedCount).toBeGreaterThan(1000);
});

test("displayed win probabilities are within 0.01% of the full analysis", () => {
  const random = createSeededRandom(4);
  const errors = Array.from({ length: 150 }, () => createRandomBoard(random)).flatMap(({ layout, rules }) => {
    const full = analyzeBoard(layout, rules, 3, []).detail?.winChances ?? [];
    return full.map((probability, seat) =>
      Math.abs(probability - computeWinProbabilities({ layout, rules }, [0, 0, 0])[seat]),
    );
  });
  expect(errors.length).toBeGreaterThan(300);
  expect(Math.max(...errors)).toBeLessThan(1e-4);
});

describe("extreme boards", () => {
  /** Creates a layout with a snake to 1 on every odd square from 3 to `last`, for use with a two-sided die. */
  const createSnakeLayout = (last) =>
    toLayout(Array.from({ length: (last - 1) / 2 }, (_, index) => [3 + 2 * index, 1]));
  const twoSidedRules = createRules({ sides: 2 });

  test("a mean of 1e15 turns keeps its precision, and the detailed analysis is skipped", () => {
    // From square 1: two turns to reach 2, then 49 consecutive twos; any other roll returns to 1. From 0 it is one
    // turn less.
    let meanFromOne = 2n;
    for (let streak = 0; streak < 49; streak++) meanFromOne = 2n * (meanFromOne + 1n);
    const analysis = analyzeBoard(createSnakeLayout(99), twoSidedRules, 2);
    expect(analysis.meanTurns / Number(meanFromOne)).toBeCloseTo(1, 13);
    expect(analysis).toEqual({ meanTurns: analysis.meanTurns, shortestTurns: 50, meanTasks: 0, tasks: [] });
    expect(computeWinProbabilities({ layout: createSnakeLayout(99), rules: twoSidedRules }, [0, 0])).toBeUndefined();
  });

  test("two players in a rarely reached long cycle have near-equal win probabilities, although the mean is low", () => {
    // Only twelve consecutive twos miss every ladder to 100. They lead to a cycle of about 100,000 turns.
    const exits = Array.from({ length: 12 }, (_, index) => [1 + 2 * index, 100]);
    const loop = Array.from({ length: 15 }, (_, index) => [27 + 2 * index, 25]);
    const layout = toLayout([...exits, ...loop]);
    expect(computeMeanTurns(layout, twoSidedRules)).toBeLessThan(100);
    const [first, second] = computeWinProbabilities({ layout, rules: twoSidedRules }, [26, 26]);
    expect(first).toBeCloseTo(0.5, 4);
    expect(first).toBeGreaterThan(second);
    expect(first + second).toBeCloseTo(1, 9);
  });
});

describe("the time until the first seat finishes", () => {
  const createStartPositions = (seatCount) => Array(seatCount).fill({ square: 0, delay: 0 });
  test.each([
    [6, [16, 24]],
    [200, [8, 9]],
  ])("for %i seats on the classic board has a median and 90th percentile of %j rolls", (seatCount, rolls) => {
    expect(computeFirstFinishQuantiles(CLASSIC, DEFAULT_RULES, createStartPositions(seatCount), [0.5, 0.9])).toEqual(
      rolls,
    );
  });

  test("agrees with simulated games from arbitrary squares, including a snake's head", () => {
    const random = createSeededRandom(5);
    const participants = [
      { square: 16, delay: 0 },
      { square: 40, delay: 1 },
      { square: 3, delay: 0 },
    ];
    const again = createRules({ again: true });
    const firstFinishTurns = Array.from({ length: 4000 }, () =>
      Math.min(
        ...participants.map(({ square, delay }) => {
          const game = new Game(toBoard(CLASSIC), [{ id: 1, position: square, out: false }], again);
          let turns = delay;
          while (!game.winner) turns += Number(!game.roll(pickInteger(random, 1, 6)).again);
          return turns;
        }),
      ),
    );
    for (const [index, periods] of computeFirstFinishQuantiles(CLASSIC, again, participants, [0.5, 0.9]).entries()) {
      const getFractionFinishedBy = (limit) =>
        firstFinishTurns.filter((first) => first <= limit).length / firstFinishTurns.length;
      expect(getFractionFinishedBy(periods)).toBeGreaterThan([0.5, 0.9][index] - 0.02);
      expect(getFractionFinishedBy(periods - 1)).toBeLessThan([0.5, 0.9][index] + 0.02);
    }
  });
});

test("win probabilities are undefined under the bump rule", () => {
  expect(computeWinProbabilities({ layout: CLASSIC, rules: createRules({ bump: true }) }, [5, 9])).toBeUndefined();
});
