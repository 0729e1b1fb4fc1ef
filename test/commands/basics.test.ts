import { describe, expect, test } from "vitest";
import { serializeLayoutForHash } from "../../src/boards/board-config.js";
import { stripMarkdown } from "../../src/text/user-text.js";
import { createFullLayout, createSeededRandom } from "../support/boards.js";
import { ASHA, BEN, CLEO, createMember, MINUTE_MS, MOD, openMatch, TestChannel } from "../support/test-channel.js";

describe("board selection", () => {
  test("the classic board is the implicit default", async () => {
    const channel = new TestChannel();
    await channel.runCommand(ASHA, "new");
    expect((await channel.rollDice(ASHA, 1)).results).toEqual(["Player 1 -> 38 (ladder)"]);
  });

  test("the first edit starts a blank board, and the reply explains how to edit the classic board", async () => {
    const channel = new TestChannel();
    await channel.runCommand(ASHA, "new");
    expect((await channel.runCommand(ASHA, "snake", { head: 16, tail: 7 })).text).toMatch(/blank board.*Keep classic/);
    expect(await channel.readLayout()).toEqual([[16, 7]]);
  });

  test("an explicitly selected classic board is edited, not cleared", async () => {
    const channel = await openMatch([ASHA], { board: "Classic" });
    await channel.runCommand(ASHA, "snake", { head: 14, tail: 7 });
    expect(await channel.readLayout()).toHaveLength(20);
  });
});

describe("seats", () => {
  test("rolling seats a new user without a join", async () => {
    const channel = await openMatch([ASHA]);
    const results = [];
    for (const user of [ASHA, BEN, CLEO, ASHA]) results.push(...(await channel.rollDice(user, 2)).results);
    expect(results).toEqual(["Player 1 -> 2", "Player 2 -> 2", "Player 3 -> 2", "Player 1 -> 4"]);
  });

  test("a user who joins in mid-round is seated last, and waits for their turn", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.rollDice(ASHA, 1);
    expect(await channel.sendCommand(CLEO, "roll")).toMatchObject({
      results: [],
      isEphemeral: false,
      text: expect.stringContaining("Player 3"),
    });
    expect((await channel.rollDice(BEN, 1)).ping).toBe(CLEO.id);
  });

  test("the host rolls for open seats, which stay open until a user takes one", async () => {
    const channel = await openMatch([ASHA], { players: 3 });
    for (const value of [1, 2, 3]) await channel.rollDice(ASHA, value);
    await channel.sendCommand(BEN, "roll");
    await channel.rollDice(ASHA, 1);
    expect((await channel.readMatch()).seats.map(({ holder }) => holder.name)).toEqual(["Asha", "Ben", undefined]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /turn/);
    await channel.rollDice(BEN, 1);
    await channel.expectUserError(() => channel.sendCommand(BEN, "roll"), /open seat/);
    expect((await channel.rollDice(CLEO, 1)).results).toEqual(["Player 3 -> 4"]);
  });

  test("the 51st user is rejected", async () => {
    const channel = await openMatch(Array.from({ length: 50 }, (_, index) => createMember(index + 1)));
    await channel.expectUserError(() => channel.sendCommand(createMember(51), "roll"), /All 50 seats/);
  });
});

describe("roll source", () => {
  test("a second player cannot type a value once the bot has made the first roll", async () => {
    const channel = await openMatch([ASHA]);
    await channel.rollDice(ASHA, 1);
    expect((await channel.sendCommand(ASHA, "roll", { n: 6 })).text).toContain("rolled 6 (typed)");
    await channel.expectUserError(() => channel.sendCommand(BEN, "roll", { n: 6 }), /I throw the dice/);
  });

  test("dice:bot rejects typed values, and dice:typed accepts them after a bot roll", async () => {
    const botDiceChannel = await openMatch([ASHA], { dice: "bot" });
    await botDiceChannel.expectUserError(() => botDiceChannel.sendCommand(ASHA, "roll", { n: 1 }), /without `n`/);
    const typedDiceChannel = await openMatch([ASHA, BEN], { dice: "typed" });
    await typedDiceChannel.rollDice(ASHA, 1);
    expect((await typedDiceChannel.sendCommand(BEN, "roll", { n: 6 })).results).toEqual(["Player 2 -> 6"]);
  });
});

