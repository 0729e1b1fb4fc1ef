import { chmodSync, closeSync, constants, mkdirSync, openSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import KeyvSqlite, { type SqliteDriver } from "@keyv/sqlite";
import { LRUCache } from "lru-cache";
import { Refusal } from "../../engine/refusal.js";
import { createKeyv, type Database, PAGE_SIZE, runInTransaction } from "./database.js";

const BUSY_RETRY = { timeoutMs: 1000, delayMs: 20 };
/** The `user_version` value that means user data has been erased since the last VACUUM. */
const NEEDS_VACUUM = 1;

function isBusyError(error: unknown): boolean {
  return error instanceof Error && /database is locked/.test(error.message);
}

/** The adapter's own `node:sqlite` driver prepares every statement anew, and blocks while the database is busy. */
const driver: SqliteDriver = {
  name: "custom",
  async connect({ filename }) {
    const connection = new DatabaseSync(filename);
    const statements = new LRUCache<string, StatementSync>({ max: 64, memoMethod: (sql) => connection.prepare(sql) });
    // SQLite's built-in busy timeout would block the event loop, and therefore every other channel.
    const query = async (sql: string, ...parameters: unknown[]): Promise<unknown[]> => {
      for (let elapsedMs = 0; ; elapsedMs += BUSY_RETRY.delayMs) {
        try {
          return statements.memo(sql).all(...(parameters as SQLInputValue[]));
        } catch (error) {
          if (!isBusyError(error) || elapsedMs >= BUSY_RETRY.timeoutMs) throw error;
          await sleep(BUSY_RETRY.delayMs);
        }
      }
    };
    try {
      // On macOS, a plain fsync does not flush the drive's cache, hence `fullfsync`.
      for (const pragma of ["journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"]) {
        await query(`PRAGMA ${pragma}`);
      }
    } catch (error) {
      connection.close();
      throw error;
    }
    return { query, close: async () => connection.close() };
  },
};

/** Creates `path` with mode 0600 if it does not exist. SQLite gives its journal the same mode. */
function createOwnerOnlyFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Do not open an existing file: closing any descriptor of it would release this process's locks on it.
  if (!statSync(path, { throwIfNoEntry: false })) closeSync(openSync(path, "a", 0o600));
}

/** Sets mode 0600 if this user owns `path` and it grants "other" access. A file shared only by group is unchanged. */
function restrictFileMode(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && stats.uid === process.getuid?.() && stats.mode & constants.S_IRWXO) chmodSync(path, 0o600);
}

export async function openSqlite(path: string): Promise<Database> {
  createOwnerOnlyFile(path);
  const adapter = new KeyvSqlite({ uri: `sqlite://${path}`, driver, iterationLimit: PAGE_SIZE });
  await adapter.ready;
  const keyv = createKeyv(adapter);
  let lockConnection: DatabaseSync | undefined;

  const query = <Row>(sql: string, ...parameters: unknown[]): Promise<Row[]> =>
    adapter.query(sql.replace(/\$\d+/g, "?"), ...parameters) as Promise<Row[]>;

  /** Only VACUUM removes the stale copies of rows that moved between pages. It would block a running bot. */
  async function vacuumIfNeeded(): Promise<void> {
    const [row] = await query<{ user_version: number }>("PRAGMA user_version");
    if (row?.user_version !== NEEDS_VACUUM) return;
    await query("VACUUM");
    await query("PRAGMA user_version = 0");
  }

  /**
   * If the previous writer locked a different lock file and has not closed the store, it may still hold that deleted
   * file. Leaving WAL mode detects this, as it succeeds only if no other connection is open.
   */
  async function checkLockFile(lockPath: string): Promise<void> {
    const inode = String(statSync(lockPath, { bigint: true }).ino);
    await query("CREATE TABLE IF NOT EXISTS lock_file (id INTEGER PRIMARY KEY, inode TEXT)");
    const [previous] = await query<{ inode: string }>("SELECT inode FROM lock_file");
    if (previous?.inode === inode) return;
    if (previous) for (const mode of ["DELETE", "WAL"]) await query(`PRAGMA journal_mode = ${mode}`);
    await query("REPLACE INTO lock_file VALUES (1, $1)", inode);
  }

  return {
    keyv,
    location: path,
    // The lock is an open transaction on a sibling file, which the OS releases however the process exits.
    async acquireWriterLock() {
      const realPath = realpathSync(path);
      createOwnerOnlyFile(`${realPath}.lock`);
      const connection = new DatabaseSync(`${realPath}.lock`);
      try {
        connection.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
        await checkLockFile(`${realPath}.lock`);
      } catch (error) {
        connection.close();
        if (!isBusyError(error)) throw error;
        throw new Refusal(`Another snl is already using ${path}. Stop it, or give this one its own SNL_STORE.`);
      }
      lockConnection = connection;
      for (const suffix of ["", "-wal", "-shm", ".lock", ".lock-journal"]) restrictFileMode(realPath + suffix);
    },
    runTransaction: (operation) => runInTransaction(query, "BEGIN", operation),
    query,
    async purgeDeletedData() {
      await query(`PRAGMA user_version = ${NEEDS_VACUUM}`);
      await query("PRAGMA wal_checkpoint(TRUNCATE)");
    },
    async close() {
      try {
        if (lockConnection) await query("DELETE FROM lock_file").then(vacuumIfNeeded);
      } finally {
        await keyv.disconnect();
        lockConnection?.close();
      }
    },
  };
}
