import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Board, DEFAULT_RULES, Game, Refusal, runGame } from "../src/index.js";

const runLines = (...lines) => runGame(lines);

describe("the standard rules", () => {
  test("each kind of move has its result line", () => {
    expect(runLines("new 2", "snake 14 7", "ladder 3 22", "roll 3", "roll 14", "roll 1", "roll 93")).toEqual([
      "Player 1 -> 22 (ladder)",
      "Player 2 -> 7 (snake)",
      "Player 1 -> 23",
      "Player 2 wins!",
    ]);
  });

  test("an overshoot passes the turn, and does not take the jump under the token", () => {
    expect(runLines("new 2", "ladder 1 98", "snake 98 5", "roll 1", "roll 2", "roll 3", "roll 2")).toEqual([
      "Player 1 -> 98 (ladder)",
      "Player 2 -> 2",
      "Player 1 -> 98",
      "Player 2 -> 4",
    ]);
  });

  test("a ladder to 100 wins the game", () => {
    expect(runLines("new 1", "ladder 4 100", "roll 4")).toEqual(["Player 1 wins!"]);
  });

  test("a snake takes precedence over a ladder on the same square", () => {
    expect(runLines("new 1", "snake 9 2", "ladder 9 50", "roll 9")).toEqual(["Player 1 -> 2 (snake)"]);
  });

  test("random games match a reference implementation of the rules", async () => {
    const square = fc.integer({ min: 1, max: 100 });
    const jumps = fc.array(
      fc.tuple(square, square).filter(([from, to]) => from !== to && from < 100),
      { maxLength: 60, size: "max" },
    );
    const values = fc.array(fc.integer({ min: 1, max: 30 }), { maxLength: 200, size: "max" });
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 6 }), jumps, values, (playerCount, jumps, values) => {
        const snakes = new Map(jumps.filter(([from, to]) => to < from));
        const ladders = new Map(jumps.filter(([from, to]) => to > from));
        const squares = Array(playerCount).fill(0);
        const expected = [];
        for (const [turn, value] of values.entries()) {
          const index = turn % playerCount;
          const count = squares[index] + value;
          if (count <= 100) squares[index] = snakes.get(count) ?? ladders.get(count) ?? count;
          const suffix = snakes.has(count) ? " (snake)" : ladders.has(count) ? " (ladder)" : "";
          expected.push(`Player ${index + 1} ${squares[index] === 100 ? "wins!" : `-> ${squares[index]}${suffix}`}`);
          if (squares[index] === 100) break;
        }
        const setup = jumps.map(([from, to]) => [to < from ? "snake" : "ladder", from, to]);
        const rolls = values.slice(0, expected.length).map((value) => `roll ${value}`);
        expect(runGame([`new ${playerCount}`, ...setup, ...rolls])).toEqual(expected);
      }),
    );
  });
});

