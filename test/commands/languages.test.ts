import { describe, expect, test } from "vitest";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { generateBoard } from "../../src/boards/generate.js";
import { DEFAULT_RULES } from "../../src/index.js";
import { getLanguage, TRANSLATED_LOCALES } from "../../src/text/locales.js";
import { t } from "../../src/text/localizable-text.js";
import { renderMarkdown } from "../../src/text/render.js";
import { addNoteToAllSquares, createSeededRandom } from "../support/boards.js";
import { stripPseudoMarks } from "../support/pseudo-locale.js";
import { startRace } from "../support/races.js";
import {
  ASHA,
  BEN,
  createMember,
  createPseudoLocaleChannel,
  MOD,
  OWNER,
  openMatch,
  playToWin,
  TestChannel,
} from "../support/test-channel.js";

const withLocale = (locale, user) => ({ ...user, locale });
const translateRollLabel = (locale) => renderMarkdown(t`Roll`, getLanguage(locale));
const getFirstButtonLabel = async (channel, user) => (await channel.sendCommand(user, "board")).labels[0];

test("an ephemeral reply uses the user's locale, and a public reply uses the language setting or the guild's locale", async () => {
  const channel = Object.assign(new TestChannel(), { guildLocale: "de" });
  const frenchUser = withLocale("fr", ASHA);
  expect((await channel.sendCommand(frenchUser, "roll")).labels).toEqual([
    renderMarkdown(t`New game`, getLanguage("fr")),
  ]);
  expect((await channel.sendCommand(frenchUser, "new")).labels[0]).toBe(translateRollLabel("de"));
  await channel.runCommand(OWNER, "settings", { language: "pt-br" });
  expect(await getFirstButtonLabel(channel, frenchUser)).toBe(translateRollLabel("pt-BR"));
  await channel.runCommand(OWNER, "settings", { language: "en-US" });
  expect(await getFirstButtonLabel(channel, frenchUser)).toBe("Roll");
  expect(new Set(["en-US", ...TRANSLATED_LOCALES].map(translateRollLabel)).size).toBe(1 + TRANSLATED_LOCALES.length);
});

test("in a DM, a public reply uses the locale of the user who opened the match", async () => {
  const channel = await openMatch([withLocale("es-419", ASHA)]);
  expect(await getFirstButtonLabel(channel, withLocale("de", BEN))).toBe(translateRollLabel("es-ES"));
  await channel.sendCommand(withLocale("ja", BEN), "new");
  expect(await getFirstButtonLabel(channel, withLocale("de", BEN))).toBe("Roll");
});

test("a translated suggestion's label is accepted in place of its value", async () => {
  const channel = new TestChannel();
  const [{ label }] = await channel.environment.dispatcher.suggest(
    channel.createRequest(withLocale("de", ASHA)),
    "new",
    "board",
    "qu",
  );
  await channel.runCommand(ASHA, "new", { board: label });
  expect((await channel.readMatch()).board.name).toBe("quick");
});

test("suggestions, images and the recap contain no text that bypasses the catalog", async () => {
  const channel = createPseudoLocaleChannel();
  const finalMessage = await playToWin(channel, [ASHA, BEN]);
  for (const label of ["Picture", "Recap"])
    expect((await channel.pressButton(ASHA, finalMessage, label)).files).toHaveLength(1);
  await channel.runCommand(MOD, "race open");
  await channel.runCommand(ASHA, "join");
  for (const [name, option] of [
    ["new", "board"],
    ["race move", "seat"],
  ]) {
    expect(
      stripPseudoMarks(await channel.environment.dispatcher.suggest(channel.createRequest(MOD), name, option, "")),
    ).not.toEqual([]);
  }
});

// `TestChannel.sendRequest` checks every reply against the message limits.
describe.each(TRANSLATED_LOCALES)("in %s", (locale) => {
  const createLongNamedUser = (number) => withLocale(locale, createMember(number, "*".repeat(32)));
  const board = formatBoardCsv(
    addNoteToAllSquares(generateBoard(200, 55, createSeededRandom(1)), "*`".repeat(150)),
    DEFAULT_RULES,
  );

  test.each(["emoji", "ascii"])("the longest replies in %s fit, with their result lines in English", async (style) => {
    const users = [1, 2, 3, 4, 5, 6, 7, 8].map(createLongNamedUser);
    const channel = await openMatch(users, { style, computers: 7 });
    channel.guildLocale = locale;
    const replies = [
      await channel.runCommand(users[0], "import", { text: board }),
      await channel.sendCommand(users[0], "help"),
    ];
    for (let turn = 0; turn < 24; turn++) replies.push(await channel.runCommand(users[turn % 8], "roll"));
    expect(replies.slice(2).filter(({ results }) => results.length === 0)).toEqual([]);

    const race = Object.assign(await startRace(users, { style, days: 3, every: 1 }, board), { guildLocale: locale });
    for (const name of ["roll", "board", "odds"]) replies.push(await race.runCommand(users[0], name));
    replies.push(
      await race.runCommand(users[0], "race done", { text: "*".repeat(300) }),
      await race.sendCommand(withLocale(locale, MOD), "race queue"),
    );
    expect(replies.flatMap(({ files }) => files.map(({ name }) => name))).not.toContain("everything.txt");
  });
});