describe("a user error gets an ephemeral reply and changes no stored data", () => {
  test.each(["roll", "board", "end", "join", "leave", "odds", "export", "generate", "import"])(
    "%s with no match",
    async (name) => {
      const channel = new TestChannel();
      await channel.expectUserError(() => channel.sendCommand(ASHA, name), /no game here.*\/snl new/);
    },
  );

  test.each([
    [BEN, "roll", {}, /<@\d+>'s turn/],
    [ASHA, "roll", { n: 7 }, /1 to 6/],
    [ASHA, "roll", { n: 0 }, /1 to 6/],
    [ASHA, "snake", { head: 7, tail: 20 }, /snl snake head:20 tail:7.*snl ladder bottom:7 top:20/],
    [ASHA, "ladder", { bottom: 20, top: 7 }, /snl ladder bottom:7 top:20.*snl snake head:20 tail:7/],
    [ASHA, "snake", { head: 100, tail: 7 }, /start on 100/],
    [ASHA, "ladder", { bottom: 0, top: 7 }, /0 is off the board/],
    [ASHA, "ladder", { bottom: 5, top: 101 }, /101 is off the board/],
    [ASHA, "snake", { head: 9, tail: 9 }, /goes nowhere/],
    [ASHA, "ladder", { bottom: 51, top: 70 }, /already has a snake to 2/],
    [ASHA, "snake", { head: 56, tail: 2 }, /no way from square 50/],
    [ASHA, "rules", { sides: 5 }, /no way from square 50/],
    [ASHA, "remove", { square: 2 }, /square:51/],
    [ASHA, "new", { board: "nowhere" }, /no saved board called/],
    [ASHA, "new", { players: 50, computers: 1 }, /at most 50 seats/],
    [ASHA, "join", {}, /already in/],
    [ASHA, "dance", {}, /snl help/],
    [BEN, "snake", { head: 9, tail: 2 }, /Only the host/],
    [BEN, "rules", { again: true }, /Only the host/],
    [BEN, "end", {}, /Only the host/],
    [BEN, "kick", { player: ASHA.id }, /Only the host/],
    [CLEO, "new", {}, /snl join.*thread/],
    [CLEO, "leave", {}, /not in this game/],
  ])("invalid request %#", async (user, name, options, expectedMessage) => {
    const channel = await openMatch([ASHA, BEN]);
    for (const head of [51, 52, 53, 54, 55]) await channel.runCommand(ASHA, "snake", { head, tail: 2 });
    await channel.expectUserError(() => channel.sendCommand(user, name, options), expectedMessage);
  });

  test("an edit after the first roll, and a roll after the win", async () => {
    const channel = await openMatch([ASHA]);
    await channel.runCommand(MOD, "ladder", { bottom: 2, top: 100 });
    await channel.rollDice(ASHA, 1);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "snake", { head: 9, tail: 2 }), /froze/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "rules", { again: true }), /froze/);
    await channel.rollDice(ASHA, 1);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /over.*Rematch/);
  });
});

describe("replacing and ending a match", () => {
  test("a match with no progress is replaced without confirmation", async () => {
    const channel = await openMatch([ASHA]);
    expect((await channel.sendCommand(BEN, "new")).isEphemeral).toBe(false);
    expect((await channel.readMatch()).host.name).toBe("Ben");
  });

  test.each([
    ["a move", (channel) => channel.sendCommand(ASHA, "roll")],
    ["another user's join", (channel) => channel.sendCommand(BEN, "join")],
    ["an edit", (channel) => channel.sendCommand(ASHA, "snake", { head: 9, tail: 2 })],
  ])("after %s, new and end require confirmation", async (_, makeProgress) => {
    const channel = await openMatch([ASHA]);
    await makeProgress(channel);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "end"), /End this game/);
    const confirmation = await channel.expectUserError(
      () => channel.sendCommand(MOD, "new", { players: 3, style: "ascii", pace: "slow", isHosted: false }),
      /Replace/,
    );
    await channel.expectUserError(() => channel.pressButton(CLEO, confirmation, "Confirm"), /already going/);
    expect((await channel.pressButton(MOD, confirmation, "Confirm")).mode).toBe("public");
    expect(await channel.readMatch()).toMatchObject({
      options: { style: "ascii", pace: "slow", isHosted: false },
      seats: { length: 3 },
      statistics: { rollCount: 0 },
    });
  });

  test("a confirmation is valid only for the revision and the match that it was issued for", async () => {
    const channel = await openMatch([ASHA, BEN]);
    const first = await channel.sendCommand(ASHA, "end");
    await channel.rollDice(ASHA, 1);
    const second = await channel.expectUserError(() => channel.pressButton(ASHA, first, "Confirm"), /changed since/);
    expect((await channel.pressButton(ASHA, second, "Confirm")).text).toContain("no winner");
    await channel.runCommand(ASHA, "new");
    await channel.expectUserError(() => channel.pressButton(ASHA, second, "Confirm"), /earlier game/);
  });

  test("a confirmation's custom id fits the longest board name with every option", async () => {
    const name = "🐍".repeat(31).concat("|");
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(MOD, "boards save", { name });
    await channel.runCommand(ASHA, "new", {
      board: name,
      players: 43,
      computers: 7,
      style: "ascii",
      dice: "typed",
      pace: "slow",
      hosted: true,
    });
    expect(await channel.readMatch()).toMatchObject({
      board: { name },
      options: { dice: "typed", isHosted: true },
      seats: { length: 50 },
    });
  });
});

