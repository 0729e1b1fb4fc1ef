import { stripControlCharacters } from "../adapters/terminal/sanitize.js";
import { Refusal } from "../engine/refusal.js";
import { copyStore } from "../storage/database/copy.js";
import { openDatabase, requireExistingStore } from "../storage/database/open.js";
import { parseStoreUrl } from "../storage/database/store-url.js";
import { parseArguments } from "./arguments.js";

export async function runSubcommand(args: string[]): Promise<void> {
  const [sourceUrl = "", targetUrl = ""] = parseArguments(args, ["FROM", "TO"], {}).positionals;
  const [source, target] = [parseStoreUrl(sourceUrl, "FROM"), parseStoreUrl(targetUrl, "TO")];
  requireExistingStore(source);
  const sourceDatabase = await openDatabase(source);
  try {
    const recordCount = await copyStore(sourceDatabase, target);
    const records = `${recordCount} record${recordCount === 1 ? "" : "s"}`;
    console.log(stripControlCharacters(`Copied ${records} from ${source.location} to ${target.location}`));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The copy failed, and no record was written: ${(error as Error).message}. Check both stores.`);
  } finally {
    await sourceDatabase.close();
  }
}
