import { Refusal } from "../engine/refusal.js";
import { parseFile } from "./parse.js";
import type { ParseRequest, ParseResponse } from "./parser-client.js";

async function handleRequest({ source, options }: ParseRequest): Promise<ParseResponse> {
  try {
    return await parseFile(source, options);
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.text };
    throw error;
  }
}

// These signals reach the whole process group while the bot may await a response. This process exits with the bot.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on("message", (request: ParseRequest) => void handleRequest(request).then((result) => process.send?.(result)));
process.send?.("ready");