describe("text boards", () => {
  async function createMatchInProgress(style) {
    const channel = await openMatch([ASHA, BEN, CLEO], { board: "classic", style });
    await channel.rollDice(ASHA, 4);
    await channel.rollDice(BEN, 4);
    return channel;
  }

  test("the emoji style shows the grid, the standings and the upcoming jumps", async () => {
    const { text } = await (await createMatchInProgress("emoji")).sendCommand(ASHA, "board");
    expect(text).toContain(["▫️▫️▫️▫️🐍▫️👥▫️▫️▫️ `←11`", "🪜▫️▫️🪜▫️▫️▫️▫️🪜▫️ `10→`"].join("\n"));
    expect(text).toContain("🏁▫️🐍▫️▫️🐍▫️🐍▫️▫️ `←91`");
    expect(text).toMatch(/⭐ Cleo · \*\*0\*\* · \d+%/);
    expect(text).toContain("-# Roll 1 to climb the ladder 1→38");
    expect(text).toContain("🐍 16→6, 47→26");
  });

  test("the ascii style contains only ASCII characters", async () => {
    const { text } = await (await createMatchInProgress("ascii")).rollDice(CLEO, 2);
    expect(text).toContain([" v6  15 [1]  13  12  11  10 ^31", "^38 [3]   3 ^14   5   6   7   8"].join("\n"));
    expect(text).toContain("\n 97 v78  99 END\n");
    expect(text).toMatch(/^[ -~\n]+$/);
  });

  test("the ascii legend appears only until the first round ends", async () => {
    const channel = await openMatch([ASHA, BEN], { board: "classic", style: "ascii" });
    expect((await channel.rollDice(ASHA, 2)).text).toMatch(/v6 is a snake down to 6[^]*% is the chance of winning/);
    expect((await channel.rollDice(BEN, 2)).text).not.toContain("is a snake");
  });

  // `TestChannel.sendRequest` checks every reply against the message limits.
  test.each(["emoji", "ascii"].flatMap((style) => ["*_`~|", "🐍", "`"].map((unit) => [style, unit])))(
    "50 seats and 99 jumps fit in %s, with names and notes made of %s",
    async (style, unit) => {
      const repeatToLength = (length) => [...unit.repeat(length)].slice(0, length).join("");
      const users = Array.from({ length: 43 }, (_, index) => createMember(index + 1, repeatToLength(32)));
      const channel = await openMatch(users, { style, computers: 7 });
      await channel.runCommand(users[0], "rules", { sides: 20, again: true });
      await channel.runCommand(users[0], "import", {
        text: JSON.stringify(
          serializeLayoutForHash(createFullLayout(createSeededRandom(4), repeatToLength(100)))
            .map(([from, to, note]) => [from, Math.min(to, 99), note])
            .filter(([from, to]) => from !== to),
        ),
      });
      expect((await channel.runCommand(users[0], "board")).files[0].data.toString().trim().split("\n")).toHaveLength(
        50,
      );
      for (let roll = 0; roll < 100 && (await channel.readMatch()).stage !== "won"; roll++) {
        channel.advanceClock(2 * MINUTE_MS);
        let reply = await channel.runCommand(users[roll % 3], "roll");
        // A roll command may only reclaim an automatic seat, or send a reminder.
        for (let attempt = 0; attempt < 2 && reply.results.length === 0; attempt++) {
          channel.advanceClock(2 * MINUTE_MS);
          reply = await channel.runCommand(users[roll % 3], "roll");
        }
        expect(reply.results.length).toBeGreaterThan(0);
        expect(reply.text).not.toContain("rest is in the file");
      }
    },
  );

  test.each([
    "@everyone",
    "<@400000000000000002>",
    "**b** __u__ ||s||",
    "```js",
    "[x](https://a.example)",
    "discord.gg/abc",
    ":smile:",
    "back\\",
  ])("%s is escaped in a name and in a note", async (userText) => {
    const user = createMember(7, userText);
    const channel = await openMatch([user]);
    await channel.runCommand(user, "ladder", { bottom: 1, top: 9, note: userText });
    const { text } = await channel.rollDice(user, 1);
    // A link in a note is wrapped in a code span.
    expect(text.replace(/(?<=> .*)`[^`]*\/[^`]+`/, "")).not.toMatch(
      /@everyone|<@400000000000000002>|\*\*b\*|__u|\|\||``|(?<!\\)\]\(|:\/\/|\.gg\/|:smile:|[^\\]\\\*\* /,
    );
    expect(stripMarkdown(text)).toContain(`${userText} rolled 1`);
    expect(stripMarkdown(text)).toContain(`“${userText}”`);
  });
});

test("help is one ephemeral message that lists the four basic commands first", async () => {
  const { text, isEphemeral } = await new TestChannel().sendCommand(ASHA, "help");
  expect(isEphemeral).toBe(true);
  expect(text.match(/\/snl \w+/g).slice(0, 4)).toEqual(["/snl new", "/snl roll", "/snl snake", "/snl ladder"]);
});

test("a display options update announces only the changed options", async () => {
  const channel = await openMatch([ASHA]);
  const getAnnouncedChanges = async (displayOptions) =>
    (await channel.runCommand(ASHA, "rules", displayOptions)).text.match(/set `.*/g);
  expect(await getAnnouncedChanges({ style: "ascii" })).toEqual(["set `style` to ascii."]);
  expect(await getAnnouncedChanges({ style: "ascii", pace: "slow" })).toEqual(["set `pace` to slow."]);
});
