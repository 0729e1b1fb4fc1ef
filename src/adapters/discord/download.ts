import type { APIAttachment } from "discord.js";
import { readStream } from "../../common/decode.js";
import { Refusal } from "../../engine/refusal.js";
import type { Logger } from "../../interactions/dispatcher.js";
import { t } from "../../text/localizable-text.js";
import type { InteractionApi } from "./api.js";

const CDN_ORIGINS = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

/** Resolves to the bytes of `attachment`, or a `Refusal`. Fetches only from Discord, and follows no redirects. */
export async function downloadAttachment(
  attachment: APIAttachment | undefined,
  { api, apiUrl, log }: { api: InteractionApi; apiUrl?: string; log: Logger },
  checkSize?: (byteCount: number) => void,
): Promise<Uint8Array | Refusal> {
  try {
    if (!attachment) throw new Error("Attachment is missing from the interaction's resolved data");
    checkSize?.(attachment.size);
    const { origin } = new URL(attachment.url);
    if (!CDN_ORIGINS.includes(origin) && !(apiUrl && origin === new URL(apiUrl).origin)) {
      throw new Refusal(t`I only read files uploaded to Discord. Attach the file itself.`);
    }

    const signal = api.createTransferSignal(attachment.size);
    const response = await fetch(attachment.url, { redirect: "error", signal });
    if (response.ok && response.body) return await readStream(response.body, checkSize);
    await response.body?.cancel();
    throw new Error(`Attachment request returned HTTP ${response.status}`);
  } catch (error) {
    if (error instanceof Refusal) return error;
    log.warn({ err: error }, "Attachment download failed");
    return new Refusal(t`I could not download that file. Attach it again.`);
  }
}
