import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAIN_PATH, waitUntil } from "../fake-discord/bot.js";
import { APP_ID, createCommandData, GUILD_ID } from "../fake-discord/interactions.js";
import { findFreePort } from "../fake-discord/postgres.js";
import { createBot, ENCODINGS, startBot, startFakeDiscord } from "../support/processes.js";

async function expectFatalError(bot, message) {
  expect(await bot.waitForExit()).toBe(1);
  expect(bot.output).toMatch(message);
  expect(bot.output).not.toMatch(/\s{4}at |hunter2/);
}

test("start prints the invite link and the store's absolute path", async () => {
  const bot = await startBot();
  expect(bot.output).toContain(`client_id=${APP_ID}&scope=bot+applications.commands&permissions=0`);
  expect(bot.output).toContain(realpathSync(bot.storePath));
  expect(await bot.kill("SIGTERM")).toBe(0);
});

test.each(Object.entries(ENCODINGS))("a .env in %s is read", async (_, encode) => {
  const discord = await startFakeDiscord();
  const bot = createBot(discord, { DISCORD_TOKEN: "" });
  writeFileSync(
    join(bot.workingDirectory, ".env"),
    encode(`DISCORD_TOKEN=${discord.token}\nDISCORD_GUILD_ID=\nSNL_STORE="sqlite://é/ours.db"\n`),
  );
  await bot.launch();
  expect(bot.output).toContain(join("é", "ours.db"));
});

test("quotes around an environment variable's value are stripped", async () => {
  const discord = await startFakeDiscord();
  const bot = await createBot(discord, {
    DISCORD_TOKEN: `"${discord.token}"`,
    SNL_STORE: "'sqlite://ours.db'",
  }).launch();
  expect(bot.output).toMatch(/ours\.db\n/);
});

test("register waits until the bot is invited to DISCORD_GUILD_ID, then exits", async () => {
  const discord = await startFakeDiscord();
  discord.faults.push({ path: /commands$/, status: 403, code: 50001 });
  const bot = createBot(discord, { DISCORD_GUILD_ID: GUILD_ID }, [MAIN_PATH, "register"]);
  bot.spawn();
  expect(await bot.waitForExit()).toBe(0);
  expect(bot.output).toMatch(/Invite the bot.*\n.*Waiting.*\nRegistered/);
  expect([...discord.commandScopes]).toEqual([`/applications/${APP_ID}/guilds/${GUILD_ID}/commands`]);
});

test("setting or unsetting DISCORD_GUILD_ID leaves exactly one /snl registration", async () => {
  const bot = await startBot();
  const { discord } = bot;
  bot.env = { DISCORD_GUILD_ID: GUILD_ID };
  await bot.restart();
  const sendGuildCommand = () =>
    discord.sendInteraction(2, { ...createCommandData(discord.command, "help", {}), guild_id: GUILD_ID }, {});
  await sendGuildCommand();
  await bot.kill("SIGTERM");
  expect([...discord.commandScopes]).toEqual([`/applications/${APP_ID}/guilds/${GUILD_ID}/commands`]);

  bot.env = {};
  await bot.launch();
  await sendGuildCommand();
  await bot.kill("SIGTERM");
  expect([...discord.commandScopes]).toEqual([`/applications/${APP_ID}/commands`]);
});

