import { expect, test } from "vitest";
import { getResultLines } from "../fake-discord/bot.js";
import { createTextChannel, createUser, MANAGER, MODERATOR } from "../fake-discord/interactions.js";
import { createSharedBotGetter } from "../support/processes.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../support/test-channel.js";

const getBot = createSharedBotGetter();
const USERS = [1, 2, 3, 4].map((number) => createUser(number));
const [ASHA, BEN, CLEO] = USERS;
const findNextUser = ({ text }) => USERS.find(({ id }) => text.includes(`<@${id}>`));

test.each([
  ["one user", ASHA],
  ["two users", BEN],
])("the introductory example gives its result lines when typed by %s", async (_, secondUser) => {
  const bot = await getBot();
  await bot.sendCommand("new", { players: 2 });
  await bot.sendCommand("snake", { head: 14, tail: 7 });
  await bot.sendCommand("ladder", { bottom: 3, top: 22 });
  expect(getResultLines(await bot.sendCommand("roll", { n: 3 }))).toEqual(["Player 1 -> 22 (ladder)"]);
  expect(getResultLines(await bot.sendCommand("roll", { n: 4 }, { user: secondUser }))).toEqual(["Player 2 -> 4"]);
});

test("Setup's checkboxes turn pick on and off, and a die's button moves", async () => {
  const bot = await getBot();
  const submitRules = async (rules) =>
    bot.pressAndSubmitModal(await bot.sendCommand("board"), "Setup", createUser(1), { rules });
  await bot.sendCommand("new");
  expect((await submitRules("again,pick")).text).toContain("6 rolls again; throw two dice");
  expect((await submitRules("")).text).not.toContain("House rules");
  const thrown = await bot.pressButton(await submitRules("pick"), "Roll");
  expect(getResultLines(await bot.pressButton(thrown, Object.keys(thrown.buttons)[0]))).toHaveLength(1);
});

test("forty concurrent rolls make forty moves, are isolated per channel, and persist after SIGKILL", async () => {
  const bot = await getBot();
  const contexts = [{ channel: createTextChannel(1) }, { channel: createTextChannel(2) }];
  for (const context of contexts) await bot.sendCommand("new", { board: "empty" }, context);
  const bursts = await Promise.all(
    contexts.map((context, index) =>
      Promise.all(Array.from({ length: 40 }, () => bot.sendCommand("roll", { n: index + 1 }, context))),
    ),
  );
  for (const [index, burst] of bursts.entries()) {
    const expected = Array.from({ length: 40 }, (_, move) => `Player 1 -> ${(move + 1) * (index + 1)}`);
    expect(new Set(burst.flatMap(getResultLines))).toEqual(new Set(expected));
  }
  await bot.restart();
  expect(getResultLines(await bot.sendCommand("roll", { n: 1 }, contexts[0]))).toEqual(["Player 1 -> 41"]);
  expect(getResultLines(await bot.sendCommand("roll", { n: 1 }, contexts[1]))).toEqual(["Player 1 -> 81"]);
});

// FakeDiscord grants the bot no permissions, and sends no channel data before an interaction.
test.each([
  ["a channel", createTextChannel(1)],
  ["a thread", { ...createTextChannel(2), type: 11, parent_id: createTextChannel(1).id }],
])(
  "four users play from new to Rematch with buttons only in %s, posting at most one message a minute",
  async (_, channel) => {
    const bot = await getBot();
    const start = bot.discord.now;
    let message = await bot.sendCommand("new", { board: "quick" }, { channel });
    for (const guest of USERS.slice(1)) message = await bot.pressButton(message, "Join", guest);
    while (!message.buttons.Rematch) {
      bot.discord.advance(7 * SECOND_MS);
      message = await bot.pressButton(message, "Roll", findNextUser(message));
      expect(getResultLines(message)).toHaveLength(1);
    }
    expect(bot.discord.messages.size).toBeLessThanOrEqual(1 + (bot.discord.now - start) / MINUTE_MS);
    expect(bot.discord.messages.size).toBeGreaterThan(1);

    const rematch = await bot.pressButton(message, "Rematch", CLEO);
    expect(rematch.pinged).toEqual([ASHA.id, BEN.id, USERS[3].id]);
    expect((await bot.pressButton(message, "Rematch", ASHA)).isEphemeral).toBe(true);
    expect(getResultLines(await bot.pressButton(rematch, "Roll", BEN))[0]).toMatch(/^Player 2 /);
    expect(bot.discord.requests).toEqual([]);
  },
);

test("a user plays a computer in a DM, and is the moderator there", async () => {
  const bot = await getBot();
  const context = { channel: { id: createTextChannel(3).id, type: 1 } };
  let message = await bot.sendCommand("new", { board: "quick", computers: 1 }, context);
  while (!message.buttons.Rematch) message = await bot.pressButton(message, "Roll");
  expect(getResultLines(message).at(-1)).toMatch(/wins!$/);
  expect((await bot.sendCommand("boards save", { name: "mine" }, context)).text).toContain("Saved");
});

test.each([
  ["solo", {}, []],
  ["under again", { again: true, sides: 2 }, [BEN]],
])("a double click rolls once (%s)", async (_, rules, guests) => {
  const bot = await getBot();
  let message = await bot.sendCommand("new", { board: "empty" });
  await bot.sendCommand("rules", rules);
  for (const guest of guests) await bot.pressButton(message, "Join", guest);
  for (let click = 1; click <= 12; click++) {
    const player = findNextUser(message);
    const [first, secondUser] = await Promise.all([
      bot.pressButton(message, "Roll", player),
      bot.pressButton(message, "Roll", player),
    ]);
    expect(secondUser.text).toBe(first.text);
    expect(Number.parseInt(secondUser.buttons.Roll.split(".")[1], 36), "rolls so far").toBe(click);
    message = secondUser;
  }
});

