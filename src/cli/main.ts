#!/usr/bin/env node
import { createRequire } from "node:module";
import { inspect } from "node:util";
import { redactSecrets, stripControlCharacters } from "../adapters/terminal/sanitize.js";
import { Refusal } from "../engine/refusal.js";

const USAGE = `Snakes and Ladders for Discord

  snl start               Run the bot, with settings from the environment or .env
  snl play [--store URL]  Play in this terminal, with no token
  snl replay FILE         Print the result lines for a file of instructions, or - for standard input
  snl analyze FILE        Work out how a board plays
      [--size N] [--finish exact|bounce|pass] [--sides N] [--again] [--enter] [--pick]
      [--square-column NAME] [--task-column NAME] [--to-column NAME] [--stop-column NAME]
      [--players N] [--json] [--picture OUT]
  snl register            Register /snl with Discord, and exit
  snl copy FROM TO        Copy one store into an empty one, given their URLs
  snl forget SERVER [USER] [--store URL]
                          Delete a server's data, or what it holds about one person, given their ids`;

/** Loaded on demand, so that `replay` does not wait for discord.js. */
const SUBCOMMANDS = new Map<string, () => Promise<{ runSubcommand(args: string[]): Promise<void> }>>([
  ["start", () => import("./start.js")],
  ["play", () => import("./play.js")],
  ["replay", () => import("./replay.js")],
  ["analyze", () => import("./analyze.js")],
  ["register", () => import("./register.js")],
  ["copy", () => import("./copy.js")],
  ["forget", () => import("./forget.js")],
]);

async function main([name = "help", ...args]: string[]): Promise<void> {
  if (name === "help" || [name, ...args].some((arg) => arg === "--help" || arg === "-h")) return console.log(USAGE);
  if (name === "--version") return console.log(createRequire(import.meta.url)("#package").version);
  const loadModule = SUBCOMMANDS.get(name);
  if (!loadModule)
    throw new Refusal(
      `There is no ${/^[a-z-]{1,12}$/i.test(name) ? `command "${name}"` : "such command"}.\n\n${USAGE}`,
    );
  await (await loadModule()).runSubcommand(args);
}

// Ignore write errors, which must not stop the bot: a reader such as `head` may close the pipe, or the disk may fill.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await main(process.argv.slice(2));
} catch (error) {
  console.error(stripControlCharacters(redactSecrets(error instanceof Refusal ? error.message : inspect(error))));
  process.exitCode = 1;
}
// Exit once the output is flushed: a socket that is still retrying must not keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
