import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { BotProcess, MAIN_PATH } from "../fake-discord/bot.js";
import { FakeDiscord } from "../fake-discord/discord.js";
import { createUser, MANAGER } from "../fake-discord/interactions.js";

/** Starts a `FakeDiscord` for the current test, which fails if any request violates Discord's API contract. */
export async function startFakeDiscord() {
  const discord = await FakeDiscord.start();
  onTestFinished(async () => {
    await discord.stop();
    expect(discord.violations).toEqual([]);
  });
  return discord;
}

/** The tests start hundreds of processes, each of which would compile the same modules. */
const COMPILE_CACHE_ENV = { NODE_COMPILE_CACHE: resolve("node_modules/.cache/compile") };

/** Creates a `BotProcess` without starting it, and disposes of it when the test finishes. */
export function createBot(discord, env, args) {
  const bot = new BotProcess(discord, { ...COMPILE_CACHE_ENV, ...env }, args);
  onTestFinished(() => bot.dispose());
  return bot;
}

export async function startBot(env) {
  return createBot(await startFakeDiscord(), env).launch();
}

/**
 * Returns a function that resolves to one bot for a whole test file, since starting one takes longer than most tests.
 * After each test, the default guild's data is erased, and any request that broke Discord's rules fails that test.
 */
export function createSharedBotGetter() {
  let sharedBot;
  afterAll(async () => {
    await sharedBot?.dispose();
    await sharedBot?.discord.stop();
  });
  return async () => {
    sharedBot ??= await new BotProcess(await FakeDiscord.start(), COMPILE_CACHE_ENV).launch();
    sharedBot.discord.messages.clear();
    sharedBot.discord.requests.length = 0;
    onTestFinished(async () => {
      sharedBot.discord.faults.length = 0;
      const user = createUser(99, "Owner", MANAGER);
      const question = await sharedBot.sendCommand("forget", { everything: true }, { user });
      await sharedBot.pressButton(question, "Confirm", user);
      expect(sharedBot.discord.violations.splice(0)).toEqual([]);
    });
    return sharedBot;
  };
}

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "snl-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Synchronously runs a CLI subcommand that needs no Discord connection, with `input` as standard input. */
export function runCli(args, input, cwd = createTempDirectory()) {
  const env = { PATH: process.env.PATH, TMPDIR: cwd, ...COMPILE_CACHE_ENV };
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN_PATH, ...args], {
    input,
    cwd,
    env,
    encoding: "utf8",
  });
  return { status, text: stdout, stderr };
}

/** Text encoders, by the name of the file encoding. */
export const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "CRLF with a byte-order mark": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
