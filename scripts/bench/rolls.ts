import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { generateBoard } from "../../src/boards/generate.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { openSqlite } from "../../src/storage/database/sqlite.js";
import { createTextChannel, type OptionValue } from "../../test/fake-discord/interactions.js";
import { POSTGRES_BIN, Postgres } from "../../test/fake-discord/postgres.js";
import { addNoteToAllSquares, createSeededRandom } from "../../test/support/boards.js";
import {
  type BotType,
  getMedian,
  getQuantile,
  Harness,
  measureCpuPerRoll,
  measureElapsedMs,
  measureInterleaved,
  openMatches,
  printResult,
  runAtFixedRate,
  SimulatedRace,
} from "./harness.js";

type CpuMeasurement = (concurrency: number) => Promise<number>;

/** Each variant has its own process and the same warm-up, since V8 needs thousands of rolls to reach a steady state. */
export async function benchmarkTextRolls(): Promise<void> {
  const harnesses: Harness[] = [];
  const createMeasurement = async (
    botType: BotType,
    options: Record<string, OptionValue> = {},
  ): Promise<CpuMeasurement> => {
    const harness = await Harness.start(botType);
    harnesses.push(harness);
    const matches = await openMatches(harness, 0, 96, options);
    await measureCpuPerRoll(harness, matches, 20_000, 16);
    return (concurrency) => measureCpuPerRoll(harness, matches, 960, concurrency);
  };
  const [bare, plain] = [await createMeasurement("bare"), await createMeasurement("plain")];
  const [emoji, pick] = [await createMeasurement("snl"), await createMeasurement("snl", { pick: true })];
  const ascii = await createMeasurement("snl", { style: "ascii" });
  for (const concurrency of [16, 1]) {
    const cpu = await measureInterleaved(concurrency > 1 ? 20 : 6, {
      bare: () => bare(concurrency),
      plain: () => plain(concurrency),
      emoji: () => emoji(concurrency),
      ascii: () => ascii(concurrency),
      pick: () => pick(concurrency),
    });
    for (const [name, cpuMs] of Object.entries(cpu)) {
      const ratios = (["bare", "plain", "emoji"] as const).map(
        (other) => `${(cpuMs / cpu[other]).toFixed(2)} x ${other}`,
      );
      printResult(`${name}, ${concurrency} in flight`, `${cpuMs.toFixed(3)} ms CPU, ${ratios.join(", ")}`);
    }
  }
  await Promise.all(harnesses.map((harness) => harness.stop()));
}

/** Compares a cached roll with two cases: more matches than the cache holds, and hundreds of distinct forecasts. */
export async function benchmarkVariedRolls(): Promise<void> {
  const [cachedHarness, uncachedHarness, customBoardHarness] = [
    await Harness.start(),
    await Harness.start(),
    await Harness.start(),
  ];
  const cached = await openMatches(cachedHarness, 0, 96, {});
  const uncached = await openMatches(uncachedHarness, 0, 1600, {});
  const customBoards = await openMatches(customBoardHarness, 0, 208, { board: "random" });
  const cpu = await measureInterleaved(7, {
    cached: () => measureCpuPerRoll(cachedHarness, cached, 3200, 16),
    uncached: () => measureCpuPerRoll(uncachedHarness, uncached, 3200, 16),
    customBoards: () => measureCpuPerRoll(customBoardHarness, customBoards, 3200, 16),
  });
  printResult("a roll that has to read its game, against one in memory", `${(cpu.uncached / cpu.cached).toFixed(2)} x`);
  printResult("a roll with 208 boards in play, against one board", `${(cpu.customBoards / cpu.cached).toFixed(2)} x`);
  await Promise.all([cachedHarness.stop(), uncachedHarness.stop(), customBoardHarness.stop()]);
}

export async function benchmarkPostgresRolls(): Promise<void> {
  if (!POSTGRES_BIN) return printResult("skipped", "set SNL_TEST_POSTGRES_BIN");
  const server = await Postgres.create();
  const [sqlite, postgres] = [
    await Harness.start(),
    await Harness.start("snl", { SNL_STORE: server.createDatabase() }),
  ];
  const [sqliteMatches, postgresMatches] = [
    await openMatches(sqlite, 0, 96, {}),
    await openMatches(postgres, 0, 96, {}),
  ];
  for (const concurrency of [1, 16]) {
    const cpu = await measureInterleaved(5, {
      sqlite: () => measureCpuPerRoll(sqlite, sqliteMatches, 1500, concurrency),
      async postgres() {
        const before = server.cpuMs();
        return (
          (await measureCpuPerRoll(postgres, postgresMatches, 1500, concurrency)) + (server.cpuMs() - before) / 1500
        );
      },
    });
    printResult(
      `roll on PostgreSQL, its server included, ${concurrency} in flight`,
      `${(cpu.postgres / cpu.sqlite).toFixed(2)} x SQLite`,
    );
  }
  await Promise.all([sqlite.stop(), postgres.stop()]);
  server.dispose();
}

