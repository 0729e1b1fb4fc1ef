import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { pipeline } from "node:stream/promises";
import { Harness, hasEmojiBoard, openMatches, printResult, runAtFixedRate, sleepUntil } from "./harness.js";

const PACKET_BYTES = 1400;

/** Starts a loopback proxy to `port`. Its connections share an upload rate of `kbitsPerSecond`, packet by packet. */
async function startThrottledProxy(port: number, kbitsPerSecond: number): Promise<Server> {
  let nextSendAt = 0;
  async function* throttleChunks(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      for (let offset = 0; offset < chunk.length; offset += PACKET_BYTES) {
        const packet = chunk.subarray(offset, offset + PACKET_BYTES);
        nextSendAt = Math.max(nextSendAt, performance.now() - 2) + (8 * packet.length) / kbitsPerSecond;
        await sleepUntil(nextSendAt);
        yield packet;
      }
    }
  }
  const server = createServer((bot) => {
    const discord = connect(port, "127.0.0.1");
    // Either peer may close the connection.
    Promise.all([pipeline(bot, throttleChunks, discord), pipeline(discord, bot)]).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Ten picture rolls a second need about 8 Mbit/s. A reply that misses Discord's 3 s deadline fails the run. */
export async function benchmarkLimitedBandwidth(): Promise<void> {
  for (const kbitsPerSecond of [1000, 4000, 20_000]) {
    const harness = await Harness.start();
    const matches = await openMatches(harness, 0, 40, { style: "picture" });
    const apiUrl = new URL(harness.bot.discord.api);
    const proxy = await startThrottledProxy(Number(apiUrl.port), kbitsPerSecond);
    apiUrl.port = String((proxy.address() as AddressInfo).port);
    harness.bot.env = { ...harness.bot.env, DISCORD_API_URL: apiUrl.href };
    await harness.bot.restart();

    const rolls = await runAtFixedRate(10, 12, (index) => matches[index % matches.length]!.roll());
    const imageCount = rolls.filter(({ result }) => !hasEmojiBoard(result)).length;
    printResult(
      `10 picture rolls a second through ${kbitsPerSecond} kbit/s`,
      `${imageCount} of ${rolls.length} keep their picture; the slowest takes ${Math.max(...rolls.map(({ ms }) => ms)).toFixed(0)} ms`,
    );
    await harness.stop();
    proxy.close();
  }
}
