import { existsSync, renameSync, rmSync } from "node:fs";
import { Refusal } from "../../engine/refusal.js";
import { type Database, PAGE_SIZE, readRows } from "./database.js";
import { openWithLock, requireCompletedCopy, UNFINISHED_COPY_KEY } from "./open.js";
import type { StoreAddress } from "./store-url.js";

/** Copies a snapshot of `source` into an empty `target`; returns the row count. No bot starts on a partial copy. */
export async function copyStore(source: Database, target: StoreAddress): Promise<number> {
  await requireCompletedCopy(source);
  if (target.kind !== "sqlite" || existsSync(target.location)) return copyToAddress(source, target);

  // Copy to a temporary path and rename it, so that an incomplete backup never exists at `target.location`.
  const partialPath = `${target.location}.${process.pid}.partial`;
  try {
    const rowCount = await copyToAddress(source, { ...target, location: partialPath });
    // A WAL left by an earlier file at this path would be replayed into the new one.
    for (const suffix of ["-wal", "-shm"]) rmSync(target.location + suffix, { force: true });
    renameSync(partialPath, target.location);
    return rowCount;
  } finally {
    for (const suffix of ["", "-wal", "-shm", "-journal", ".lock"]) rmSync(partialPath + suffix, { force: true });
  }
}

async function copyToAddress(source: Database, target: StoreAddress): Promise<number> {
  const destination = await openWithLock(target, undefined, async (database) => {
    for await (const [row] of readRows(database, "", 1)) {
      if (row!.key === UNFINISHED_COPY_KEY) continue;
      throw new Refusal(`${target.location} already holds data. Copy into a new file or an empty database.`);
    }
    await database.keyv.set(UNFINISHED_COPY_KEY, true);
  });
  try {
    return await copyDatabase(source, destination);
  } finally {
    await destination.close();
  }
}

export function copyDatabase(source: Database, destination: Database): Promise<number> {
  return destination.runTransaction(async () => {
    let rowCount = 0;
    await source.runTransaction(async () => {
      // Raw rows, not keyv's values: unreadable records and newer formats must be copied unchanged.
      for await (const rows of readRows(source, "", PAGE_SIZE)) {
        const results = await destination.keyv.store.setMany(rows);
        if (results?.includes(false)) throw new Error(`setMany failed for ${rows.length} rows`);
        rowCount += rows.length;
      }
    });
    await destination.keyv.delete(UNFINISHED_COPY_KEY);
    return rowCount;
  });
}