test("buttons work after SIGKILL and after their token has expired, but never on a newer match", async () => {
  const bot = await getBot();
  const openingMessage = await bot.sendCommand("new");
  await bot.restart();
  bot.discord.advance(16 * MINUTE_MS);
  const rolled = await bot.pressButton(openingMessage, "Roll");
  expect(getResultLines(rolled)).toHaveLength(1);
  expect(rolled.id).not.toBe(openingMessage.id);

  const confirmation = await bot.sendCommand("new");
  await bot.restart();
  const newer = await bot.pressButton(confirmation, "Confirm");
  expect(newer.isEphemeral).toBe(false);
  expect(bot.discord.messages.get(confirmation.id).buttons, "a used Confirm is taken off").toEqual({});
  for (const [staleMessage, label] of [
    [confirmation, "Confirm"],
    [rolled, "Roll"],
    [rolled, "Join"],
    [rolled, "Picture"],
  ]) {
    expect(await bot.pressButton(staleMessage, label)).toMatchObject({
      isEphemeral: true,
      text: expect.stringContaining("earlier game"),
    });
  }
});

test("under pace:slow each roll is a new message that mentions only the next player", async () => {
  const bot = await getBot();
  let message = await bot.sendCommand("new", { pace: "slow", board: "empty" });
  for (const guest of [BEN, CLEO]) await bot.pressButton(message, "Join", guest);
  for (const [player, next] of [
    [ASHA, BEN],
    [BEN, CLEO],
    [CLEO, ASHA],
  ]) {
    const rolled = await bot.pressButton(message, "Roll", player);
    expect(rolled.id).not.toBe(message.id);
    expect(rolled.pinged).toEqual([next.id]);
    message = rolled;
  }
});

test("an absent host is rolled for, becomes automatic, and can rejoin", async () => {
  const bot = await getBot();
  await bot.sendCommand("new", { board: "empty" });
  await bot.sendCommand("roll");
  let message = await bot.sendCommand("roll", {}, { user: BEN });
  const pressRoll = async (user) => {
    message = await bot.pressButton(message, "Roll", user);
    return getResultLines(message).map((line) => line.slice(0, 8));
  };

  bot.discord.advance(60 * SECOND_MS);
  expect((await bot.pressButton(message, "Roll", BEN)).pinged).toEqual([ASHA.id]);
  bot.discord.advance(30 * SECOND_MS);
  expect(await pressRoll(BEN)).toEqual(["Player 1"]);
  expect(message.text).toContain("is away");
  expect(await pressRoll(BEN)).toEqual(["Player 2", "Player 1"]);
  message = await bot.pressButton(message, "Join", ASHA);
  expect(await pressRoll(BEN)).toEqual(["Player 2"]);
  expect(await pressRoll(ASHA)).toEqual(["Player 1"]);
});

test("for 7 days, only a moderator can replace a moderator's edited board", async () => {
  const bot = await getBot();
  const builder = { user: createUser(8, "builder", MODERATOR) };
  await bot.sendCommand("new", {}, builder);
  await bot.sendCommand("snake", { head: 9, tail: 2 }, builder);
  bot.discord.advance(167 * HOUR_MS);
  const canReplace = async (user) => "Confirm" in (await bot.sendCommand("new", {}, { user })).buttons;
  expect(await canReplace(BEN)).toBe(false);
  for (const permission of [MODERATOR, 1n << 5n, 1n << 3n])
    expect(await canReplace(createUser(9, "mod", permission))).toBe(true);
  bot.discord.advance(HOUR_MS);
  expect(await canReplace(BEN)).toBe(true);
});

test("a message update lists the next player in allowed_mentions, so that the mention renders as a name", async () => {
  const bot = await getBot();
  const message = await bot.pressButton(await bot.sendCommand("new"), "Join", BEN);
  const { callback } = await bot.discord.clickButton(message, "Roll");
  expect(callback).toMatchObject({ type: 7, data: { allowed_mentions: { users: [BEN.id] } } });
});

test("an updated message has exactly one image", async () => {
  const bot = await getBot();
  const openingMessage = await bot.sendCommand("new", { style: "picture" });
  const rolled = await bot.pressButton(await bot.pressButton(openingMessage, "Roll"), "Roll");
  expect(rolled).toMatchObject({ id: openingMessage.id, files: [{ name: "board.jpg" }] });
  expect(rolled.files[0].data.subarray(0, 2).toString("hex") + rolled.files[0].data.subarray(-2).toString("hex")).toBe(
    "ffd8ffd9",
  );
});

test("Manage Messages grants moderator rights but not Manage Server, and a bot user cannot be invited", async () => {
  const bot = await getBot();
  const [moderator, manager] = [MODERATOR, MANAGER].map((permissions) => ({ user: createUser(9, "Mod", permissions) }));
  expect((await bot.sendCommand("settings", { style: "ascii" }, moderator)).text).toContain("takes Manage Server");
  expect((await bot.sendCommand("settings", { style: "ascii" }, manager)).text).toContain("Saved");
  expect((await bot.sendCommand("new", { invite: { ...createUser(5), bot: true } })).text).toContain("That is a bot");
  expect((await bot.sendCommand("race open", {}, moderator)).isEphemeral).toBe(false);
});