describe("house rules", () => {
  function createGame(rules, playerCount = 2) {
    const board = new Board();
    board.addLadder(1, 97);
    board.addSnake(98, 50);
    return new Game(board, playerCount, { ...DEFAULT_RULES, ...rules });
  }
  const rollAll = (game, ...values) => values.map((value) => game.roll(value).line);

  test("bounce counts back from 100, then takes the jump on that square", () => {
    expect(rollAll(createGame({ finish: "bounce" }, 1), 1, 4, 3)).toEqual([
      "Player 1 -> 97 (ladder)",
      "Player 1 -> 99",
      "Player 1 -> 50 (snake)",
    ]);
  });

  test("the first roll freezes the rules", () => {
    const startedGame = createGame({}, 1);
    startedGame.roll(1);
    expect(() => (startedGame.rules.finish = "pass")).toThrow(TypeError);
    expect(() => (startedGame.rules = { ...DEFAULT_RULES, finish: "pass" })).toThrow(TypeError);
    expect(rollAll(startedGame, 6)).toEqual(["Player 1 -> 97"]);
  });

  test.each([{ finish: "Exact" }, { sides: "6" }, { sides: 2.5 }, { again: "false" }, { bumps: true }])(
    "%j is rejected, at construction or on the first roll",
    (invalidRules) => {
      expect(() => createGame(invalidRules)).toThrow(Refusal);
      const changedGame = createGame({});
      Object.assign(changedGame.rules, invalidRules);
      expect(() => changedGame.roll(1)).toThrow(Refusal);
    },
  );

  test("pass wins with 100 or more", () => {
    expect(rollAll(createGame({ finish: "pass" }, 1), 1, 6).at(-1)).toBe("Player 1 wins!");
  });

  test("again grants another roll for the maximum value", () => {
    expect(rollAll(createGame({ again: true, sides: 4 }), 4, 2, 3)).toEqual([
      "Player 1 -> 4",
      "Player 1 -> 6",
      "Player 2 -> 3",
    ]);
  });

  test("enter requires the maximum value, and moves by it", () => {
    expect(rollAll(createGame({ enter: true }), 1, 6, 5, 1)).toEqual([
      "Player 1 -> 0",
      "Player 2 -> 6",
      "Player 1 -> 0",
      "Player 2 -> 7",
    ]);
  });

  test("bump returns a token on the destination square to 0", () => {
    const bumpGame = createGame({ bump: true });
    bumpGame.roll(1);
    expect(bumpGame.roll(1).bumped).toEqual([1]);
    expect(bumpGame.players.map(({ position }) => position)).toEqual([0, 97]);
  });
});

describe("runGame", () => {
  test("accepts tokenized lines, any case and blank lines; a later jump replaces an earlier one, and new resets the game", () => {
    const lines = [
      ["NEW", "1"],
      "",
      "  Ladder 3  9 ",
      ["ladder", 3, 20],
      [],
      "ROLL 3",
      "new 1",
      "roll 3",
      `roll ${"9".repeat(400)}`,
    ];
    expect(runGame(lines)).toEqual(["Player 1 -> 20 (ladder)", "Player 1 -> 3", "Player 1 -> 3"]);
  });

  test.each([
    [["roll 1"], /Line 1 .*no game yet/],
    [["new 0"], /Line 1 .*1 to 1000000 players/],
    [["new 2000000"], /Line 1 .*1 to 1000000 players/],
    [["new 1", "", "jump 1 2"], /Line 3 .*Use new, snake/],
    [["new 1", "constructor"], /Line 2 .*Use new, snake/],
    [["new 1", "roll 0"], /Line 2 .*from 1 up/],
    [["new 1", "roll 1.5"], /Line 2 .*whole numbers/],
    [["new 1", "roll 1 2"], /Line 2 .*roll VALUE/],
    [["new 1", "snake 5 50"], /Line 2 .*goes down/],
    [["new 1", "ladder 50 5"], /Line 2 .*goes up/],
    [["new 1", "snake 100 5"], /Line 2 .*start on 100/],
    [["new 1", "ladder 5 101"], /Line 2 .*101 is off the board/],
    [["new 1", "roll 1", "snake 9 2"], /Line 3 .*froze/],
    [["new 1", "roll 100", "roll 1"], /Line 3 .*already won/],
    ["new 1", /list of lines/],
  ])("rejects %j", (lines, message) => {
    expect(() => runGame(lines)).toThrow(message);
  });

  test("creates players lazily", () => {
    const results = runGame(Array(20_000).fill(["new 1000000", "roll 2", "roll 3"]).flat());
    expect(results.slice(-2)).toEqual(["Player 1 -> 2", "Player 2 -> 3"]);
    expect(new Game(new Board(), 5).players.map(({ id }) => id)).toEqual([1, 2, 3, 4, 5]);
  });

  test("handles 10,000 players and a million rolls", () => {
    const results = runGame(["new 10000", "snake 98 1", ...Array(1_000_000).fill("roll 7")]);
    expect(results).toHaveLength(1_000_000);
    expect(results.at(-1)).toBe("Player 10000 -> 99");
  });
});
