import { type Logger, pino } from "pino";
import type { BotConfig } from "./config.js";

/** Discord and PostgreSQL errors contain URLs, bodies and client objects, so only these fields are logged. */
function serializeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause, code, status, retryAfterMs } = error as Error & Record<string, unknown>;
  return {
    name,
    message,
    code,
    status,
    retryAfterMs,
    stack,
    cause: cause === undefined ? undefined : serializeError(cause),
  };
}

export function createLogger({ logLevel, token }: BotConfig): Logger {
  const redactTokens = (line: string): string =>
    line.replaceAll(token, "[token]").replace(/(\/(?:interactions|webhooks)\/\d+\/)[^/\s"?\\]+/g, "$1[token]");
  // A line that cannot be written to stdout is dropped. pino's default destination would buffer it and throw.
  return pino(
    { level: logLevel, base: undefined, serializers: { err: serializeError }, hooks: { streamWrite: redactTokens } },
    process.stdout,
  );
}
