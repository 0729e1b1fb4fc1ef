import { setTimeout as sleep } from "node:timers/promises";
import {
  type Channel,
  createTextChannel,
  createUser,
  MANAGER,
  type User,
} from "../../test/fake-discord/interactions.js";
import { Harness, measureMaxLatencyMs, openMatches, printResult, runConcurrently } from "./harness.js";
import { createProofImage, createRaceCsv } from "./inputs.js";

export async function benchmarkIdleMemory(): Promise<void> {
  const harnesses = [await Harness.start("bare"), await Harness.start()];
  // V8 releases the memory allocated during startup after about 30 s.
  await sleep(60_000);
  const [bare, snl] = await Promise.all(harnesses.map(async (harness) => (await harness.getUsage()).rssMiB));
  printResult("idle memory", `${snl!.toFixed(0)} MiB, ${(snl! / bare!).toFixed(2)} x bare`);
  await Promise.all(harnesses.map((harness) => harness.stop()));
}

/** Fifty claims at once from five guilds, each with the most image data that a claim may have. */
export async function benchmarkProofMemory(): Promise<void> {
  const harness = await Harness.start();
  const { bot } = harness;
  const contexts = Array.from({ length: 50 }, (_, index) => ({
    channel: createTextChannel(index % 5, String(200000000000000000n + BigInt(index % 5))),
    user: createUser(index + 1, `user${index}`, MANAGER),
  }));
  for (const context of contexts.slice(0, 5)) {
    await bot.sendCommand("race open", {}, context);
    const lobby = await bot.sendCommand("import", { file: bot.discord.upload(createRaceCsv(false)) }, context);
    await bot.pressButton(await bot.pressButton(lobby, "Join", context.user), "Start", context.user);
  }
  for (const context of contexts) await bot.sendCommand("roll", {}, context);
  const proof = bot.discord.upload(createProofImage(true));
  const [otherMatch] = await openMatches(harness, 100, 1, {});
  const claims = Promise.all(
    contexts.map((context) => bot.sendCommand("race done", { proof, proof2: proof, proof3: proof }, context)),
  );
  let peakMiB = 0;
  const maxLatencyMs = await measureMaxLatencyMs(otherMatch!, claims, async () => {
    peakMiB = Math.max(peakMiB, (await harness.getUsage()).rssMiB);
  });
  const replies = await claims;
  const postedCount = replies.filter(({ text }) => text.includes("claims the task")).length;
  printResult(
    "50 claims of 24 MiB at once",
    `${postedCount} posted, peak ${peakMiB.toFixed(0)} MiB; others wait at most ${maxLatencyMs.toFixed(0)} ms`,
  );
  await harness.stop();
}

const BOARD_SIZES = [30, 53, 64, 100, 100, 150, 200];

/** Runs a race that users join after the start by rolling. One in ten claims a task. */
async function simulateRace(
  { bot }: Harness,
  createContext: (seat: number) => { channel: Channel; user: User },
  rollCount: number,
): Promise<void> {
  const { channel, user } = createContext(0);
  const moderator = { channel, user: { ...user, permissions: MANAGER } };
  await bot.sendCommand("race open", {}, moderator);
  const lobby = await bot.sendCommand("note", { square: 3, text: "Do this. ".repeat(30) }, moderator);
  await bot.pressButton(await bot.pressButton(lobby, "Join", createContext(1).user), "Start", moderator.user);
  for (let seat = 1; seat <= rollCount; seat++) {
    const { text } = await bot.sendCommand("roll", {}, createContext(seat));
    if (text.includes("**Done**"))
      await bot.pressButton(await bot.sendCommand("race done", {}, createContext(seat)), "Approve", moderator.user);
  }
}

/** 4,000 channels, each with its own board and 25 users. Every tenth uses the picture style; every fifth is a race. */
export async function runSoakTest(): Promise<void> {
  const [channelCount, seatCount, roundCount, batchSize] = [4000, 25, 4, 200];
  const harness = await Harness.start();
  const samples: string[] = [];
  for (let batchStart = 0; batchStart < channelCount; batchStart += batchSize) {
    await runConcurrently(batchSize, 16, async (offset) => {
      const channelIndex = batchStart + offset;
      const channel = createTextChannel(channelIndex, String(200000000000000000n + BigInt(channelIndex % 500)));
      const createContext = (seat: number) => ({ channel, user: createUser(seatCount * channelIndex + seat) });
      const displayOptions = { style: channelIndex % 10 === 0 ? "picture" : "emoji" };
      await harness.bot.sendCommand(
        "new",
        { size: BOARD_SIZES[channelIndex % BOARD_SIZES.length]!, ...displayOptions },
        createContext(0),
      );
      if (channelIndex % 5 === 1) return simulateRace(harness, createContext, seatCount * roundCount);
      for (let roll = 0; roll < seatCount * roundCount; roll++) {
        const { isEphemeral, text } = await harness.bot.sendCommand("roll", {}, createContext(roll % seatCount));
        if (isEphemeral && !text.includes("over")) throw new Error(`Roll rejected: ${text}`);
      }
    });
    samples.push((await harness.getUsage()).rssMiB.toFixed(0));
  }
  printResult("MiB after each 20,000 of 400,000 rolls", samples.join(" "));
  await harness.stop();
}
