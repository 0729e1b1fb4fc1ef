import { expect, test } from "vitest";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { DEFAULT_RULES } from "../../src/index.js";
import { waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createUser, MODERATOR } from "../fake-discord/interactions.js";
import {
  BOARD_WITH_FIVE_ERRORS,
  FORMATS_WITH_NOTES,
  JUMPS,
  JUMPS_WITH_NOTES,
  PLAIN_FORMATS,
} from "../support/board-files.js";
import { createLayout } from "../support/boards.js";
import { createSharedBotGetter, ENCODINGS, startFakeDiscord } from "../support/processes.js";

const getBot = createSharedBotGetter();
const exportBoard = async (bot) => (await bot.sendCommand("export")).files[0].data.toString().slice(1);

test("every board format parses identically from the text option, the modal and an attachment", async () => {
  const bot = await getBot();
  const { discord } = bot;
  await bot.sendCommand("new");
  const importers = [
    (text) => bot.sendCommand("import", { text }),
    async (text) => (await discord.submit(await discord.sendSlashCommand("import"), text)).message,
    ...Object.values(ENCODINGS).map(
      (encode) => (text) =>
        bot.sendCommand("import", { file: discord.upload(encode(text.replace("\ufeff", "").replaceAll("\r", ""))) }),
    ),
  ];
  for (const importBoard of importers) {
    for (const [formats, jumps] of [
      [PLAIN_FORMATS, JUMPS],
      [FORMATS_WITH_NOTES, JUMPS_WITH_NOTES],
    ]) {
      for (const [name, text] of Object.entries(formats)) {
        await bot.sendCommand("import", { text: "1 2" });
        expect((await importBoard(text)).text, name).toContain("Imported");
        expect(await exportBoard(bot), name).toBe(formatBoardCsv(createLayout(jumps), DEFAULT_RULES));
      }
    }
    expect(await importBoard(BOARD_WITH_FIVE_ERRORS)).toMatchObject({
      isEphemeral: true,
      text: expect.stringContaining("5 problems"),
    });
  }
});

test("an attachment that is oversized, on another host or unavailable is rejected, and changes nothing", async () => {
  const bot = await getBot();
  const { discord } = bot;
  const otherHost = await startFakeDiscord();
  await bot.sendCommand("new");
  const before = await exportBoard(bot);
  const oversized = discord.upload("4 14\n".repeat(53_000));
  const getImportError = async (file) => {
    const reply = await bot.sendCommand("import", { file });
    expect(reply.isEphemeral).toBe(true);
    return reply.text;
  };

  expect(await getImportError(oversized)).toContain("over 256 KiB");
  expect(discord.requests.join()).not.toContain("attachments");
  expect(await getImportError({ ...oversized, size: 10 })).toContain("over 256 KiB");
  expect(await getImportError(otherHost.upload("4 14"))).toContain("uploaded to Discord");
  const sendRedirect = (response) => response.writeHead(302, { location: otherHost.upload("4 14").url }).end();
  const truncateResponse = (response) =>
    response.writeHead(200, { "content-length": 99 }).write("4 14", () => response.destroy());
  for (const handleDownload of [sendRedirect, truncateResponse, (response) => response.writeHead(404).end("4 14")]) {
    expect(await getImportError(discord.upload("4 14", handleDownload))).toContain("could not download");
  }
  expect(otherHost.requests).toEqual([]);
  expect(await exportBoard(bot)).toBe(before);
});

test("a slow download is deferred; the success reply is public and the error reply is ephemeral", async () => {
  const bot = await getBot();
  await bot.sendCommand("new");
  const importSlowly = (text) =>
    bot.discord.sendSlashCommand("import", {
      file: bot.discord.upload(text, (response) => setTimeout(() => response.end(text), 900)),
    });

  const validImport = await importSlowly("4 14");
  await waitUntil(() => validImport.followUps.length > 0);
  expect(validImport.followUps).toMatchObject([{ isEphemeral: false, text: expect.stringContaining("Imported") }]);
  const invalidImport = await importSlowly("4");
  await waitUntil(() => invalidImport.message.text);
  expect(invalidImport).toMatchObject({
    followUps: [],
    message: { isEphemeral: true, text: expect.stringContaining("one end only") },
  });
});

test("a moderator imports, edits and saves a default board, which only that guild's members can play", async () => {
  const bot = await getBot();
  const moderator = createUser(9, "Mod", MODERATOR);
  const moderatorContext = { user: moderator, channel: createTextChannel(1) };
  await bot.sendCommand("new", {}, moderatorContext);
  await bot.sendCommand(
    "import",
    { file: bot.discord.upload(FORMATS_WITH_NOTES["a spreadsheet's export"]) },
    moderatorContext,
  );
  const editAndGetMeanTurns = async (name, options) =>
    /([\d.]+) → ([\d.]+) turns/
      .exec((await bot.sendCommand(name, options, moderatorContext)).text)
      .slice(1)
      .map(Number);
  const [importedMean, meanAfterRemove] = await editAndGetMeanTurns("remove", { square: 95 });
  const [meanBeforeLadder, meanAfterLadder] = await editAndGetMeanTurns("ladder", {
    bottom: 1,
    top: 70,
    note: "Head start",
  });
  expect([meanAfterRemove < importedMean, meanBeforeLadder, meanAfterLadder < meanAfterRemove]).toEqual([
    true,
    meanAfterRemove,
    true,
  ]);
  await bot.sendCommand("boards save", { name: "Клуб" }, moderatorContext);
  await bot.sendCommand("boards default", { name: "клуб" }, moderatorContext);
  await bot.restart();

  const players = [1, 2, 3, 4].map((number) => createUser(number));
  let message = await bot.sendCommand(
    "new",
    { hosted: true, dice: "typed" },
    { user: moderator, channel: createTextChannel(2) },
  );
  expect(message.text).toContain("**Клуб**");
  for (const player of players) message = await bot.pressButton(message, "Join", player);
  await bot.pressButton(message, "Start", moderator);
  message = await bot.sendCommand("roll", { n: 1 }, { user: players[0], channel: createTextChannel(2) });
  expect(message.text).toContain("Player 1 -> 70 (ladder)\n> “Head start”");
  while (!message.buttons.Rematch)
    message = await bot.pressButton(
      message,
      "Roll",
      players.find(({ id }) => message.text.includes(id)),
    );

  const memberContext = { user: players[0], channel: createTextChannel(3) };
  expect((await bot.sendCommand("boards list", {}, memberContext)).text).toContain("**Клуб** · 5 jumps · default");
  expect(await bot.sendCommand("boards show", { name: "КЛУБ" }, memberContext)).toMatchObject({
    isEphemeral: true,
    files: [{ name: "board.jpg" }, { name: "board.csv" }],
  });
  expect(
    (await bot.discord.sendSlashCommand("new", { board: "кл" }, memberContext, "board")).callback.data.choices,
  ).toEqual([{ name: "Клуб", value: "Клуб" }]);
  expect((await bot.sendCommand("new", { board: "Клуб" }, memberContext)).isEphemeral).toBe(false);
  for (const verb of ["save", "delete", "default"]) {
    expect((await bot.sendCommand(`boards ${verb}`, { name: "Клуб" }, memberContext)).text).toContain(
      "Only a moderator",
    );
  }

  const otherGuildContext = { user: moderator, channel: createTextChannel(4, "200000000000000002") };
  expect((await bot.sendCommand("boards list", {}, otherGuildContext)).text).toContain("no boards");
  expect((await bot.sendCommand("new", { board: "Клуб" }, otherGuildContext)).text).toContain("no saved board");
});
