import { solveBestPlay } from "../../src/analysis/best-play.js";
import { computeMeanTurns } from "../../src/analysis/chain.js";
import { toMoveGraph } from "../../src/analysis/move-graph.js";
import { analyzeBoard } from "../../src/analysis/odds.js";
import { serializeLayoutForHash } from "../../src/boards/board-config.js";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { generateBoard, getMeanTurnRange } from "../../src/boards/generate.js";
import { checkPlayable } from "../../src/boards/reachability.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { openSqlite } from "../../src/storage/database/sqlite.js";
import type { Message } from "../../test/fake-discord/discord.js";
import {
  createRole,
  createTextChannel,
  createUser,
  GUILD_ID,
  MANAGER,
  type OptionValue,
  type User,
} from "../../test/fake-discord/interactions.js";
import { createFullLayout, createRandomBoard, createSeededRandom } from "../../test/support/boards.js";
import { getMedian, Harness, measureElapsedMs, printResult, runConcurrently } from "./harness.js";
import { createInvalidBoardText, createMatchBoard, createProofImage, createRaceCsv } from "./inputs.js";

/** Times every command, button and autocomplete, with the smallest and the largest inputs. */
export async function benchmarkRequests(): Promise<void> {
  const rows = new Map<string, string[]>();
  for (const isLarge of [false, true]) {
    const harness = await Harness.start();
    if (isLarge) await populateGuild(harness);
    const samples = new Map<string, { ms: number; stallMs: number }[]>();
    for (let runIndex = 0; runIndex < 5; runIndex++) {
      const timeRequest: RequestTimer = async (label, operation) => {
        await harness.getUsage("watch");
        const start = performance.now();
        const result = await operation();
        const ms = performance.now() - start;
        checkReply(label, result);
        samples.set(label, [...(samples.get(label) ?? []), { ms, stallMs: (await harness.getUsage()).stallMs }]);
        return result;
      };
      await runTurnScenario(harness, isLarge, runIndex, timeRequest);
      await runRaceScenario(harness, isLarge, runIndex, timeRequest);
    }
    for (const [label, requestSamples] of samples) {
      const columns = [
        getMedian(requestSamples.map(({ ms }) => ms)),
        Math.max(...requestSamples.map(({ stallMs }) => stallMs)),
      ];
      rows.set(label, [...(rows.get(label) ?? []), columns.map((value) => value.toFixed(0).padStart(4)).join(" /")]);
    }
    await harness.stop();
  }
  printResult("median ms / longest hold-up of others, first use included", "  smallest     largest");
  for (const [label, columns] of rows) printResult(label, columns.join("  "));
}

/** Stores 10,000 leaderboard rows, 99 full saved boards, and matches in 1,000 channels. */
async function populateGuild(harness: Harness): Promise<void> {
  await runConcurrently(1000, 16, (index) =>
    harness.bot.sendCommand("new", {}, { channel: createTextChannel(100 + index), user: createUser(2) }),
  );
  await harness.bot.kill("SIGTERM");
  const database = await openSqlite(harness.bot.storePath);
  const scores = Array.from({ length: 10_000 }, (_, index) => [
    createUser(10_000 - index).id,
    "名".repeat(32),
    10_000 - index,
    10_000,
  ]);
  const boards = Array.from({ length: 99 }, (_, index) => ({
    name: `board ${index}`,
    layout: serializeLayoutForHash(createFullLayout(createSeededRandom(index), "🐍".repeat(100))),
    rules: DEFAULT_RULES,
    revision: 1,
  }));
  await database.keyv.set(`scores:${GUILD_ID}`, { version: 1, scores });
  await database.keyv.set(`boards:${GUILD_ID}`, { version: 1, boards });
  await database.close();
  await harness.bot.launch();
}

/** The requests whose intended reply is ephemeral. Any other ephemeral reply is a refusal, which must not be timed. */
const EPHEMERAL_REPLIES: Record<string, RegExp> = {
  "/snl help": /first to 100/,
  "/snl board, with no game": /no game here/,
  "/snl new": /Replace/,
  "/snl settings": /live/,
  "/snl import file, refused": /problem|such as|column/,
  "/snl export": /ladder/,
  "/snl boards save": /Saved/,
  "/snl boards default": /now plays/,
  "/snl boards list": /board/,
  "/snl boards show": /mine/,
  "/snl boards delete": /Delete/,
  "Confirm button, deleting a board": /Deleted/,
  "Picture button": /switch this game to a picture/,
  "/snl leaderboard": /leaderboard/,
  "/snl end": /End this game/,
  "/snl forget": /\?/,
  "Confirm button, forgetting a person": /Done/,
  "/snl note, showing it": /🐍/,
  "/snl race queue": /waiting/,
  "Approve button": /approved/,
  "/snl race log": /Here is the race's log/,
  "Tasks button": /🐍/,
  "Reroll button": /\?/,
  "Skip button": /\?/,
};

function checkReply(label: string, reply: unknown): void {
  const { isEphemeral, text = "" } = reply as Partial<Message>;
  if (isEphemeral && !EPHEMERAL_REPLIES[label]?.test(text)) throw new Error(`Unexpected reply to ${label}: ${text}`);
}

