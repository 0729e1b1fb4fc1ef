import { Refusal } from "../engine/refusal.js";
import { TOKEN_INSTRUCTIONS } from "./config.js";

export function createInvalidTokenError(): Refusal {
  return new Refusal(
    `Discord refused DISCORD_TOKEN. It may have been reset, or not copied whole.\n${TOKEN_INSTRUCTIONS}`,
  );
}

export function isInvalidTokenError(error: unknown): boolean {
  const { code, status, message } = error as { code?: unknown; status?: unknown; message?: unknown };
  return code === "TokenInvalid" || status === 401 || message === "Authentication failed";
}

/** Throws a `Refusal` that explains `error`, a login or registration failure, to the operator. */
export function throwStartupError(error: unknown): never {
  if (isInvalidTokenError(error)) throw createInvalidTokenError();
  const { message, code } = error as NodeJS.ErrnoException;
  const resetsAt = /^Not enough sessions.*resets at (\S+)/.exec(message)?.[1];
  if (resetsAt) {
    throw new Refusal(`This token has used up Discord's logins for the day. Start the bot again after ${resetsAt}.`);
  }
  if (/shard/i.test(message)) throw new Refusal(`Discord refused the shards: ${message}. Check SNL_SHARDS.`);
  throw new Refusal(
    `Could not reach Discord: ${message || code}. Check the network and DISCORD_API_URL, then try again.`,
  );
}
