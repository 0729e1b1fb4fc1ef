import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openForWriting } from "../../src/storage/database/open.js";
import { parseStoreUrl } from "../../src/storage/database/store-url.js";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { findFreePort, NON_ROOT_SPAWN_OPTIONS } from "../fake-discord/postgres.js";
import { getPostgres } from "../support/postgres.js";
import { runCli, startBot } from "../support/processes.js";
import { openTestDatabase, POSTGRES } from "../support/stores.js";
import { ASHA, BEN, openMatch, playToWin, TestChannel, TestEnvironment } from "../support/test-channel.js";

const PGBOUNCER = "/usr/sbin/pgbouncer";

/**
 * Starts a TCP proxy to `url`. `disconnect` closes one side of the connection that holds the advisory locks,
 * without notifying the other side.
 */
async function startProxy(url) {
  const target = new URL(url);
  const connections = [];
  const proxy = createServer((client) => {
    const connection = { client, server: connect(Number(target.port), "127.0.0.1") };
    connections.push(connection);
    for (const [from, to] of [
      [client, connection.server],
      [connection.server, client],
    ]) {
      from.on("error", () => {});
      from.on("data", (bytes) => {
        connection.holdsLocks ||= bytes.includes("pg_try_advisory_lock");
        if (!connection.isDisconnected) to.write(bytes);
      });
      from.on("close", () => connection.isDisconnected || to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => {
    for (const { client, server } of connections) for (const socket of [client, server]) socket.destroy();
    proxy.close();
  });
  return {
    url: `${url.replace(`:${target.port}/`, `:${proxy.address().port}/`)}?sslmode=disable`,
    disconnect: (side) =>
      Object.assign(
        connections.findLast(({ holdsLocks }) => holdsLocks),
        { isDisconnected: true },
      )[side].destroy(),
  };
}

async function acquireWriterLock(url) {
  const database = await openForWriting(parseStoreUrl(url, "URL"));
  onTestFinished(() => database.close());
  return database;
}

describe.skipIf(!POSTGRES.isAvailable)("the writer lock on PostgreSQL", () => {
  test("a bot whose lock was acquired by another process writes nothing more, and exits", async () => {
    const url = await POSTGRES.createUrl();
    const proxy = await startProxy(url);
    const bot = await startBot({ SNL_STORE: proxy.url });
    await bot.sendCommand("new", { board: "empty" });
    const environment = new TestEnvironment(await openTestDatabase(url));
    const before = await environment.dumpStore();

    bot.child.kill("SIGSTOP");
    proxy.disconnect("server");
    await acquireWriterLock(url);
    const rolls = Promise.allSettled([1, 2, 3].map((n) => bot.sendCommand("roll", { n })));
    bot.child.kill("SIGCONT");
    expect([await bot.waitForExit(), bot.output]).toEqual([1, expect.stringContaining("Another snl is already")]);
    bot.discord.failUnanswered();
    expect((await rolls).flatMap(({ value }) => (value ? getResultLines(value) : []))).toEqual([]);
    expect(await environment.dumpStore()).toBe(before);
  });

  test.each(["server", "client"])(
    "without contention, the lock is reacquired after the %s side disconnects",
    async (side) => {
      const proxy = await startProxy(await POSTGRES.createUrl());
      const database = await acquireWriterLock(proxy.url);
      const channel = await openMatch([ASHA], {}, new TestChannel(new TestEnvironment(database)));
      const { epoch } = database.lease;
      proxy.disconnect(side);
      await waitUntil(() => database.lease.epoch === epoch + 2);
      expect((await channel.rollDice(ASHA, 3)).results).toEqual(["Player 1 -> 3"]);
    },
  );

  test("a move that another bot made while the lock was lost is preserved", async () => {
    const url = await POSTGRES.createUrl();
    const proxy = await startProxy(url);
    const database = await acquireWriterLock(proxy.url);
    const channel = new TestChannel(new TestEnvironment(database));
    channel.environment.restart({ hasCache: true });
    await openMatch([ASHA], {}, channel);
    const { epoch } = database.lease;
    proxy.disconnect("client");
    const other = new TestChannel(
      Object.assign(new TestEnvironment(await openTestDatabase(url)), { requestCount: 100 }),
    );
    await other.rollDice(ASHA, 3);
    await waitUntil(() => database.lease.epoch === epoch + 2);
    expect((await channel.rollDice(ASHA, 2)).results).toEqual(["Player 1 -> 5"]);
  });

  test.each([
    ["channel:1", 2],
    ["scores:server", 1],
  ])(
    "a roll that was reading %s when the lock was lost is not written after it is reacquired",
    async (lockLossKey, value) => {
      const proxy = await startProxy(await POSTGRES.createUrl());
      const database = await acquireWriterLock(proxy.url);
      const channel = new TestChannel(new TestEnvironment(database));
      await playToWin(channel, [ASHA, BEN], { finish: false });
      const { store } = database.keyv;
      const get = store.get.bind(store);
      store.get = async (key) => {
        if (key !== lockLossKey) return get(key);
        store.get = get;
        const [stale, { epoch }] = [await get(key), database.lease];
        proxy.disconnect("client");
        await waitUntil(() => database.lease.epoch > epoch);
        await database.lease.confirm();
        return stale;
      };
      await channel.expectUserError(() => channel.rollDice(ASHA, value), /went wrong/);
    },
  );
});

test.skipIf(!POSTGRES.isAvailable)("a terminated idle connection does not crash the process", async () => {
  const url = await POSTGRES.createUrl();
  const [database, other] = [await openTestDatabase(url), await openTestDatabase(url)];
  await database.keyv.set("key", 1);
  const terminated = await other.query(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'",
  );
  expect(terminated).toHaveLength(1);
  // vitest fails the run on an uncaught exception.
  await waitUntil(async () => (await database.keyv.get("key").catch(() => {})) === 1);
});

describe.skipIf(!POSTGRES.isAvailable)("psql-compatible URLs", () => {
  const expectPlaySucceeds = (url) =>
    expect(runCli(["play", "--store", url], "new board:empty\nroll 4\n")).toMatchObject({
      stderr: "",
      text: expect.stringContaining("Player 1 -> 4"),
    });

  test("sslmode=require accepts a self-signed certificate, and verify-full rejects it", async () => {
    const url = await POSTGRES.createUrl();
    expectPlaySucceeds(`${url}?sslmode=require`);
    expect(runCli(["play", "--store", `${url}?sslmode=verify-full`], "").stderr).toMatch(/self.signed/);
  });

  test.each([
    ["", true],
    ["?sslmode=prefer", true],
    ["?sslmode=allow", false],
    ["?sslmode=disable", false],
  ])("with the query %j, TLS is %s", async (query, ssl) => {
    const database = await openTestDatabase((await POSTGRES.createUrl()) + query);
    expect(await database.query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")).toEqual([{ ssl }]);
  });

  test("each form of Unix socket URL connects", async () => {
    const { directory, port } = await getPostgres();
    const createDatabasePath = async () => new URL(await POSTGRES.createUrl()).pathname;
    expectPlaySucceeds(`postgres://snl@${await createDatabasePath()}?host=${directory}&port=${port}`);
    expectPlaySucceeds(`postgresql://${await createDatabasePath()}?host=${directory}&port=${port}&user=snl`);
    expectPlaySucceeds(`postgres://snl@${encodeURIComponent(directory)}:${port}${await createDatabasePath()}`);
  });

  test.skipIf(!existsSync(PGBOUNCER))("a URL for PgBouncer in session mode, without TLS, connects", async () => {
    const [server, port, url] = [await getPostgres(), await findFreePort(), await POSTGRES.createUrl()];
    const configPath = join(server.directory, "pgbouncer.ini");
    writeFileSync(
      configPath,
      `[databases]\n* = host=127.0.0.1 port=${server.port} user=snl\n[pgbouncer]\nlisten_addr = 127.0.0.1\n` +
        `listen_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = session\n`,
    );
    const pgBouncer = spawn(PGBOUNCER, [configPath], NON_ROOT_SPAWN_OPTIONS);
    onTestFinished(() => void pgBouncer.kill("SIGKILL"));
    let log = "";
    pgBouncer.stderr.on("data", (text) => (log += text));
    await waitUntil(() => log.includes("process up"));
    expectPlaySucceeds(url.replace(`:${server.port}/`, `:${port}/`));
  });
});
