import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { type ClientBase, type DatabaseError, Pool } from "pg";
import { parse } from "pg-connection-string";
import { createKeyv, createLeaseExpiredError, type Database, runInTransaction } from "./database.js";
import { PostgresAdapter } from "./postgres-adapter.js";
import { ShardLease } from "./shard-lease.js";

/**
 * Timeouts must be server-side. After a client-side timeout, the channel lock would be released while the write could
 * still commit and overwrite a newer one. PgBouncer rejects these settings as startup parameters.
 */
const SET_TIMEOUTS_SQL = "SET statement_timeout = 5000; SET lock_timeout = 1500";

/** The directories that psql searches if a URL has no host: Debian's and Red Hat's, then PostgreSQL's default. */
const SOCKET_DIRECTORIES = ["/var/run/postgresql", "/tmp"];

/** The `sslmode` values that make psql fall back, each with the modes that it tries, in order. */
const SSL_FALLBACKS: Record<string, string[]> = { prefer: ["prefer", "disable"], allow: ["disable", "prefer"] };

/** Returns the connection strings with which pg makes the attempts that psql would make for `url`, in order. */
function getConnectionStrings(url: string): string[] {
  const { env } = process;
  const useLibpqCompat = !/[?&]uselibpqcompat=/.test(url);
  const { host, port, user, ssl, sslmode } = parse(url, { useLibpqCompat });
  const extraParameters = new URLSearchParams(useLibpqCompat ? { uselibpqcompat: "true" } : {});
  const socketName = `.s.PGSQL.${port || env.PGPORT || 5432}`;
  const socketDirectory = SOCKET_DIRECTORIES.find((directory) => existsSync(`${directory}/${socketName}`));
  if (!host && !env.PGHOST && socketDirectory) extraParameters.set("host", socketDirectory);
  if (!user && !env.PGUSER && !env.USER) extraParameters.set("user", userInfo().username);
  const baseUrl = `${url}${url.includes("?") ? "&" : "?"}${extraParameters.toString()}`;
  if (/[?&]uselibpqcompat=false/.test(url) || (typeof ssl === "boolean" && !sslmode)) return [baseUrl];
  const isSocket = (host || env.PGHOST || socketDirectory)?.startsWith("/");
  const mode = isSocket ? "disable" : (sslmode as string | undefined) || env.PGSSLMODE || "prefer";
  return (SSL_FALLBACKS[mode] ?? [mode]).map((attemptMode) => `${baseUrl}&sslmode=${attemptMode}`);
}

/** Tries the next of `connectionStrings` if the server has no TLS, or its pg_hba.conf rejects the kind of connection. */
async function connectPool([connectionString, ...fallbacks]: string[]): Promise<Pool> {
  const pool = new Pool({
    connectionString,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    connectionTimeoutMillis: 5000,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its types do not say so
    onConnect: (client: ClientBase) => client.query(SET_TIMEOUTS_SQL),
  });
  // The pool replaces an idle connection that drops. Without a listener, its `error` event would crash the process.
  pool.on("error", () => {});
  try {
    (await pool.connect()).release();
    return pool;
  } catch (error) {
    await pool.end();
    const { code, message } = error as DatabaseError;
    if (fallbacks.length > 0 && (code === "28000" || message.includes("does not support SSL")))
      return connectPool(fallbacks);
    throw error;
  }
}

export async function openPostgres(url: string, location: string): Promise<Database> {
  const pool = await connectPool(getConnectionStrings(url));
  let lease: ShardLease | undefined;
  let transactionClient: ClientBase | undefined;

  async function query<Row>(sql: string, ...parameters: unknown[]): Promise<Row[]> {
    if (lease && !transactionClient && !sql.startsWith("SELECT")) return (await lease.write(sql, parameters)) as Row[];
    return (await (transactionClient ?? pool).query(sql, parameters)).rows;
  }

  const adapter = new PostgresAdapter(query);
  try {
    await adapter.createTable();
  } catch (error) {
    await pool.end();
    throw error;
  }

  return {
    keyv: createKeyv(adapter),
    location,
    async acquireWriterLock(shards = { first: 0, last: 0, count: 1 }) {
      lease = new ShardLease(pool, shards);
      await lease.confirm();
    },
    get lease() {
      return lease;
    },
    async runTransaction(operation) {
      // Use one connection for the whole transaction, since the pool would silently replace one that dropped.
      const client = await pool.connect();
      client.on("error", () => {});
      transactionClient = client;
      const epoch = lease?.epoch;
      try {
        return await runInTransaction(query, "BEGIN ISOLATION LEVEL REPEATABLE READ", async () => {
          const result = await operation();
          if (lease?.epoch !== epoch) throw createLeaseExpiredError(epoch, lease?.epoch);
          return result;
        });
      } finally {
        transactionClient = undefined;
        client.release(true);
      }
    },
    query,
    async close() {
      await lease?.release();
      await pool.end();
    },
  };
}
