import { KeyedLimiter } from "../common/keyed-limiter.js";
import { rollFairDie } from "../common/random.js";
import { withTimeout } from "../common/time.js";
import { Refusal } from "../engine/refusal.js";
import { renderImageWithTimeout } from "../images/render-queue.js";
import type { TileSet } from "../images/tile-names.js";
import type { Die } from "../match/core/schemas.js";
import { type Store, UnreadableRecordError } from "../storage/database/store.js";
import { UnitOfWork } from "../storage/unit-of-work.js";
import { getLanguage } from "../text/locales.js";
import { joinLines, type LocalizableText, t } from "../text/localizable-text.js";
import type { Command, SourceMessage, Suggestion } from "./command.js";
import { encodeCustomId, getCommandName } from "./custom-id.js";
import { LIMITS, type LocaleContext, localizeMessage, localizeModal, renderTruncatedText } from "./localize.js";
import type { Messenger } from "./messenger.js";
import type { Option } from "./options.js";
import {
  createEphemeralReply,
  type LocalizedReply,
  type Message,
  type MessageTemplate,
  RENDER_FAILED_MESSAGE,
  type Reply,
  renderText,
} from "./reply.js";
import type { InteractionInput, RequestMetadata } from "./request.js";
import { checkAvailability, runCommand } from "./run-command.js";

/** Discord rejects an initial response after this long. */
export const RESPONSE_TIMEOUT_MS = 3000;
/** The part of that which is reserved for sending the reply. */
export const NETWORK_BUDGET_MS = { text: 1000, picture: 1800 };
const MAX_SUGGESTIONS = 25;

const TIMEOUT_MESSAGE = t`That is taking too long, and your change may not have been saved. Check with \`/snl board\` in a moment.`;
const INTERNAL_ERROR_MESSAGE = t`Something went wrong on my side, and your change may not have been saved. Check with \`/snl board\`.`;

export interface Logger {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

function getRemainingTimeMs({ ageMs = 0 }: RequestMetadata, networkBudgetMs = NETWORK_BUDGET_MS.text): number {
  const remainingMs = RESPONSE_TIMEOUT_MS - ageMs;
  return Math.max(remainingMs - networkBudgetMs, remainingMs / 3);
}

function appendRenderFailure(message: MessageTemplate): MessageTemplate {
  return { ...message, text: (options) => joinLines([renderText(message, options), RENDER_FAILED_MESSAGE]) };
}

/** The entry point for Discord and the terminal. Every call resolves within the response deadline. */
export class Dispatcher {
  readonly #commands: Map<string, Command>;
  readonly #store: Store;
  readonly #log: Logger;
  readonly #die: Die;
  readonly #getLanguage: typeof getLanguage;
  readonly #throttle = new KeyedLimiter({ maxPerKey: 4 });
  readonly #followUps = new Map<string, Promise<void>>();

  constructor(
    commands: readonly Command[],
    store: Store,
    log: Logger,
    die: Die = rollFairDie,
    resolveLanguage = getLanguage,
  ) {
    this.#commands = new Map(commands.map((command) => [command.name, command]));
    this.#store = store;
    this.#log = log;
    this.#die = die;
    this.#getLanguage = resolveLanguage;
  }

  handlesCustomId(customId: string): boolean {
    return customId.includes("|") && this.#commands.has(getCommandName(customId));
  }

  getOption(input: InteractionInput, name: string): Option | undefined {
    return this.#findCommand(input)?.options[name];
  }

