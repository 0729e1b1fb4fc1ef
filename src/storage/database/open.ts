import { existsSync } from "node:fs";
import { Refusal } from "../../engine/refusal.js";
import type { Database, ShardRange } from "./database.js";
import { openSqlite } from "./sqlite.js";
import type { StoreAddress } from "./store-url.js";

/** Present in a store from the start of a copy into it until that copy completes. */
export const UNFINISHED_COPY_KEY = "copying";

/** Converts any error from `operation` to a `Refusal` that names the store's `location`. */
async function wrapStoreErrors<T>({ location }: StoreAddress, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Refusal(
      `Cannot use the store at ${location}: ${message || code}. Check that it can be reached and written.`,
    );
  }
}

export function openDatabase(address: StoreAddress): Promise<Database> {
  return wrapStoreErrors(address, async () => {
    if (address.kind === "sqlite") return openSqlite(address.location);
    const { openPostgres } = await import("./postgres.js");
    return openPostgres(address.url, address.location);
  });
}

export function requireExistingStore({ kind, location }: StoreAddress): void {
  if (kind === "sqlite" && !existsSync(location))
    throw new Refusal(`There is no store at ${location}. Check the path.`);
}

/** Opens the database and acquires its writer lock. Closes it if locking or `validate` fails. */
export async function openWithLock(
  address: StoreAddress,
  shards: ShardRange | undefined,
  validate: (database: Database) => Promise<unknown>,
): Promise<Database> {
  const database = await openDatabase(address);
  try {
    await wrapStoreErrors(address, () => database.acquireWriterLock(shards).then(() => validate(database)));
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}

export async function requireCompletedCopy({ keyv, location }: Database): Promise<void> {
  if (!(await keyv.has(UNFINISHED_COPY_KEY))) return;
  throw new Refusal(`A copy into ${location} did not finish. Run snl copy again, or use another store.`);
}

/** Opens the database, acquires its writer lock, and verifies that it is writable. */
export function openForWriting(address: StoreAddress, shards?: ShardRange): Promise<Database> {
  return openWithLock(address, shards, async (database) => {
    await requireCompletedCopy(database);
    // Formats 1 and 2 set TTLs, which make the SQLite adapter delete a record on read, based on the system clock.
    await database.query("UPDATE keyv SET expires = NULL WHERE expires IS NOT NULL AND COALESCE(namespace, '') = ''");
    await database.keyv.set("probe", true);
    await database.keyv.delete("probe");
  });
}
