import type { KeyvEntry } from "keyv";
import { z } from "zod";
import { memoizeByIdentity } from "../../common/memoize.js";
import type { LocalizableText } from "../../text/localizable-text.js";

/** Converts a record from one version to the next. Returns `undefined` if `stored` is corrupt. */
export type Migration = (stored: unknown) => object | undefined;

export interface RecordType<T> {
  /** A record's key is `<prefix>:<id>`. */
  prefix: string;
  version: number;
  schema: z.ZodType<T>;
  /** Keyed by source version. */
  migrations: Readonly<Record<number, Migration | undefined>>;
  defaultValue: T;
  /** Whether reads are cached. For a record that is small, read by every request and rarely written. */
  isCached?: boolean;
  /** Estimates the memory size of `value`. If defined, the last written value is cached for the next `load`. */
  estimateBytes?(value: T): number;
  /** The message shown to users when the record is unreadable. */
  unreadableMessage: LocalizableText;
}

export function getRecordKey(recordType: RecordType<unknown>, id: string): string {
  return `${recordType.prefix}:${id}`;
}

export function getCorruptBackupKey(key: string): string {
  return `aside:${key}`;
}

export interface WriteOperation extends KeyvEntry {
  /** The estimated memory size of `value`. Set only if `value` is to be cached. */
  byteCount?: number;
  /** The lease epoch at the time of the read, if `value` is derived from one. */
  epoch?: number;
}

/** Creates the write for a record that need not be loaded first. */
export function createWrite<T extends object>(recordType: RecordType<T>, id: string, value: T): WriteOperation {
  return {
    key: getRecordKey(recordType, id),
    value: { version: recordType.version, ...value },
    byteCount: recordType.estimateBytes?.(value),
  };
}

function getStoredVersion(stored: unknown): number {
  const version = (stored as { version?: unknown } | null | undefined)?.version;
  return typeof version === "number" ? version : 0;
}

export function isNewerVersion(recordType: RecordType<unknown>, stored: unknown): boolean {
  return getStoredVersion(stored) > recordType.version;
}

/** On first use, since compiling every schema takes a seventh of the start-up time. */
const getCompiledSchema = memoizeByIdentity((schema: z.ZodType) => z.compile(schema));

/** Returns `stored` migrated to the current version, or `undefined` if it is missing or corrupt. */
export function migrateRecord<T>(recordType: RecordType<T>, stored: unknown): T | undefined {
  let value = stored;
  for (let version = getStoredVersion(stored); version < recordType.version; version++)
    value = recordType.migrations[version]?.(value);
  return value === undefined ? undefined : (getCompiledSchema(recordType.schema) as z.ZodType<T>).safeParse(value).data;
}
