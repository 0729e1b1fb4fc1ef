import type { Migration } from "../database/record.js";
import { VERSION_1_TO_2 } from "./version-2.js";
import { VERSION_2_TO_3 } from "./version-3.js";

/**
 * Returns the migrations of a record type, by the version that each starts from. They run on every load and store
 * nothing. A type that a version does not list has kept its shape.
 */
export function getMigrations(prefix: string): Record<number, Migration> {
  const createMigration = ({ [prefix]: schema }: typeof VERSION_1_TO_2): Migration =>
    schema ? (stored) => schema.safeParse(stored).data : (stored) => stored as object | undefined;
  return { 1: createMigration(VERSION_1_TO_2), 2: createMigration(VERSION_2_TO_3) };
}
