import sharp from "sharp";
import { CLASSIC } from "../../src/boards/built-in.js";
import { drawFrame } from "../../src/images/frame.js";
import { createTextChannel, createUser } from "../../test/fake-discord/interactions.js";
import {
  getMedian,
  getQuantile,
  Harness,
  hasEmojiBoard,
  measureCpuPerRoll,
  measureElapsedMs,
  measureInterleaved,
  openMatches,
  printResult,
  runAtFixedRate,
} from "./harness.js";

/** Measures the fastest public bot's method: decode a prerendered board, composite four tokens, encode a JPEG. */
async function createBaselineMeasurement(): Promise<() => Promise<number>> {
  const background = await drawFrame({ layout: CLASSIC });
  const token = await sharp({ create: { width: 48, height: 48, channels: 4, background: "#dd2e44e0" } })
    .png()
    .toBuffer();
  const frameCount = 40;
  return async () => {
    const before = process.cpuUsage();
    for (let frame = 0; frame < frameCount; frame++) {
      const tokens = [0, 1, 2, 3].map((seat) => ({ input: token, left: 20 + 150 * seat, top: 20 + 15 * frame }));
      await sharp(background).composite(tokens).jpeg().toBuffer();
    }
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / frameCount;
  };
}

export async function benchmarkPictureRolls(): Promise<void> {
  const harness = await Harness.start();
  const emojiMatches = await openMatches(harness, 0, 16, { style: "emoji" });
  const sameBoardMatches = await openMatches(harness, 100, 16, { style: "picture" });
  const distinctBoardMatches = await openMatches(harness, 200, 200, { style: "picture", board: "random" });
  const cpu = await measureInterleaved(5, {
    baseline: await createBaselineMeasurement(),
    emoji: () => measureCpuPerRoll(harness, emojiMatches, 1000, 1),
    "one board": () => measureCpuPerRoll(harness, sameBoardMatches, 200, 1),
    "200 boards": () => measureCpuPerRoll(harness, distinctBoardMatches, 200, 1),
  });
  printResult("baseline frame", `${cpu.baseline.toFixed(2)} ms CPU`);
  for (const boards of ["one board", "200 boards"] as const) {
    const imageCpuMs = cpu[boards] - cpu.emoji;
    printResult(
      `picture roll less emoji roll, ${boards}, upload included`,
      `${imageCpuMs.toFixed(2)} ms CPU, ${(cpu.baseline / imageCpuMs).toFixed(2)} x as fast`,
    );
  }
  printResult("memory with 200 boards in play", `${(await harness.getUsage()).rssMiB.toFixed(0)} MiB`);

  const firstFrameCpuMs: number[] = [];
  for (let board = 0; board < 15; board++) {
    const message = await harness.bot.sendCommand(
      "new",
      { board: "random" },
      { channel: createTextChannel(1000 + board) },
    );
    firstFrameCpuMs.push(await harness.measureCpuMs(() => harness.bot.pressButton(message, "Picture")));
  }
  printResult("first frame of a new board", `${getMedian(firstFrameCpuMs).toFixed(1)} ms CPU`);

  // Take the maximum of three runs: underestimating `capacity` would inflate the share of replies with an image.
  let capacity = 0;
  for (let runIndex = 0; runIndex < 3; runIndex++)
    capacity = Math.max(
      capacity,
      400_000 / (await measureElapsedMs(() => measureCpuPerRoll(harness, distinctBoardMatches, 400, 8))),
    );
  const rolls = await runAtFixedRate(2 * capacity, 8, (index) =>
    distinctBoardMatches[index % distinctBoardMatches.length]!.roll(),
  );
  const textLatencies = rolls.filter(({ result }) => hasEmojiBoard(result)).map(({ ms }) => ms);
  const imageShare = `${Math.round(100 - (100 * textLatencies.length) / rolls.length)}% keep their picture`;
  printResult(
    `at ${Math.round(2 * capacity)} rolls a second, twice its capacity`,
    `${imageShare}; the rest take ${getMedian(textLatencies).toFixed(0)} ms, p99 ${getQuantile(textLatencies, 0.99).toFixed(0)}`,
  );
  await harness.stop();
}

/** A four-player match in which every roll is 1, with a snake that prevents it from ending. */
export async function benchmarkLongRecap(): Promise<void> {
  const harness = await Harness.start();
  const { bot } = harness;
  await bot.sendCommand("new", { players: 4, board: "empty" });
  await bot.sendCommand("snake", { head: 90, tail: 2 });
  for (let roll = 0; roll < 2000; roll++) await bot.sendCommand("roll", { n: 1 });
  const endMessage = await bot.pressButton(await bot.sendCommand("end"), "Confirm");
  await bot.pressButton(endMessage, "Picture");
  const durations: number[] = [];
  await harness.getUsage("watch");
  for (let runIndex = 0; runIndex < 7; runIndex++)
    durations.push(await measureElapsedMs(() => bot.pressButton(endMessage, "Recap", createUser(1))));
  printResult(
    "recap of 2,000 rolls",
    `median ${getMedian(durations).toFixed(0)} ms, first ${durations[0]!.toFixed(0)}, longest hold-up ${(await harness.getUsage()).stallMs.toFixed(0)}`,
  );
  await harness.stop();
}