  async handleInteraction(request: RequestMetadata, input: InteractionInput): Promise<LocalizedReply> {
    const renderDeadline = performance.now() + getRemainingTimeMs(request, NETWORK_BUDGET_MS.picture);
    const unitOfWork = new UnitOfWork(this.#store, request, request.actor.now, this.#die);
    const command = this.#findCommand(input);
    const operation = this.#execute(command, request, input, unitOfWork);
    const reply = await this.#runWithTimeout(request, unitOfWork, operation);
    if (reply?.mode === "modal") return localizeModal(reply, this.#createLocaleContext(request, unitOfWork));

    if (!reply && (unitOfWork.hasWritten || unitOfWork.pendingMessage))
      this.#scheduleFollowUp(request, unitOfWork, operation);
    const template =
      reply ??
      createEphemeralReply(
        unitOfWork.pendingMessage || (unitOfWork.hasWritten && command?.pendingMessage) || TIMEOUT_MESSAGE,
      );
    const source = input.kind === "command" ? undefined : input.source;
    const message = template.picture
      ? localizeMessage(
          await this.#attachImage(template, request, renderDeadline),
          this.#createLocaleContext(request, unitOfWork, source),
        )
      : localizeMessage(template, this.#createLocaleContext(request, unitOfWork, source, request.tileSet));
    if (message.mode !== "ephemeral") return message;
    // Discord has closed the modal, which held the only copy of the text.
    if (input.kind === "modal" && typeof input.options.text === "string") {
      message.files?.push({ name: "what-you-typed.txt", type: "text/plain", data: Buffer.from(input.options.text) });
    }
    return source?.isEphemeral ? { ...message, mode: "update" } : message;
  }

  async suggest(request: RequestMetadata, name: string, option: string, query: string): Promise<Suggestion<string>[]> {
    const unitOfWork = new UnitOfWork(this.#store, request, request.actor.now, this.#die);
    const command = this.#commands.get(name);
    const findSuggestions = async (): Promise<Suggestion[] | undefined> => {
      setImmediate(await this.#throttle.acquire(request.guildId));
      if (command) checkAvailability(command, request);
      return command?.suggest?.[option]?.(query, unitOfWork);
    };
    const suggestions =
      (await this.#runWithTimeout(
        request,
        unitOfWork,
        findSuggestions().catch((error: unknown) => void this.#describeError(request, error)),
      )) ?? [];
    const language = this.#getLanguage(request.actor.locale);
    return suggestions
      .slice(0, MAX_SUGGESTIONS)
      .map(({ label, value }) => ({ label: renderTruncatedText(LIMITS.line, label, language), value }));
  }

  /** Resolves once the follow-up of `requestId`, or of every request, has been sent. */
  async waitUntilIdle(requestId?: string): Promise<void> {
    await (requestId ? this.#followUps.get(requestId) : Promise.all(this.#followUps.values()));
  }

  async #execute(
    command: Command | undefined,
    request: RequestMetadata,
    input: InteractionInput,
    unitOfWork: UnitOfWork,
  ): Promise<Reply> {
    try {
      setImmediate(await this.#throttle.acquire(request.guildId));
      const reply = await runCommand(command, request, input, unitOfWork, {
        messenger: this.#createMessenger(request, unitOfWork),
      });
      if (!unitOfWork.redirectedChannelId || reply.mode !== "public") return reply;
      // A player's buttons would not work in the feed.
      const buttons = reply.buttons?.filter(({ customId }) => {
        const { worksInFeed, isPlayerButton } = this.#commands.get(customId.commandName)!;
        return worksInFeed && !isPlayerButton;
      });
      return { ...reply, buttons };
    } catch (error) {
      return createEphemeralReply(this.#describeError(request, error));
    }
  }

  #createMessenger(request: RequestMetadata, unitOfWork: UnitOfWork): Messenger {
    const localize = (template: MessageTemplate): Promise<Message<string>> =>
      this.#localizeLater(template, request, unitOfWork);
    return {
      post: async (channelId, template) => request.messenger!.post(channelId, await localize(template)),
      edit: async (channelId, messageId, template) =>
        request.messenger!.edit(channelId, messageId, await localize(template)),
      followUp: async (template) => request.messenger?.followUp(await localize(template)),
    };
  }

  /** For a message other than the reply. */
  async #localizeLater(
    template: MessageTemplate,
    request: RequestMetadata,
    unitOfWork: UnitOfWork,
  ): Promise<Message<string>> {
    const illustrated = await this.#attachImage(template, request, performance.now() + NETWORK_BUDGET_MS.text);
    const mode = illustrated.mode === "ephemeral" ? "ephemeral" : "public";
    return localizeMessage(
      { ...illustrated, mode, picture: undefined },
      this.#createLocaleContext(request, unitOfWork),
    );
  }

  #findCommand(input: InteractionInput): Command | undefined {
    return this.#commands.get(input.kind === "command" ? input.name : getCommandName(input.customId));
  }

  #createLocaleContext(
    { actor, guildLocale, commandId }: RequestMetadata,
    { locales }: UnitOfWork,
    source?: SourceMessage,
    tileSet?: TileSet,
  ): LocaleContext {
    const formatLink = (code: string, name: string): string =>
      this.#commands.has(name) ? `</snl ${name}:${commandId}>` : code;
    return {
      caller: this.#getLanguage(actor.locale),
      channel: this.#getLanguage(locales.setting ?? guildLocale ?? locales.match ?? actor.locale),
      source,
      tileSet,
      encodeCustomId: (reference) => encodeCustomId(this.#commands.get(reference.commandName)!, reference),
      linkCommands: (markdown) =>
        commandId && markdown.includes("`/snl ") ? markdown.replace(/`\/snl ([a-z ]+)`/g, formatLink) : markdown,
    };
  }

  #scheduleFollowUp(request: RequestMetadata, unitOfWork: UnitOfWork, operation: Promise<Reply>): void {
    const sendFollowUp = async (): Promise<void> => {
      const message = await this.#localizeLater((await operation) as MessageTemplate, request, unitOfWork);
      await request.messenger?.followUp(message);
      await message.afterDelivery?.({});
    };
    const delivery = sendFollowUp()
      .catch((err: unknown) => this.#log.warn({ err }, "Could not send the follow-up of a late request"))
      .finally(() => this.#followUps.delete(request.id));
    this.#followUps.set(request.id, delivery);
  }

  /** Any update is already stored, so the message is sent even if its image fails or is late. */
  async #attachImage(
    message: MessageTemplate,
    { guildId, bandwidthEstimator }: RequestMetadata,
    deadline: number,
  ): Promise<MessageTemplate> {
    if (!message.picture) return message;
    const { name = "board.jpg", scene, description, fallback } = message.picture;
    const data = await renderImageWithTimeout(deadline - performance.now(), scene, guildId).catch((err: unknown) =>
      this.#log.error({ err }, "Could not render an image"),
    );
    if (!data || bandwidthEstimator?.hasCapacityFor(data.length) === false)
      return fallback?.() ?? appendRenderFailure(message);
    return {
      ...message,
      files: [{ name, type: "image/jpeg", data, description, isDisposable: true }, ...(message.files ?? [])],
    };
  }

  /** Resolves to `undefined` if `operation` exceeds the response deadline, and then aborts `unitOfWork`. */
  #runWithTimeout<T>(request: RequestMetadata, unitOfWork: UnitOfWork, operation: Promise<T>): Promise<T | undefined> {
    return withTimeout(getRemainingTimeMs(request), operation, () => {
      unitOfWork.abort();
      this.#log.warn({ channelId: request.channelId }, "A request exceeded the response deadline");
    });
  }

  #describeError({ channelId }: RequestMetadata, error: unknown): LocalizableText {
    if (error instanceof UnreadableRecordError) this.#log.warn({ key: error.key }, "A record cannot be read");
    if (error instanceof Refusal) return error.text;
    this.#log.error({ err: error, channelId }, "A request failed");
    return INTERNAL_ERROR_MESSAGE;
  }
}
