import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { Store } from "../src/storage/database/store.js";
import * as recordTypes from "../src/storage/record-types.js";
import { openTestDatabase, STORES } from "./support/stores.js";
import { ASHA, BEN, CLEO, DEV, MOD, OWNER, TestChannel, TestEnvironment } from "./support/test-channel.js";

const readFixture = (name) => JSON.parse(readFileSync(`test/fixtures/${name}.json`, "utf8"));
/** What each release posted about its `every-stage` fixture. */
const POSTED = readPostedMessages("version-1-messages");
const POSTED_V2 = readPostedMessages("version-2-messages");

/** The fixtures hold replies as the released code named their fields. */
function readPostedMessages(name) {
  return JSON.parse(
    JSON.stringify(readFixture(name)).replaceAll('"action":', '"customId":').replaceAll('"tone":', '"buttonStyle":'),
  );
}

async function loadFixture(name, database) {
  const environment = new TestEnvironment(database);
  await environment.keyv.setMany(Object.entries(readFixture(name)).map(([key, value]) => ({ key, value })));
  return environment;
}

/** Returns every leaf value of a record, except `false` and `undefined`. */
function collectValues(value) {
  if (typeof value === "object") return Object.values(value).flatMap(collectValues);
  return value === undefined || value === false ? [] : [value];
}

const getPostedMessage = (name, messages = POSTED) => ({
  ...messages[name],
  postedAt: 0,
  isEphemeral: name.startsWith("confirm"),
});

const extractFacts = (text) => text.match(/(?<=\*\*)\d+(?=\*\*)|\d+%|<@\d+>(?! is away)|House rules.*/g);

for (const store of STORES) {
  describe.skipIf(!store.isAvailable)(`version 1 on ${store.name}`, () => {
    const openStore = async () => loadFixture("version-1-every-stage", await openTestDatabase(await store.createUrl()));

    test("a match in any stage keeps its squares, probabilities, turn and buttons", async () => {
      const environment = await openStore();
      for (const channel of readFixture("version-1-every-stage")["channels:server"].channels) {
        const { text, buttons } = await new TestChannel(environment, channel).sendCommand(ASHA, "board");
        expect(extractFacts(text)).toEqual(extractFacts(POSTED[channel].text));
        expect(buttons).toEqual(expect.arrayContaining(POSTED[channel].buttons));
      }
    });

    test("kicks, notes, the last board, saved boards, their default and scores are kept", async () => {
      const testChannel = new TestChannel(await openStore(), "playing");
      await testChannel.expectUserError(() => testChannel.sendCommand(CLEO, "join"), /removed/);
      expect((await testChannel.sendCommand(BEN, "roll", { n: 4 })).text).toContain("Player 3 -> 14 (ladder)\n> “Up”");
      await testChannel.runCommand(MOD, "new");
      for (const _ of [1, 2]) await testChannel.runCommand(MOD, "new", { board: "last" });
      expect(await testChannel.readLayout()).toEqual(
        readFixture("version-1-every-stage")["channel:playing"].previous.layout,
      );

      const { boards, defaultName } = readFixture("version-1-every-stage")["boards:server"];
      for (const board of [undefined, ...boards.map(({ name }) => name)]) {
        const saved = boards.find(({ name }) => name === (board ?? defaultName));
        await testChannel.runCommand(MOD, "new", { board });
        expect([await testChannel.readLayout(), (await testChannel.readMatch()).board.rules]).toEqual([
          saved.layout,
          { ...saved.rules, pick: false },
        ]);
      }
      expect((await testChannel.sendCommand(BEN, "boards list")).text).toMatch(
        /2 boards:\n.*Second.*\n.*Straße.*default/,
      );
      expect((await testChannel.sendCommand(BEN, "leaderboard")).text).toContain("**Ben** · 1 win in 1 game");
    });

    test.each([
      ["won", "won", BEN, "Rematch", /Rematch on/],
      ["playing", "playing", BEN, "Roll", /Player 3 -> /],
      ["lobby", "lobby", DEV, "Join", /Dev\*\* is in/],
      ["lobby", "lobby", MOD, "Start", /game is on/],
      ["playing", "confirm end", MOD, "Confirm", /ended the game/],
      ["playing", "confirm delete", MOD, "Confirm", /Deleted \*\*Second/],
      ["away", "confirm new", MOD, "Confirm", /New game on the \*\*Second/],
      ["away", "confirm save", MOD, "Confirm", /Saved \*\*Second/],
    ])("in %s, a button of its %s message still works", async (channel, message, user, label, expected) => {
      const testChannel = new TestChannel(await openStore(), channel);
      expect((await testChannel.pressButton(user, getPostedMessage(message), label)).text).toMatch(expected);
    });

    test("a modal that it opened is still accepted", async () => {
      const testChannel = new TestChannel(await openStore(), "setup");
      await testChannel.submitModal(MOD, POSTED.form, "4 14");
      expect(await testChannel.readLayout()).toEqual([[4, 14]]);
    });

    test.each([0, 1])("a migration that fails at write %i loses nothing", async (failingWriteIndex) => {
      const testChannel = new TestChannel(await openStore(), "playing");
      const { store: adapter } = testChannel.environment.keyv;
      const setMany = adapter.setMany.bind(adapter);
      let writeCount = 0;
      adapter.setMany = (entries) =>
        writeCount++ >= failingWriteIndex ? Promise.reject(new Error("killed")) : setMany(entries);
      await testChannel.sendCommand(MOD, "boards default", { name: "Second" });
      adapter.setMany = setMany;
      testChannel.environment.restart();
      expect((await testChannel.sendCommand(BEN, "boards list")).text).toMatch(
        /2 boards:\n.*Second.*\n.*Straße.*default/,
      );
      expect((await testChannel.sendCommand(BEN, "boards show", { name: "Straße" })).text).toContain("4→14");
    });
  });
}

