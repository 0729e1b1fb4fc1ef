import { expect, test } from "vitest";
import { CLASSIC } from "../../src/boards/built-in.js";
import { getTileNames } from "../../src/images/tile-names.js";
import { TRANSLATED_LOCALES } from "../../src/text/locales.js";
import { startRace } from "../support/races.js";
import { ASHA, BEN, CLEO, createMember, MOD, openMatch, TestChannel } from "../support/test-channel.js";
import { createTileSet } from "../support/tiles.js";

const createChannel = (names) => Object.assign(new TestChannel(), { tileSet: createTileSet(names) });
const readRows = ({ tiled }) =>
  tiled.blocks[1]
    .replace(/<:snl1(\w+):\d+>/g, " $1 ")
    .split("\n")
    .map((row) => row.trim().split(/ +/));

test("a square shows its number, a jump its destination, and a task its mark", async () => {
  const channel = await openMatch([ASHA], {}, createChannel());
  await channel.runCommand(ASHA, "import", { text: "size,22\nfrom,to,note\n4,14,\n9,2,\n7,,Sing" });
  const rows = readRows(await channel.rollDice(ASHA, 2));
  expect([rows[0], ...rows.slice(-2)]).toEqual([
    ["g0", "g0", "🏁", "n21", "n20", "n19"],
    ["n12", "n11", "n10", "s2", "n8", "t7"],
    ["n1", "🔴", "n3", "l14", "n5", "n6"],
  ]);
});

test("a board that lacks a tile is drawn in Unicode with its jumps listed, and requests that tile", async () => {
  const channel = createChannel(getTileNames(CLASSIC));
  expect((await channel.runCommand(ASHA, "new")).text).not.toContain("🐍 16→6");
  await channel.runCommand(ASHA, "remove", { square: 16 });
  const reply = await channel.runCommand(ASHA, "board");
  expect(reply).toMatchObject({ tiled: undefined, text: expect.stringContaining("🐍 47→26") });
  expect(new Set(channel.tileSet.requestedNames)).toEqual(new Set(["snl1n16"]));
});

test("an update that would change a message's kind posts a new message, with its ping", async () => {
  const channel = await openMatch([ASHA, BEN], { style: "ascii" }, createChannel());
  const classic = await channel.rollDice(ASHA, 1);
  await channel.runCommand(ASHA, "rules", { style: "emoji" });
  const tiled = await channel.pressButton(BEN, classic, "Roll");
  expect(tiled).toMatchObject({ mode: "public", tiled: {}, ping: ASHA.id });
  const updated = await channel.pressButton(ASHA, tiled, "Roll");
  expect(updated).toMatchObject({ mode: "update", tiled: {}, ping: undefined });
  await channel.runCommand(ASHA, "rules", { style: "picture" });
  expect(await channel.pressButton(BEN, updated, "Roll")).toMatchObject({ mode: "public", tiled: undefined });
});

test("a lobby that was posted without tiles stays one message", async () => {
  const channel = new TestChannel();
  const lobby = await channel.runCommand(MOD, "race open");
  channel.tileSet = createTileSet();
  expect(await channel.pressButton(CLEO, lobby, "Join")).toMatchObject({ mode: "update", tiled: undefined });
});

// `TestChannel.sendRequest` checks every reply against Discord's limits.
test.each(["en-US", ...TRANSLATED_LOCALES])(
  "in %s, the longest names and notes fit beside the tiles",
  async (guildLocale) => {
    const users = Array.from({ length: 43 }, (_, index) =>
      createMember(index + 1, index % 2 ? "*_".repeat(16) : "🐍".repeat(32)),
    );
    const notes = Array.from(
      { length: 60 },
      (_, index) => `${index + 1},,${index % 2 ? "*`".repeat(150) : "🐍".repeat(300)}`,
    );
    const board = `size,200\nfrom,to,note\n${notes.join("\n")}`;
    const channel = Object.assign(await openMatch(users, { computers: 7 }, createChannel()), { guildLocale });
    await channel.runCommand(users[0], "import", { text: board });
    const race = Object.assign(await startRace(users, {}, board, createChannel()), { guildLocale });
    for (const user of users.slice(0, 4)) {
      for (const each of [channel, race]) {
        const reply = await each.runCommand(user, "roll");
        expect([reply.results.length > 0, reply.tiled.blocks[1]]).toEqual([true, expect.stringContaining("<:snl")]);
      }
    }
    expect(await channel.runCommand(ASHA, "board")).toMatchObject({
      tiled: undefined,
      files: [{ name: "standings.txt" }],
    });
  },
);