type RequestTimer = <T>(label: string, operation: () => Promise<T>) => Promise<T>;

async function runTurnScenario(
  { bot }: Harness,
  isLarge: boolean,
  runIndex: number,
  timeRequest: RequestTimer,
): Promise<void> {
  const host = createUser(1, "host", MANAGER);
  const context = { user: host, channel: createTextChannel(runIndex) };
  const sendCommand = (
    name: string,
    values: Record<string, OptionValue> = {},
    label = name,
    user = host,
  ): Promise<Message> => timeRequest(`/snl ${label}`, () => bot.sendCommand(name, values, { ...context, user }));
  const pressButton = (message: Message, label: string, user = host, labelSuffix = ""): Promise<Message> =>
    timeRequest(`${label} button${labelSuffix}`, () => bot.pressButton(message, label, user));
  const { csv, square } = createMatchBoard(isLarge, runIndex);

  await sendCommand("help");
  await pressButton(await sendCommand("board", {}, "board, with no game"), "New game");
  await pressButton(await sendCommand("snake", { head: 99, tail: 2 }), "Keep classic");
  await pressButton(await sendCommand("new", { hosted: true, dice: "typed" }), "Confirm", host, ", replacing");
  const lobby = await bot.sendCommand("board", {}, context);
  await timeRequest("Setup form, submitted", () => bot.pressAndSubmitModal(lobby, "Setup", host, { board: "random" }));
  await sendCommand("settings", { pace: "live" });
  await sendCommand("generate", isLarge ? { size: 200, turns: getMeanTurnRange(200).min } : { size: 30 });
  await sendCommand("import", { text: "3-22" }, "import text");
  const modal = await timeRequest("/snl import, opening the form", () =>
    bot.discord.sendSlashCommand("import", {}, context),
  );
  await timeRequest("import form, submitted", () =>
    bot.discord.submit(
      modal,
      isLarge ? formatBoardCsv(createFullLayout(createSeededRandom(runIndex), "note", 200)) : "3-23",
    ),
  );
  await sendCommand("import", { file: bot.discord.upload(createInvalidBoardText(isLarge)) }, "import file, refused");
  await sendCommand("import", { file: bot.discord.upload(csv) }, "import file");
  await sendCommand("note", { square: 7, text: "🐍".repeat(isLarge ? 300 : 1) });
  await sendCommand("note", { square: 7 }, "note, showing it");
  await sendCommand("remove", { square });
  await sendCommand("note", { square, stop: true }, "note, adding a stop");
  await sendCommand("note", { square, stop: false }, "note, removing a stop");
  await sendCommand("ladder", { bottom: square, top: 100 });
  await sendCommand("rules", isLarge ? { sides: 20, again: true } : { sides: 6 });
  await sendCommand("export");
  await sendCommand("boards save", { name: "mine" });
  await sendCommand("boards default", { name: "mine" });
  await sendCommand("boards list");
  await sendCommand("boards show", { name: "mine" });
  await timeRequest("autocomplete", () => bot.discord.sendSlashCommand("new", { board: "b" }, context, "board"));
  await pressButton(await sendCommand("boards delete", { name: "mine" }), "Confirm", host, ", deleting a board");

  const players = Array.from({ length: isLarge ? 50 : 3 }, (_, seat) =>
    createUser(2 + seat, "*".repeat(isLarge ? 32 : 1)),
  );
  await pressButton(lobby, "Join", players[0]);
  for (const user of players.slice(1)) await sendCommand("join", {}, "join", user);
  const started = await pressButton(lobby, "Start");
  await bot.sendCommand("roll", { n: 2 }, { ...context, user: players[0] });
  const findNextPlayer = ({ text }: Message): User => players.find(({ id }) => text.includes(`<@${id}>`))!;
  const rolled = await pressButton(await sendCommand("undo", {}, "undo", players[0]), "Roll", players[0]);
  await sendCommand("odds");
  await sendCommand("roll", {}, "roll", findNextPlayer(rolled));
  await sendCommand("board");
  await pressButton(started, "Picture");
  await sendCommand("leave", {}, "leave", players[1]);
  await sendCommand("kick", { player: players[2]! });
  await sendCommand("kick", { player: players[2]!, undo: true }, "kick, undone");
  await sendCommand("leaderboard");
  const ending = await sendCommand("end");
  const ended = ending.buttons.Confirm
    ? await pressButton(ending, "Confirm", host, ", ending")
    : await bot.sendCommand("board", {}, context);
  await pressButton(ended, "Recap");
  await pressButton(ended, "Rematch");
  await sendCommand("rules", { pick: true }, "rules, turning pick on");
  const first = findNextPlayer(await sendCommand("board", {}, "board, under pick"));
  const thrown = await sendCommand("roll", {}, "roll, throwing two dice", first);
  await timeRequest("a die's button", () => bot.pressButton(thrown, Object.keys(thrown.buttons)[0]!, first));
  await sendCommand("odds", {}, "odds, under pick");
  await pressButton(
    await sendCommand("forget", {}, "forget", players[0]),
    "Confirm",
    players[0],
    ", forgetting a person",
  );
}

