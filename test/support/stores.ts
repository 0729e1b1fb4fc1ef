import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pg from "pg";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../src/storage/database/open.js";
import { parseStoreUrl } from "../../src/storage/database/store-url.js";
import { POSTGRES_BIN } from "../fake-discord/postgres.js";
import { getPostgres } from "./postgres.js";
import { createTempDirectory } from "./processes.js";

async function connectAndQuery(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql);
  return client;
}

/** Each function in `faults` injects a fault, and resolves to a function that clears it. */
export const SQLITE = {
  name: "SQLite",
  isAvailable: true,
  createUrl: async () => `sqlite://${join(createTempDirectory(), "snl.sqlite")}`,
  faults: {
    async locked(url) {
      const connection = new DatabaseSync(url.replace("sqlite://", ""));
      connection.exec("BEGIN IMMEDIATE");
      return async () => connection.close();
    },
    ...(process.platform === "linux" && {
      async full(_, bot) {
        const setFileSizeLimit = (size) => execFileSync("prlimit", [`--pid=${bot.child.pid}`, `--fsize=${size}:`]);
        setFileSizeLimit(0);
        return async () => setFileSizeLimit("unlimited");
      },
    }),
  },
};

export const POSTGRES = {
  name: "PostgreSQL",
  isAvailable: Boolean(POSTGRES_BIN),
  createUrl: async () => (await getPostgres()).createDatabase(),
  faults: {
    async locked(url) {
      const client = await connectAndQuery(url, "BEGIN; LOCK keyv IN EXCLUSIVE MODE");
      return () => client.end();
    },
    // A trigger raises the `disk_full` error on every insert.
    async full(url) {
      const client = await connectAndQuery(
        url,
        `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE TRIGGER no_room BEFORE INSERT ON keyv EXECUTE FUNCTION no_room()`,
      );
      return () => client.query("DROP TRIGGER no_room ON keyv").then(() => client.end());
    },
    async stopped() {
      const server = await getPostgres();
      server.stop();
      return async () => server.start();
    },
    async frozen() {
      const server = await getPostgres();
      server.signalAll("STOP");
      return async () => server.signalAll("CONT");
    },
  },
};

export const STORES = [SQLITE, POSTGRES];

/** Opens the database at `url` without the writer lock, and closes it when the test finishes. */
export async function openTestDatabase(url) {
  const database = await openDatabase(parseStoreUrl(url, "URL"));
  onTestFinished(() => database.close());
  return database;
}