export async function benchmarkRaceRolls(): Promise<void> {
  const harness = await Harness.start();
  const fourPlayers = await openMatches(harness, 0, 16, {});
  const createBoardCsv = (size: number): string =>
    formatBoardCsv(
      addNoteToAllSquares(generateBoard(size, undefined, createSeededRandom(1)), "Do this. ".repeat(33)),
      DEFAULT_RULES,
    );
  const [defaultRace, largestRace] = [
    await new SimulatedRace(harness, 500, 500).open(createBoardCsv(100)),
    await new SimulatedRace(harness, 501, 500).open(createBoardCsv(200)),
  ];
  const measureRaceRoll = async (race: SimulatedRace): Promise<number> =>
    (await harness.measureCpuMs(() => race.rollAll())) / 500;
  const cpu = await measureInterleaved(5, {
    fourPlayers: () => measureCpuPerRoll(harness, fourPlayers, 1000, 1),
    defaultRace: () => measureRaceRoll(defaultRace),
    largestRace: () => measureRaceRoll(largestRace),
  });
  printResult(
    "a roll among 500 seats, 100 long tasks",
    `${cpu.defaultRace.toFixed(2)} ms CPU, ${(cpu.defaultRace / cpu.fourPlayers).toFixed(1)} x a four-player roll`,
  );
  printResult(
    "the same with 200",
    `${cpu.largestRace.toFixed(2)} ms CPU, ${(cpu.largestRace / cpu.fourPlayers).toFixed(1)} x`,
  );
  await harness.stop();
}

export async function benchmarkSteadyLoad(): Promise<void> {
  const harness = await Harness.start();
  const matches = await openMatches(harness, 0, 1000, {});
  const latencies = (await runAtFixedRate(500, 20, (index) => matches[index % matches.length]!.roll())).map(
    ({ ms }) => ms,
  );
  printResult(
    "500 rolls a second over 1,000 channels",
    `median ${getMedian(latencies).toFixed(1)} ms, p99 ${getQuantile(latencies, 0.99).toFixed(1)} ms`,
  );
  await harness.stop();
}

export async function benchmarkStoreSize(): Promise<void> {
  const [smallHarness, largeHarness] = [await Harness.start(), await Harness.start()];
  const [smallStore, largeStore] = [
    await openMatches(smallHarness, 0, 2000, {}),
    await openMatches(largeHarness, 0, 2000, {}),
  ];

  await largeHarness.bot.kill("SIGTERM");
  const database = await openSqlite(largeHarness.bot.storePath);
  const value = await database.keyv.get(`channel:${createTextChannel(0).id}`);
  // These keys sort between those of the active matches.
  const fillerEntries = Array.from({ length: 98_000 }, (_, index) => ({
    key: `channel:${createTextChannel(index % 2000).id}${index}`,
    value,
    ttl: 86_400_000,
  }));
  await database.keyv.setMany(fillerEntries);
  await database.close();
  await largeHarness.bot.launch();

  const cpu = await measureInterleaved(7, {
    smallStore: () => measureCpuPerRoll(smallHarness, smallStore, 2000, 4),
    largeStore: () => measureCpuPerRoll(largeHarness, largeStore, 2000, 4),
  });
  printResult("a roll with 100,000 stored games, against 2,000", `${(cpu.largeStore / cpu.smallStore).toFixed(2)} x`);
  const startupMs = await measureInterleaved(5, {
    smallStore: () => measureElapsedMs(() => smallHarness.bot.restart()),
    largeStore: () => measureElapsedMs(() => largeHarness.bot.restart()),
  });
  printResult(
    "start-up with 100,000 stored games, against 2,000",
    `${startupMs.largeStore.toFixed(0)} ms, ${(startupMs.largeStore / startupMs.smallStore).toFixed(2)} x`,
  );
  await Promise.all([smallHarness.stop(), largeHarness.stop()]);
}

export async function benchmarkStartup(): Promise<void> {
  const [plain, snl] = [await Harness.start("plain"), await Harness.start()];
  const createMeasurement = async (harness: Harness): Promise<() => Promise<number>> => {
    const [match] = await openMatches(harness, 0, 1, {});
    return () => measureElapsedMs(() => harness.bot.restart().then(() => match!.roll()));
  };
  const ms = await measureInterleaved(4, { plain: await createMeasurement(plain), snl: await createMeasurement(snl) });
  printResult(
    "start-up to the first answered roll",
    `${ms.snl.toFixed(0)} ms, ${(ms.snl / ms.plain).toFixed(2)} x plain`,
  );
  await Promise.all([plain.stop(), snl.stop()]);
}