for (const store of STORES) {
  describe.skipIf(!store.isAvailable)(`version 2 on ${store.name}`, () => {
    async function openChannel(channelId, guildId) {
      const environment = await loadFixture("version-2-every-stage", await openTestDatabase(await store.createUrl()));
      environment.now = POSTED_V2.now;
      return new TestChannel(environment, channelId, guildId);
    }

    test("a match in any stage keeps its squares, probabilities, turn and buttons", async () => {
      const channel = await openChannel();
      for (const guildId of ["server", "small", "friends"]) {
        for (const id of readFixture("version-2-every-stage")[`channels:${guildId}`].channels) {
          const { text, buttons } = await channel.createSibling(id, guildId).sendCommand(ASHA, "board");
          expect(extractFacts(text), id).toEqual(extractFacts(POSTED_V2[id].text));
          expect(buttons, id).toEqual(expect.arrayContaining(POSTED_V2[id].buttons));
        }
      }
    });

    test.each(Object.keys(POSTED_V2.logs))("the race log of %s keeps every row", async (channelId) => {
      const { files } = await (await openChannel(channelId)).sendCommand(MOD, "race log");
      const readRows = (csv) => parse(csv, { bom: true, columns: true });
      expect(readRows(Buffer.from(files[0].data))).toMatchObject(readRows(POSTED_V2.logs[channelId]));
    });

    test("the leaderboards, settings, saved boards and kicks are kept", async () => {
      const channel = await openChannel("playing");
      expect((await channel.sendCommand(BEN, "leaderboard")).text).toBe(POSTED_V2.leaderboard.text);
      expect((await channel.createSibling("small", "small").sendCommand(BEN, "leaderboard")).text).toContain(
        "You: 1st **Ben** · 1 win in 1 game",
      );
      const { staff, style } = readFixture("version-2-every-stage")["settings:server"];
      expect((await channel.sendCommand(BEN, "settings")).text).toMatch(new RegExp(`: ${style}\n[^]*<@&${staff}>`));
      for (const { name, jumps } of readFixture("version-2-every-stage")["shelf:server"].boards) {
        expect((await channel.sendCommand(BEN, "boards list")).text).toMatch(new RegExp(`${name}.* ${jumps} jump`));
      }
      await channel.expectUserError(() => channel.sendCommand(CLEO, "join"), /removed/);
    });

    test("undo walks back through the old log pages to the start", async () => {
      const channel = await openChannel("teams");
      const replies = [];
      while (!replies.at(-1)?.isEphemeral) replies.push(await channel.sendCommand(MOD, "race undo", { seat: 1 }));
      expect(replies.length).toBeGreaterThan(3);
      expect(replies.at(-1).text).toContain("no roll, move or verdict");
      expect((await channel.readPositions())[0]).toBe(0);
    });

    test("waiting claims keep their order, and their buttons decide them", async () => {
      const channel = await openChannel("teams");
      const approve = (name) => channel.pressButton(MOD, getPostedMessage(name, POSTED_V2), "Approve");
      await channel.expectUserError(() => approve("second claim"), /claimed the last square earlier/);
      expect((await approve("first claim")).results).toEqual(["Player 2 wins!"]);
      expect((await approve("second claim")).text).toMatch(/2nd.*Red/);
    });

    test.each([
      ["won", "won", ASHA, "Rematch", /Rematch on/],
      ["won", "won", ASHA, "Recap", /turning point/],
      ["lobby", "lobby", DEV, "Join", /Dev\*\* is in/],
      ["race lobby", "race lobby", MOD, "Start", /started the race/],
      ["setup", "keep classic", MOD, "Keep classic", /classic board now/],
      ["playing", "confirm end", MOD, "Confirm", /ended the game/],
      ["playing", "confirm new", MOD, "Confirm", /New game on the \*\*Ours/],
      ["playing", "confirm delete", MOD, "Confirm", /Deleted \*\*Ours/],
      ["playing", "confirm save", MOD, "Confirm", /Saved \*\*Ours/],
      ["playing", "confirm forget", BEN, "Confirm", /Your id and name are gone/],
      ["playing", "confirm forget everything", OWNER, "Confirm", /data is gone/],
      ["playing", "confirm reset", MOD, "Confirm", /new season\. This/],
      ["teams", "confirm race end", MOD, "Confirm", /ended the race/],
      ["teams", "confirm race open", MOD, "Confirm", /opened a race/],
      ["lobby", "confirm leave", MOD, "Confirm", /Ben\*\* is the host/],
      ["empty", "no game", ASHA, "New game", /New game on/],
    ])("in %s, a button of its %s message still works", async (channelId, name, user, label, expected) => {
      const channel = await openChannel(channelId);
      expect((await channel.pressButton(user, getPostedMessage(name, POSTED_V2), label)).text).toMatch(expected);
    });

    test.each([
      ["setup", "import form", "4 14", /Imported/],
      ["setup", "setup form", { computers: "1" }, /set the game up/],
      ["teams", "reject form", "Blurry", /rejected the claim on 20/],
    ])("in %s, its %s is still accepted", async (channelId, name, values, expected) => {
      expect((await (await openChannel(channelId)).submitModal(MOD, POSTED_V2[name], values)).text).toMatch(expected);
    });
  });
}