async function runRaceScenario(
  { bot }: Harness,
  isLarge: boolean,
  runIndex: number,
  timeRequest: RequestTimer,
): Promise<void> {
  const host = createUser(1, "host", MANAGER);
  const channel = createTextChannel(50 + runIndex);
  const sendCommand = (
    name: string,
    values: Record<string, OptionValue> = {},
    user = host,
    label = name,
  ): Promise<Message> => timeRequest(`/snl ${label}`, () => bot.sendCommand(name, values, { channel, user }));
  const participants = Array.from({ length: isLarge ? 500 : 2 }, (_, seat) =>
    createUser(2 + seat, "*".repeat(isLarge ? 32 : 1)),
  );
  const proof = bot.discord.upload(createProofImage(isLarge));

  await sendCommand("race open", { every: 1, rerolls: 2, skips: 2 });
  await sendCommand("race team", { role: createRole(1) });
  await sendCommand("race team", { role: createRole(1), remove: true });
  const lobby = await bot.sendCommand(
    "import",
    { file: bot.discord.upload(createRaceCsv(isLarge)) },
    { channel, user: host },
  );
  for (const user of participants) await bot.sendCommand("join", {}, { channel, user });
  await timeRequest("Start button, in a race", () => bot.pressButton(lobby, "Start", host));
  for (const user of participants.slice(1))
    for (const name of ["roll", "race done"]) await bot.sendCommand(name, {}, { channel, user });
  const pressButton = (message: Message, label: string, user: User, name = label): Promise<Message> =>
    timeRequest(`${name} button`, () => bot.pressButton(message, label, user));
  const first = participants[0]!;
  const firstRoll = await sendCommand("roll", {}, first, "roll, in a race");
  const rolled = await pressButton(
    await pressButton(firstRoll, "Reroll (2 left)", first, "Reroll"),
    "Confirm",
    first,
    "Reroll's Confirm",
  );
  await pressButton(await pressButton(rolled, "Skip (2 left)", first, "Skip"), "Confirm", first, "Skip's Confirm");
  await bot.sendCommand("race undo", { seat: 2 }, { channel, user: host });
  await pressButton(lobby, "Tasks", first);
  await timeRequest("Done form, with proof", () =>
    bot.pressAndSubmitModal(rolled, "Done", first, { proof: isLarge ? [proof, proof, proof] : proof }),
  );
  const claim = await sendCommand("race done", { text: "Done" }, participants[0]);
  await timeRequest("Reject form, submitted", () => bot.pressAndSubmitModal(claim, "Reject", host, "No"));
  const queue = await sendCommand("race queue");
  await timeRequest("Approve button", () => bot.pressButton(queue, "Approve", host));
  await sendCommand("race undo", { seat: 2 });
  await sendCommand("race move", { seat: 2, square: 9 });
  await sendCommand("race set", { days: 9 });
  for (const name of ["race pause", "race resume", "race log"]) await sendCommand(name);
  for (const name of ["odds", "board"]) await sendCommand(name, {}, host, `${name}, in a race`);
  await timeRequest("autocomplete of a seat", () =>
    bot.discord.sendSlashCommand("race undo", { seat: "*" }, { channel, user: host }, "seat"),
  );
}

export async function benchmarkBoardEditing(): Promise<void> {
  const random = createSeededRandom(Date.now() % 1000);
  const timeJobs = async (label: string, jobs: (() => unknown)[]): Promise<void> => {
    const durations: number[] = [];
    for (const job of jobs) durations.push(await measureElapsedMs(job));
    printResult(label, `median ${getMedian(durations).toFixed(1)} ms, worst ${Math.max(...durations).toFixed(1)} ms`);
  };
  const boardConfigs = Array.from({ length: 320 }, () => createRandomBoard(random, 199, 200));
  for (const { layout, rules } of boardConfigs.splice(0, 20)) analyzeBoard(layout, rules, 2);

  await timeJobs(
    "an edit's analysis, 300 random boards of 200 and rules",
    boardConfigs.map(({ layout, rules }) => () => [
      checkPlayable(layout, rules),
      computeMeanTurns(layout, rules),
      computeMeanTurns({ ...layout, jumps: layout.jumps.slice(1) }, rules),
    ]),
  );
  await timeJobs(
    "solving best play for pick, the same with a 20-sided die",
    boardConfigs.map(
      ({ layout, rules }) =>
        () =>
          solveBestPlay(toMoveGraph(layout, { ...rules, sides: 20, pick: true })),
    ),
  );
  await timeJobs(
    "the analysis behind /snl odds, the same, 50 players",
    boardConfigs.map(
      ({ layout, rules }) =>
        () =>
          analyzeBoard(layout, rules, 50),
    ),
  );
  for (const turns of Object.values(getMeanTurnRange(200))) {
    await timeJobs(
      `generating 200 squares for ${turns} turns, 300 seeds`,
      Array.from({ length: 300 }, (_, seed) => () => generateBoard(200, turns, createSeededRandom(seed))),
    );
  }
}