describe("login failures are logged", () => {
  test("a gateway that refuses connections", async () => {
    const discord = await startFakeDiscord();
    discord.gatewayUrl = `ws://127.0.0.1:${await findFreePort()}`;
    const bot = createBot(discord);
    bot.spawn();
    await waitUntil(() => bot.output.includes('"tries":2'));
    expect(bot.output).toContain("No connection to Discord's gateway");
  });

  test("a long Retry-After header", async () => {
    const discord = await startFakeDiscord();
    discord.faults.push({ path: /gateway/, status: 429, retryAfter: 3600 });
    const bot = createBot(discord);
    bot.spawn();
    await waitUntil(() => bot.output.includes("asked the bot to wait"));
    expect(bot.output).toContain('"seconds":3600');
  });

  test("an exhausted session start limit", async () => {
    const bot = createBot(Object.assign(await startFakeDiscord(), { remainingLoginCount: 0 }));
    bot.spawn();
    await expectFatalError(bot, /used up Discord's logins .* after 20\d\d-/);
  });
});

describe("a fatal error prints one message and exits with a non-zero code", () => {
  test.each([
    ["start", { DISCORD_TOKEN: undefined }, /not set.*Reset Token.*snl play/s],
    ["start", { DISCORD_TOKEN: "hunter2" }, /refused DISCORD_TOKEN.*snl play/s],
    ["register", { DISCORD_TOKEN: "hunter2" }, /refused DISCORD_TOKEN.*snl play/s],
    ["start", { DISCORD_TOKEN: "“hunter2”" }, /stray character/],
    ["start", { DISCORD_GUILD_ID: "My server" }, /DISCORD_GUILD_ID must/],
    ["start", { DISCORD_API_URL: "127.0.0.1" }, /DISCORD_API_URL must/],
    ["start", { SNL_SHARDS: "4-8/8" }, /SNL_SHARDS must/],
    ["start", { LOG_LEVEL: "loud" }, /LOG_LEVEL must be one of/],
    ["start", { SNL_STORE: "redis://me:hunter2@127.0.0.1" }, /SNL_STORE must/],
    ["start", { SNL_STORE: "postgres://127.0.0.1:1/hunter2@127.0.0.1/snl" }, /percent-encoded/],
    ["start", { SNL_STORE: "sqlite://a-file/snl.sqlite" }, /Cannot use the store at .*a-file/],
    ["start", { SNL_STORE: "sqlite://a-folder" }, /Cannot use the store at .*a-folder/],
    ["start", { SNL_STORE: "sqlite://a-file" }, /Cannot use the store .*not a database/],
  ])("%s with %j", async (subcommand, env, message) => {
    const bot = createBot(await startFakeDiscord(), env, [MAIN_PATH, subcommand]);
    writeFileSync(join(bot.workingDirectory, "a-file"), "This is not a database, and is long enough to tell.");
    mkdirSync(join(bot.workingDirectory, "a-folder"));
    bot.spawn();
    await expectFatalError(bot, message);
    expect(bot.discord.violations.splice(0).length, "a refused token is tried once").toBeLessThanOrEqual(1);
  });

  test("Discord or PostgreSQL is unreachable", async () => {
    const [stoppedDiscord, discord] = [await startFakeDiscord(), await startFakeDiscord()];
    const { href, host } = new URL(stoppedDiscord.api);
    await stoppedDiscord.stop();
    for (const [env, message] of [
      [{ DISCORD_API_URL: href }, /Could not reach Discord/],
      [{ SNL_STORE: `postgres://me:hunter2@${host}/snl` }, /Cannot use the store at postgres:.*ECONNREFUSED/],
    ]) {
      const bot = createBot(discord, env);
      bot.spawn();
      await expectFatalError(bot, message);
    }
  });

  test("the gateway rejects the token, at startup or later", async () => {
    const bot = await startBot();
    const { gateway } = bot.discord;
    gateway.token = "reset";
    gateway.closeConnections();
    await expectFatalError(bot, /refused DISCORD_TOKEN/);
    bot.spawn();
    await expectFatalError(bot, /refused DISCORD_TOKEN/);
    expect(gateway.identifyCount).toBe(2);
  });
});

test("a failed registration is retried, and does not stop the bot", async () => {
  const discord = await startFakeDiscord();
  discord.faults.push(...Array(4).fill({ path: /commands$/, status: 500 }));
  const bot = await createBot(discord).launch();
  await waitUntil(() => bot.output.includes("Could not register"));
  expect((await bot.sendCommand("help")).isEphemeral).toBe(true);
});

test.skipIf(process.platform === "win32")("a bot that npm started stops when npm's shell is stopped", async () => {
  const bot = createBot(await startFakeDiscord(), { npm_lifecycle_event: "start" });
  await bot.launch(["sh", "-c", '"$@"; exit', "sh", process.execPath]);
  await bot.sendCommand("new");
  // `kill` resolves only after the bot, as well as the shell, has closed its output streams.
  await bot.kill("SIGTERM");
  await bot.launch();
  expect((await bot.sendCommand("board")).isEphemeral).toBe(false);
});

test.runIf(process.platform === "linux")(
  "with its log on a full disk, the bot keeps serving requests and stops on SIGTERM",
  async () => {
    const discord = await startFakeDiscord();
    const bot = createBot(discord);
    bot.spawn(["sh", "-c", 'exec "$@" >/dev/full 2>&1', "sh", process.execPath]);
    await waitUntil(() => discord.command);
    discord.gateway.dispatch("INTERACTION_CREATE", {});
    expect((await bot.sendCommand("new")).isEphemeral).toBe(false);
    expect(await bot.kill("SIGTERM")).toBe(0);
  },
);
