import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Catalog, ENGLISH, type Language, toLanguage } from "./language.js";

const CATALOG_DIR = join(dirname(createRequire(import.meta.url).resolve("#package")), "src", "text", "locales");

/** The Discord locales that have a catalog, each in the file `<locale>.json`. */
export const TRANSLATED_LOCALES = readdirSync(CATALOG_DIR).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);

const languageCache = new Map<string, Language>();

/** Returns the catalog name for a Discord `locale`: an exact match, or else one with the same language code. */
export function findCatalogName(locale: string): string | undefined {
  return (
    TRANSLATED_LOCALES.find((name) => name === locale) ??
    TRANSLATED_LOCALES.find((name) => name.slice(0, 2) === locale.slice(0, 2))
  );
}

export function readLanguage(catalogName: string): Language {
  return toLanguage(catalogName, JSON.parse(readFileSync(join(CATALOG_DIR, `${catalogName}.json`), "utf8")) as Catalog);
}

/** Loads the catalog for `locale` on first use and caches it. Falls back to `ENGLISH`. */
export function getLanguage(locale: string | undefined): Language {
  const catalogName = locale && findCatalogName(locale);
  return catalogName ? languageCache.getOrInsertComputed(catalogName, readLanguage) : ENGLISH;
}