/** Enum values that a later format renames. */
const OBSOLETE_VALUES =
  "open person nobody standby opened rolled edited hosted nudged takenBack restyled forgotten configured cleared reassigned judged".split(
    " ",
  );

/** Removes the fields that a later format has no use for. */
function omitObsoleteFields(key, value) {
  if (key === "version" || key === "inParts" || key === "computer") return undefined;
  const omitKeys = (object, ...keys) =>
    Object.fromEntries(Object.entries(object).filter(([name]) => !keys.includes(name)));
  if (value?.order?.kind === "race" || (value?.kind === "opened" && value.terms)) {
    return { ...value, options: omitKeys(value.options, "pace", "dice", "hosted") };
  }
  // An options update now stores only the two options that it can change.
  return value?.kind === "restyled" ? { ...value, options: [value.options.style, value.options.pace] } : value;
}

test.each(["version-1", "version-1-every-stage", "version-2", "version-2-every-stage"])(
  "migrating %s drops no value",
  async (name) => {
    const store = new Store(await loadFixture(name));
    for (const [key, stored] of Object.entries(readFixture(name))) {
      const recordType = Object.values(recordTypes).find(({ prefix }) => key.startsWith(`${prefix}:`));
      const remaining = collectValues(await store.read(recordType, key.slice(recordType.prefix.length + 1)));
      const expected = collectValues(JSON.parse(JSON.stringify(stored, omitObsoleteFields)));
      const dropped = expected.filter(
        (value) => !remaining.includes(value) || !remaining.splice(remaining.indexOf(value), 1),
      );
      expect(
        dropped.filter((value) => !OBSOLETE_VALUES.includes(value)),
        key,
      ).toEqual([]);
    }
  },
);
