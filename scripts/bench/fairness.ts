import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { openSqlite } from "../../src/storage/database/sqlite.js";
import { waitUntil } from "../../test/fake-discord/bot.js";
import { createTextChannel, createUser, MANAGER, type OptionValue } from "../../test/fake-discord/interactions.js";
import { addNoteToAllSquares, createFullLayout, createSeededRandom } from "../../test/support/boards.js";
import { Harness, measureMaxLatencyMs, openMatches, printResult } from "./harness.js";

const BUSY_GUILD_ID = "200000000000009999";
const BURST_SIZE = 40;

/** Measures the roll latency in one guild while another sends `BURST_SIZE` expensive requests concurrently. */
export async function benchmarkFairness(): Promise<void> {
  const harness = await Harness.start();
  const { bot } = harness;
  await bot.kill("SIGTERM");
  const database = await openSqlite(bot.storePath);
  const scores = Array.from({ length: 100_000 }, (_, index) => [
    createUser(index + 1).id,
    "名".repeat(32),
    200 - Math.floor(index / 500),
    200 + (index % 500),
  ]);
  await database.keyv.set(`scores:${BUSY_GUILD_ID}`, { version: 1, scores });
  await database.close();
  await bot.launch();
  const [otherMatch] = await openMatches(harness, 0, 1, {});
  const host = createUser(1, "host", MANAGER);
  const sendToChannel = (index: number, name: string, options: Record<string, OptionValue> = {}, user = host) =>
    bot.sendCommand(name, options, { user, channel: createTextChannel(100 + index, BUSY_GUILD_ID) });

  const measureBurst = async (
    label: string,
    sendRequest: (index: number) => Promise<{ text: string }>,
  ): Promise<void> => {
    const replies = Promise.all(Array.from({ length: BURST_SIZE }, (_, index) => sendRequest(index)));
    const maxLatencyMs = await measureMaxLatencyMs(otherMatch!, replies);
    const timeoutCount = (await replies).filter(({ text }) => text.includes("too long")).length;
    printResult(
      label,
      `others wait at most ${maxLatencyMs.toFixed(0)} ms; ${timeoutCount} of its own ran out of time; ${(await harness.getUsage()).rssMiB.toFixed(0)} MiB`,
    );
  };
  const sendToAllChannels = async (
    name: string,
    options: (index: number) => Record<string, OptionValue>,
    user = host,
  ): Promise<void> => {
    for (let index = 0; index < BURST_SIZE; index++) await sendToChannel(index, name, options(index), user);
  };

  await measureBurst("a leaderboard of 100,000, as version 1 left it", (index) => sendToChannel(index, "leaderboard"));
  await measureBurst("the same again", (index) => sendToChannel(index, "leaderboard"));
  await sendToAllChannels("new", () => ({ board: "empty" }));
  await sendToAllChannels("join", () => ({}), createUser(2));
  await sendToAllChannels("import", () => ({ text: "finish: pass, size: 200, 1-199, 2-199, 3-199, 4-199, 5-199" }));
  for (const user of [host, createUser(2)]) await sendToAllChannels("roll", () => ({}), user);
  await measureBurst("wins on it", (index) => sendToChannel(index, "roll"));

  await sendToAllChannels("end", () => ({}));
  const getUnusedIndex = (index: number): number => BURST_SIZE + index;
  await measureBurst("new games on random boards of 200", (index) =>
    sendToChannel(getUnusedIndex(index), "new", { size: 200 }),
  );
  await measureBurst("generating the shortest", (index) =>
    sendToChannel(getUnusedIndex(index), "generate", { turns: 33 }),
  );
  const csvFiles = Array.from({ length: BURST_SIZE }, (_, index) =>
    bot.discord.upload(
      formatBoardCsv(
        addNoteToAllSquares(createFullLayout(createSeededRandom(index), undefined, 200), "🐍".repeat(300)),
        { ...DEFAULT_RULES, sides: 20, again: true },
      ),
    ),
  );
  await measureBurst("importing the fullest", (index) =>
    sendToChannel(getUnusedIndex(index), "import", { file: csvFiles[index]! }),
  );
  for (let index = 0; index < BURST_SIZE; index++)
    await sendToChannel(getUnusedIndex(index), "join", {}, createUser(2));
  await measureBurst("first rolls on those", (index) => sendToChannel(getUnusedIndex(index), "roll"));
  // Odds that miss the deadline arrive as follow-ups, which the fake keeps only outside benchmark mode.
  const requestOdds = async (index: number): Promise<{ text: string }> => {
    const channel = createTextChannel(100 + getUnusedIndex(index), BUSY_GUILD_ID);
    const interaction = await bot.discord.sendSlashCommand("odds", {}, { user: host, channel });
    await waitUntil(() => !interaction.message!.isEphemeral || interaction.followUps[0], 120_000);
    return interaction.followUps[0] ?? interaction.message!;
  };
  bot.discord.isBenchmarkMode = false;
  await measureBurst("the odds of one of those", () => requestOdds(0));
  await measureBurst("the odds of each", requestOdds);
  bot.discord.isBenchmarkMode = true;
  await measureBurst("their pictures", (index) => sendToChannel(getUnusedIndex(index), "board", { style: "picture" }));
  await measureBurst("their exports", (index) => sendToChannel(getUnusedIndex(index), "export"));
  const getPickIndex = (index: number): number => 2 * BURST_SIZE + index;
  for (let index = 0; index < BURST_SIZE; index++) {
    await sendToChannel(getPickIndex(index), "new", { computers: 1 });
    await sendToChannel(getPickIndex(index), "import", { file: csvFiles[index]! });
  }
  await measureBurst("turning pick on for such boards", (index) =>
    sendToChannel(getPickIndex(index), "rules", { pick: true }),
  );
  await measureBurst("first rolls on those", (index) => sendToChannel(getPickIndex(index), "roll"));
  await harness.stop();
}
