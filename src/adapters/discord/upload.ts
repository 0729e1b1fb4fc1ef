import { KeyedLimiter } from "../../common/keyed-limiter.js";
import { withTimeout } from "../../common/time.js";
import { releaseBuffer } from "../../images/buffers.js";
import { checkImageSize } from "../../interactions/file-options.js";
import type { Message } from "../../interactions/reply.js";
import type { InteractionInput, RequestMetadata } from "../../interactions/request.js";
import type { PendingUpload } from "../../storage/unit-of-work.js";
import type { AttachmentOption } from "./decode.js";
import { downloadAttachment } from "./download.js";
import type { HandlerDependencies } from "./handle-interaction.js";
import type { InteractionResponder } from "./interaction-responder.js";

/** A longer download would leave too little of the 3 s response deadline for the store, so the reply is deferred. */
const DEFER_AFTER_MS = 500;
const DEFAULT_MAX_FILE_BYTES = 10 * 2 ** 20;
/** Bounds the messages whose images are in memory at once, from download to posting. */
const imageLimiter = new KeyedLimiter({ maxPerKey: 2, maxTotal: 6 });
/** Keyed by guild id, oldest first. Each array is replaced, never mutated. */
const pendingUploads = new Map<string, readonly PendingUpload[]>();

export function getPendingUploads(guildId: string): readonly PendingUpload[] | undefined {
  return pendingUploads.get(guildId);
}

/** Adds the request to its guild's `pendingUploads` until `operation` settles. */
async function trackPendingUpload(
  { guildId, actor, channelId, parentId }: RequestMetadata,
  operation: Promise<void>,
): Promise<void> {
  const upload = { actor, channelIds: [channelId, parentId], settled: operation.catch(() => {}) };
  pendingUploads.set(guildId, [...(pendingUploads.get(guildId) ?? []), upload]);
  await operation.finally(() => {
    const remaining = pendingUploads.get(guildId)!.filter((other) => other !== upload);
    if (remaining.length > 0) pendingUploads.set(guildId, remaining);
    else pendingUploads.delete(guildId);
  });
}

/** Downloads `uploads`, then responds to the command or modal submission that they belong to. */
export async function handleUploads(
  uploads: readonly AttachmentOption[],
  input: Extract<InteractionInput, { options: unknown }>,
  request: RequestMetadata,
  responder: InteractionResponder,
  dependencies: HandlerDependencies,
): Promise<void> {
  const { dispatcher } = dependencies;
  const { ageMs = 0, guildId } = request;
  const receivedAt = performance.now();
  const option = dispatcher.getOption(input, uploads[0]!.optionName);
  const totalBytes = uploads.reduce((sum, { attachment }) => sum + (attachment?.size ?? 0), 0);
  const checkSize = (byteCount: number): void => {
    option?.checkSize?.(Math.max(byteCount, totalBytes));
    if (option?.isReposted)
      checkImageSize(
        Math.max(byteCount, ...uploads.map(({ attachment }) => attachment?.size ?? 0)),
        request.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES,
      );
  };
  const downloadFile = async (): Promise<true> => {
    const files = await Promise.all(
      uploads.map(({ attachment }) => downloadAttachment(attachment, dependencies, checkSize)),
    );
    for (const [index, { optionName }] of uploads.entries()) input.options[optionName] = files[index];
    return true;
  };
  const sendDeferredReply = async (): Promise<void> => {
    await responder.replyDeferred(
      (await dispatcher.handleInteraction({ ...request, ageMs: 0 }, input)) as Message<string>,
    );
    await dispatcher.waitUntilIdle(request.id);
    // The reply's closures outlive its slot, so the images are freed now.
    for (const file of Object.values(input.options))
      if (file instanceof Uint8Array && file.length > Buffer.poolSize) releaseBuffer(file);
  };

  // A reposted image is also uploaded, which may exceed the initial response deadline.
  if (option?.isReposted) {
    const deferral = responder.defer();
    deferral.catch(() => {});
    // Enqueue on arrival: this claim may wait for an earlier one, so it must not hold a slot that the earlier needs.
    const operation = imageLimiter.run(guildId, () => deferral.then(downloadFile).then(sendDeferredReply));
    return trackPendingUpload(request, operation);
  }
  const download = downloadFile();
  if (await withTimeout(Math.max(0, DEFER_AFTER_MS - ageMs), download)) {
    return responder.reply(
      await dispatcher.handleInteraction({ ...request, ageMs: ageMs + performance.now() - receivedAt }, input),
    );
  }
  await responder.defer();
  await download;
  await sendDeferredReply();
}
