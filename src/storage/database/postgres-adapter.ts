import { EventEmitter } from "node:events";
import { type KeyvStorageAdapter, type KeyvStorageEntry, type KeyvStorageGetResult, keyvStorageCapability } from "keyv";
import { type Database, PAGE_SIZE } from "./database.js";

/** The same table as that of @keyv/postgres. The lock serializes processes that start together on an empty database. */
const CREATE_TABLE_SQL = `DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('snl: create table'));
  IF to_regclass('public.keyv') IS NULL THEN
    CREATE TABLE public.keyv (key VARCHAR(255) NOT NULL, value TEXT, namespace VARCHAR(255), expires BIGINT);
    CREATE UNIQUE INDEX keyv_key_namespace_idx ON public.keyv (key, COALESCE(namespace, ''));
    CREATE INDEX keyv_expires_idx ON public.keyv (expires) WHERE expires IS NOT NULL;
  END IF;
END $$`;

const UPSERT_SQL = `INSERT INTO public.keyv (key, value) SELECT * FROM unnest($1::text[], $2::text[])
  ON CONFLICT (key, COALESCE(namespace, '')) DO UPDATE SET value = excluded.value`;

/** Excludes the rows of any other program that shares the table. */
const ROW_FILTER = "COALESCE(namespace, '') = ''";

interface Row {
  key: string;
  value: string;
}

/**
 * A keyv adapter that runs each statement through `query`. @keyv/postgres has no public way to choose the connection,
 * and every write must use the one that holds the writer lock. It has no TTLs: see `deleteExpiredRecords`.
 */
export class PostgresAdapter extends EventEmitter implements KeyvStorageAdapter {
  readonly #query: Database["query"];

  constructor(query: Database["query"]) {
    super();
    this.#query = query;
  }

  get capabilities(): KeyvStorageAdapter["capabilities"] {
    return keyvStorageCapability(this);
  }

  async createTable(): Promise<void> {
    await this.#query(CREATE_TABLE_SQL);
  }

  async get<Value>(key: string): Promise<KeyvStorageGetResult<Value>> {
    return (await this.getMany<Value>([key]))[0] as KeyvStorageGetResult<Value>;
  }

  async getMany<Value>(keys: string[]): Promise<KeyvStorageGetResult<Value | undefined>[]> {
    const sql = `SELECT key, value FROM public.keyv WHERE key = ANY($1) AND ${ROW_FILTER}`;
    const rows = await this.#query<Row>(sql, keys);
    const values = new Map(rows.map(({ key, value }) => [key, value]));
    return keys.map((key) => values.get(key));
  }

  async has(key: string): Promise<boolean> {
    return (await this.hasMany([key]))[0]!;
  }

  hasMany(keys: string[]): Promise<boolean[]> {
    return this.#matchKeys("SELECT key", keys);
  }

  async set(key: string, value: unknown): Promise<boolean> {
    return (await this.setMany([{ key, value }]))[0]!;
  }

  /** Atomic, as it is a single statement. If `entries` repeats a key, the last entry is stored. */
  async setMany<Value>(entries: KeyvStorageEntry<Value>[]): Promise<boolean[]> {
    const rows = [...new Map(entries.map((entry) => [entry.key, entry])).values()];
    await this.#query(
      UPSERT_SQL,
      rows.map(({ key }) => key),
      rows.map(({ value }) => value),
    );
    return entries.map(() => true);
  }

  async delete(key: string): Promise<boolean> {
    return (await this.deleteMany([key]))[0]!;
  }

  deleteMany(keys: string[]): Promise<boolean[]> {
    return this.#matchKeys("DELETE", keys, "RETURNING key");
  }

  async clear(): Promise<void> {
    await this.#query(`DELETE FROM public.keyv WHERE ${ROW_FILTER}`);
  }

  async *iterator<Value>(): AsyncGenerator<(string | Awaited<Value> | undefined)[], void> {
    const sql = `SELECT key, value FROM public.keyv WHERE key > $1 AND ${ROW_FILTER} ORDER BY key LIMIT ${PAGE_SIZE}`;
    for (let lastKey: string | undefined = ""; lastKey !== undefined;) {
      const rows: Row[] = await this.#query<Row>(sql, lastKey);
      for (const { key, value } of rows) yield [key, value];
      lastKey = rows.at(-1)?.key;
    }
  }

  async #matchKeys(sqlPrefix: string, keys: string[], sqlSuffix = ""): Promise<boolean[]> {
    const sql = `${sqlPrefix} FROM public.keyv WHERE key = ANY($1) AND ${ROW_FILTER} ${sqlSuffix}`;
    const rows = await this.#query<Row>(sql, keys);
    const matchedKeys = new Set(rows.map(({ key }) => key));
    return keys.map((key) => matchedKeys.has(key));
  }
}
