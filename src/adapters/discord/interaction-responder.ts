import {
  type APIInteraction,
  type APIInteractionResponse,
  type APIMessage,
  InteractionResponseType,
  MessageFlags,
  RESTJSONErrorCodes,
  type RESTPostAPIInteractionCallbackWithResponseResult,
} from "discord.js";
import { releaseBuffer } from "../../images/buffers.js";
import type { SourceMessage, Suggestion } from "../../interactions/command.js";
import type { Logger } from "../../interactions/dispatcher.js";
import type { LocalizedReply, Message } from "../../interactions/reply.js";
import type { InteractionApi, InteractionCredentials } from "./api.js";
import type { EmojiTiles } from "./emoji-tiles.js";
import { countFileBytes, encodeMessage, encodeReply, encodeSuggestions, type Payload } from "./encode.js";
import type { HandlerDependencies } from "./handle-interaction.js";
import { isRejectedByDiscord } from "./retry.js";

/** Exceeds a board image. Larger files could miss the initial response's 3 s deadline, so they are sent after it. */
const MAX_INITIAL_RESPONSE_BYTES = 160 * 1024;
/** Below Discord's request size limit of 25 MiB. */
const MAX_MESSAGE_BYTES = 24 * 2 ** 20;

const EXPIRED_INTERACTION_CODES: unknown[] = [
  RESTJSONErrorCodes.UnknownInteraction,
  RESTJSONErrorCodes.InteractionHasAlreadyBeenAcknowledged,
];

/** Sends the responses to one interaction: exactly one initial response, then any edits and follow-ups. */
export class InteractionResponder {
  readonly #api: InteractionApi;
  readonly #log: Logger;
  readonly #tiles?: EmojiTiles;
  readonly #credentials: InteractionCredentials;
  #acknowledgment?: Promise<unknown>;
  #afterDelivery?: Message["afterDelivery"];
  #postedMessage?: APIMessage;
  #isReplyPublic = false;

  constructor({ api, log, tiles }: HandlerDependencies, { id, application_id, token }: APIInteraction, ageMs: number) {
    this.#api = api;
    this.#log = log;
    this.#tiles = tiles;
    this.#credentials = { id, applicationId: application_id, token, createdAt: performance.now() - ageMs };
  }

  async reply(reply: LocalizedReply, source?: SourceMessage): Promise<void> {
    if (reply.mode !== "modal") this.#afterDelivery = reply.afterDelivery;
    if (reply.mode === "public" && source?.isEphemeral) {
      // Only an update response can remove the buttons from an ephemeral source message.
      await this.#sendDeferral({ type: InteractionResponseType.DeferredMessageUpdate });
      if (await this.followUp(reply)) await this.editReply(reply.prompt!());
    } else if (reply.mode === "modal") {
      await this.#sendCallback(encodeReply(reply));
    } else if (countFileBytes(reply) <= MAX_INITIAL_RESPONSE_BYTES) {
      this.#isReplyPublic = reply.mode !== "ephemeral" && !source?.isEphemeral;
      const response = await this.#sendWithFallback(reply, (message) =>
        this.#sendCallback(encodeReply(message), reply.afterDelivery !== undefined && reply.mode === "public"),
      );
      this.#postedMessage = (
        response as RESTPostAPIInteractionCallbackWithResponseResult | undefined
      )?.resource?.message;
      for (const { data, isDisposable } of reply.files ?? []) if (isDisposable) releaseBuffer(data);
    } else if (reply.mode === "ephemeral") {
      await this.defer();
      await this.#deliverMessage(reply, (message) => this.editReply(message));
    } else {
      await this.#sendCallback(encodeReply({ ...reply, files: [] }));
      await this.editReply(reply);
    }
  }

  /** For a reply after `defer`. */
  async replyDeferred(message: Message<string>): Promise<void> {
    this.#afterDelivery = message.afterDelivery;
    await this.editReply(message.mode === "public" ? message.prompt!() : message).catch(() => {});
    if (message.mode === "public") await this.followUp(message);
  }

  /** Runs the reply's `afterDelivery`, whether or not the reply was sent. */
  async finish(): Promise<void> {
    const { id: messageId, attachments } = this.#postedMessage ?? {};
    await this.#afterDelivery?.({
      messageId,
      imageUrls: attachments?.flatMap(({ filename, url }) => (filename.startsWith("proof") ? url : [])),
    });
  }

  async suggest(suggestions: Suggestion<string>[]): Promise<void> {
    await this.#sendCallback(encodeSuggestions(suggestions));
  }

  /** Defers ephemerally, so that an error reply stays ephemeral. A public reply is then sent as a follow-up. */
  defer(): Promise<unknown> {
    return this.#sendDeferral({
      type: InteractionResponseType.DeferredChannelMessageWithSource,
      data: { flags: MessageFlags.Ephemeral },
    });
  }

  editReply(message: Message<string>): Promise<unknown> {
    return this.#api.editReply(this.#credentials, encodeMessage({ ...message, mode: "update" }));
  }

  /** Resolves to whether `message` was sent. A failure is reported in the initial response, if that is ephemeral. */
  async followUp(message: Message<string>): Promise<boolean> {
    await this.#acknowledgment?.catch(() => {});
    return this.#deliverMessage(message, (part) => this.#sendFollowUp(part));
  }

  /** Sends `message`, split into one message per file if its files exceed `MAX_MESSAGE_BYTES`. */
  async #deliverMessage(
    message: Message<string>,
    sendFirstPart: (message: Message<string>) => Promise<unknown>,
  ): Promise<boolean> {
    const [firstPart = message, ...remainingParts] =
      countFileBytes(message) > MAX_MESSAGE_BYTES ? message.files!.map((file) => ({ ...message, files: [file] })) : [];
    try {
      this.#postedMessage = (await sendFirstPart(firstPart)) as APIMessage;
      for (const part of remainingParts) await this.#sendFollowUp(part);
      return true;
    } catch (err) {
      this.#log.warn({ err, byteCount: countFileBytes(message) }, "Message could not be delivered");
      if (!this.#isReplyPublic) await this.editReply(await message.onDeliveryFailure!(isRejectedByDiscord(err)));
      return false;
    }
  }

  #sendFollowUp(message: Message<string>): Promise<unknown> {
    return this.#sendWithFallback(message, (each) => this.#api.sendFollowUp(this.#credentials, encodeMessage(each)));
  }

  /** If Discord rejects the body of a message with tiles, sends it with a Unicode board. */
  #sendWithFallback(message: Message<string>, send: (message: Message<string>) => Promise<unknown>): Promise<unknown> {
    return send(message).catch((error: unknown) => {
      const isExpired = EXPIRED_INTERACTION_CODES.includes((error as { code?: unknown }).code);
      if (!message.tiled || !isRejectedByDiscord(error) || isExpired) throw error;
      this.#tiles?.reportRejection(error);
      return send(message.tiled.toClassic());
    });
  }

  /** Ignores any failure but a rejection by Discord: the deferral may have been accepted, so later requests proceed. */
  #sendDeferral(body: APIInteractionResponse): Promise<unknown> {
    this.#acknowledgment = this.#sendCallback({ body }).catch((err: unknown) => {
      if (isRejectedByDiscord(err)) throw err;
      this.#log.warn({ err }, "Deferred response was not confirmed");
    });
    return this.#acknowledgment;
  }

  #sendCallback(payload: Payload<APIInteractionResponse>, withResponse = false): Promise<unknown> {
    this.#acknowledgment = this.#api.sendCallback(this.#credentials, payload, withResponse);
    return this.#acknowledgment;
  }
}
