import { Refusal } from "../engine/refusal.js";
import { openForWriting, requireExistingStore } from "../storage/database/open.js";
import { Store } from "../storage/database/store.js";
import { parseStoreUrl } from "../storage/database/store-url.js";
import { Erasure } from "../storage/repositories/erasure.js";
import { parseArguments } from "./arguments.js";
import { readStoreAddress } from "./config.js";

export async function runSubcommand(args: string[]): Promise<void> {
  const { values, positionals } = parseArguments(args, ["SERVER", "[USER]"], { store: { type: "string" } });
  const [guildId = "", userId] = positionals;
  if (!positionals.every((id) => /^\d{17,20}$/.test(id))) {
    throw new Refusal("Give SERVER and USER as Discord ids, of 17 to 20 digits. For a DM, SERVER is its channel's id.");
  }
  const address = values.store === undefined ? readStoreAddress() : parseStoreUrl(values.store, "--store");
  requireExistingStore(address);
  const database = await openForWriting(address);
  try {
    const { recordCount, isComplete } = await new Erasure(new Store(database), guildId, userId).run();
    const subject = `${userId ? `user ${userId} in ` : ""}server ${guildId}`;
    if (!isComplete) {
      throw new Refusal(`Some records of ${subject} are damaged or from a newer snl, and remain. The rest are gone.`);
    }
    console.log(
      recordCount > 0
        ? `Forgot ${subject}: ${recordCount} record${recordCount === 1 ? "" : "s"}.`
        : `Nothing is stored about ${subject}.`,
    );
  } finally {
    await database.close();
  }
}
