import { requireNoArguments } from "./arguments.js";
import { readConfig } from "./config.js";

/** Reads the config before importing discord.js, so that a configuration error is reported without that delay. */
export async function runSubcommand(args: string[]): Promise<void> {
  requireNoArguments(args);
  const config = readConfig();
  const { serveUntilStopped } = await import("./serve.js");
  await serveUntilStopped(config);
}
