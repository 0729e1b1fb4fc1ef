// A fake Discord API on loopback, for an unmodified discord.js client. Invalid requests are recorded in `violations`.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import * as contract from "./contract.js";
import { Gateway } from "./gateway.js";
import {
  APP_ID,
  type Channel,
  createCommandData,
  createContextPayload,
  createTextChannel,
  createUser,
  GUILD_ID,
  type OptionValue,
  toUserPayload,
  type Upload,
  type User,
} from "./interactions.js";

const DISCORD_EPOCH = 1_420_070_400_000;
const RESPONSE_TIMEOUT_MS = 3000;
const TOKEN_LIFETIME_MS = 15 * 60_000;

export interface UploadedFile {
  name: string;
  data: Buffer;
}

/** A snapshot of a message as a user sees it. */
export interface Message {
  id: string;
  channel: Channel;
  text: string;
  isEphemeral: boolean;
  isComponentsV2: boolean;
  buttons: Record<string, string>;
  files: UploadedFile[];
  imageUrls: string[];
  /** The ids of the notified users and roles. Empty for an edit or an ephemeral message. */
  pinged: string[];
}

/** An interaction, with the bot's responses to it. */
export interface Interaction {
  payload: { id: string; token: string; type: number };
  context: Required<Context>;
  source?: Message;
  sentAt: number;
  callback?: contract.Callback;
  message?: Message;
  followUps: Message[];
  settle(error?: Error): void;
}

export interface Context {
  user?: User;
  channel?: Channel;
}

/** An error injected into the next request that matches `path`. If `isAccepted`, the request still takes effect. */
export interface Fault {
  path: RegExp;
  status: number | "reset";
  code?: number;
  isAccepted?: boolean;
  method?: string;
  retryAfter?: number;
  /** The request is processed only after this promise resolves. */
  delay?: Promise<unknown>;
}

class ApiError extends Error {
  readonly status: number;
  readonly code: number;

  constructor(status: number, code: number, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** An error that a correct client cannot always avoid, and so is no violation. */
class ExpectedApiError extends ApiError {}

export class FakeDiscord {
  readonly token = `${Buffer.from(APP_ID).toString("base64url")}.stand0.${"not-a-real-token".padEnd(38, "0")}`;
  readonly violations: string[] = [];
  readonly faults: Fault[] = [];
  /** Every request except interaction callbacks, as `METHOD path`. */
  readonly requests: string[] = [];
  /** The latest state of each message. */
  readonly messages = new Map<string, Message>();
  /** Attachment handlers by path, served outside the API like Discord's CDN. */
  readonly downloads = new Map<string, (response: ServerResponse) => void>();
  /** The application's emoji. */
  emoji: { id: string; name: string }[] = [];
  /** The ids of the channels that the bot cannot see. */
  readonly hiddenChannelIds = new Set<string>();
  command?: contract.CommandNode;
  /** The paths under which /snl is registered: the global path, and any guild's. */
  readonly commandScopes = new Set<string>();
  allowsUserInstalls = false;
  recommendedShardCount = 1;
  remainingLoginCount = 1000;
  connectionCount = 0;
  maxFileBytes = 10 * 2 ** 20;
  gatewayUrl?: string;
  /** For benchmarks: if true, answered interactions are discarded and uploads are not parsed. */
  isBenchmarkMode = false;

  readonly #server = createServer((request, response) => void this.#handleRequest(request, response));
  readonly gateway = new Gateway(this.#server, this.token, () => ({
    v: 10,
    user: { ...toUserPayload({ id: APP_ID, username: "snl" }), bot: true },
    guilds: [{ id: GUILD_ID, unavailable: true }],
    resume_gateway_url: this.#origin.replace("http", "ws"),
    application: { id: APP_ID, flags: 0 },
  }));
  readonly #interactions = new Map<string, Interaction>();
  readonly #channels = new Map<string, Channel>();
  #skewMs = 0;
  #idCounter = 0;

  static async start(): Promise<FakeDiscord> {
    const discord = new FakeDiscord();
    // Like Discord, the server keeps connections open and sends no Keep-Alive header.
    discord.#server.keepAliveTimeout = 0;
    discord.#server.on("connection", () => discord.connectionCount++);
    await once(discord.#server.listen(0, "127.0.0.1"), "listening");
    return discord;
  }

  async stop(): Promise<void> {
    this.gateway.closeConnections();
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  get #origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get api(): string {
    return `${this.#origin}/api`;
  }

  get now(): number {
    return Date.now() + this.#skewMs;
  }

  /** Advances Discord's clock, which is the bot's time source, by `ms`. */
  advance(ms: number): void {
    this.#skewMs += ms;
  }

  upload(data: Buffer | string, handleDownload = (response: ServerResponse): void => void response.end(data)): Upload {
    const path = `/attachments/${this.#createSnowflake()}/board`;
    this.downloads.set(path, handleDownload);
    return { url: this.#origin + path, size: Buffer.byteLength(data) };
  }

  sendSlashCommand(
    name: string,
    values: Record<string, OptionValue> = {},
    context: Context = {},
    focused?: string,
  ): Promise<Interaction> {
    if (!this.command) throw new Error("/snl is not registered");
    const { channel, user } = context;
    if (channel?.installedBy && !(this.allowsUserInstalls && channel.installedBy.id === user?.id))
      throw new Error(`User ${user?.id} has not installed the app`);
    return this.sendInteraction(focused ? 4 : 2, createCommandData(this.command, name, values, focused), context);
  }

  clickButton(message: Message, label: string, user?: User): Promise<Interaction> {
    const id = message.buttons[label];
    if (!id) throw new Error(`No button with label "${label}" on message: ${message.text}`);
    return this.sendInteraction(3, { component_type: 2, custom_id: id }, { user, channel: message.channel }, message);
  }

  /** Submits a modal. `input` is keyed by `custom_id`; a string is shorthand for the `text` field. */
  submit(
    { callback, context, source }: Interaction,
    input: string | Record<string, string | Upload | Upload[]> = {},
  ): Promise<Interaction> {
    if (callback?.type !== 9) throw new Error(`Expected a modal callback (type 9), got type ${callback?.type}`);
    const values = typeof input === "string" ? { text: input } : input;
    const attachments: Record<string, object> = {};
    const components = callback.data.components
      .filter((item) => item.type === 18)
      .map(({ component }) => {
        const { type, custom_id } = component;
        const value = values[custom_id];
        if (type === 4) return { type: 18, component: { type, custom_id, value: value ?? component.value ?? "" } };
        if (type === 22) {
          const defaults = component.options.flatMap((option) => (option.default ? option.value : []));
          const values = typeof value === "string" ? value.split(",").filter(Boolean) : defaults;
          return { type: 18, component: { type, custom_id, values } };
        }
        if (typeof value === "object")
          for (const [index, upload] of [value].flat().entries()) attachments[`50000000000000000${index}`] = upload;
        const selectedValues =
          type === 3 ? [value ?? component.options.find((option) => option.default)?.value] : Object.keys(attachments);
        return { type: 18, component: { type, custom_id, values: selectedValues } };
      });
    return this.sendInteraction(
      5,
      { custom_id: callback.data.custom_id, components, resolved: { attachments } },
      context,
      source,
    );
  }

  /** Resolves once the bot's first response is accepted. */
  sendInteraction(
    type: number,
    data: unknown,
    { user = createUser(1), channel = createTextChannel(1) }: Context,
    source?: Message,
  ): Promise<Interaction> {
    if (!this.isBenchmarkMode) this.#channels.set(channel.id, channel);
    const message = source && {
      id: source.id,
      channel_id: channel.id,
      author: toUserPayload({ id: APP_ID, username: "snl" }),
      content: source.text,
      attachments: source.files.map((_, index) => ({ id: `${source.id}${index}` })),
      flags: (source.isEphemeral ? contract.EPHEMERAL : 0) | (source.isComponentsV2 ? contract.COMPONENTS_V2 : 0),
      components: [
        {
          type: 1,
          components: Object.entries(source.buttons).map(([label, custom_id]) => ({
            type: 2,
            style: 2,
            label,
            custom_id,
          })),
        },
      ],
    };
    const payload = {
      id: this.#createSnowflake(),
      token: `interaction-token-${randomUUID()}`,
      application_id: APP_ID,
      version: 1,
      type,
      data,
      message,
      attachment_size_limit: this.maxFileBytes,
      ...createContextPayload(channel, user),
    };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle(new Error("The application did not respond")), RESPONSE_TIMEOUT_MS).unref();
      const settle = (error?: Error): void => {
        clearTimeout(timer);
        if (this.isBenchmarkMode && ![5, 6].includes(interaction.callback?.type ?? 0))
          this.#interactions.delete(payload.token);
        if (error) reject(error);
        else resolve(interaction);
      };
      const interaction: Interaction = {
        payload,
        context: { user, channel },
        source,
        sentAt: this.now,
        followUps: [],
        settle,
      };
      this.#interactions.set(payload.token, interaction);
      this.deliverInteraction(interaction);
    });
  }

  /** Sends the interaction over the gateway; a second call replays it. */
  deliverInteraction({ payload, context }: Interaction): void {
    this.gateway.dispatch("INTERACTION_CREATE", payload, context.channel.guild_id);
  }

  /** Rejects every unanswered interaction immediately, without waiting for `RESPONSE_TIMEOUT_MS`. */
  failUnanswered(): void {
    for (const interaction of this.#interactions.values())
      if (!interaction.callback) interaction.settle(new Error("The application did not respond"));
  }

  #createSnowflake(): string {
    return String((BigInt(this.now - DISCORD_EPOCH) << 22n) | BigInt(this.#idCounter++ & 0x3f_ff_ff));
  }

  async #handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(request.url!.split("?")[0]!).replace("/api/v10", "");
    const rawBody = await buffer(request).catch(() => undefined);
    if (!rawBody) return;
    const route = `${request.method} ${path}`;
    if (!path.endsWith("/callback")) this.requests.push(route);
    if (this.downloads.has(path)) return this.downloads.get(path)!(response);

    const sendResponse = (status: number, body?: unknown, headers = {}): void =>
      void response
        .writeHead(status, body ? { "content-type": "application/json", ...headers } : {})
        .end(JSON.stringify(body));
    const faultIndex = this.faults.findIndex(
      (fault) => fault.path.test(path) && (fault.method ?? request.method) === request.method,
    );
    const [fault] = faultIndex < 0 ? [] : this.faults.splice(faultIndex, 1);
    if (fault?.delay) await fault.delay;
    try {
      if (!request.headers["user-agent"]?.startsWith("DiscordBot (")) throw new ApiError(403, 0, "No valid User-Agent");
      const result =
        fault && !fault.isAccepted
          ? undefined
          : this.#routeRequest(
              route,
              await this.#parseBody(request, rawBody),
              request.headers.authorization,
              request.url!.includes("with_response=true"),
            );
      if (fault?.status === "reset") request.socket.resetAndDestroy();
      else if (fault)
        sendResponse(
          fault.status,
          { code: fault.code ?? 0, message: "Injected fault" },
          { "retry-after": `${fault.retryAfter ?? 0.1}` },
        );
      else sendResponse(result ? 200 : 204, result);
    } catch (error) {
      const { status = 400, code = 50035 } = error as Partial<ApiError>;
      const message = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      if (!(error instanceof ExpectedApiError)) this.violations.push(`${code} ${message}`);
      sendResponse(status, { code, message });
    }
  }

  async #parseBody({ headers }: IncomingMessage, rawBody: Buffer): Promise<{ body: unknown; files: UploadedFile[] }> {
    const type = headers["content-type"] ?? "";
    if (!type.startsWith("multipart/"))
      return { body: rawBody.length > 0 ? JSON.parse(rawBody.toString()) : undefined, files: [] };
    if (this.isBenchmarkMode) {
      const start = rawBody.indexOf("\r\n\r\n", rawBody.lastIndexOf('name="payload_json"')) + 4;
      return { body: JSON.parse(rawBody.toString("utf8", start, rawBody.indexOf("\r\n", start))), files: [] };
    }
    const form = await new Response(rawBody, { headers: { "content-type": type } }).formData();
    const files: UploadedFile[] = [];
    for (let file = form.get("files[0]"); file instanceof Blob; file = form.get(`files[${files.length}]`)) {
      files.push({ name: file.name, data: Buffer.from(await file.arrayBuffer()) });
    }
    return { body: JSON.parse(form.get("payload_json") as string), files };
  }

  #routeRequest(
    route: string,
    { body, files }: { body: unknown; files: UploadedFile[] },
    authorization: string | undefined,
    withResponse: boolean,
  ): object | undefined {
    const [, id, callbackToken] = /^POST \/interactions\/(\d+)\/([^/]+)\/callback$/.exec(route) ?? [];
    if (callbackToken) {
      const interaction = this.#interactions.get(callbackToken);
      this.#handleCallback(interaction, id!, body, files);
      return withResponse ? { resource: { message: this.#toPayload(interaction!.message!) } } : undefined;
    }

    const [, webhookToken, isOriginal] =
      /^(?:POST|PATCH) \/webhooks\/\d+\/([^/]+)(\/messages\/@original)?$/.exec(route) ?? [];
    if (webhookToken) {
      const interaction = this.#interactions.get(webhookToken);
      if (!interaction?.message) throw new ApiError(404, 10015, "Unknown Webhook");
      if (this.now - interaction.sentAt > TOKEN_LIFETIME_MS) throw new ApiError(401, 50027, "Invalid Webhook Token");
      const message = this.#writeMessage(
        interaction,
        contract.message.parse(body),
        files,
        isOriginal ? interaction.message : undefined,
      );
      if (isOriginal) interaction.message = message;
      else interaction.followUps.push(message);
      return this.#toPayload(message);
    }

    if (authorization !== `Bot ${this.token}`) throw new ApiError(401, 0, "401: Unauthorized");
    const [, channelId, messageId] = /^(?:POST|PATCH) \/channels\/(\d+)\/messages(?:\/(\d+))?$/.exec(route) ?? [];
    if (channelId) return this.#routeChannelRequest(channelId, messageId, body);
    if (route === "GET /applications/@me") {
      return { id: APP_ID, integration_types_config: { 0: {}, ...(this.allowsUserInstalls && { 1: {} }) } };
    }
    if (route.includes(`/applications/${APP_ID}/emojis`)) return this.#routeEmojiRequest(route, body);
    if (route === "GET /gateway/bot") {
      const session_start_limit = {
        total: 1000,
        remaining: this.remainingLoginCount,
        reset_after: 0,
        max_concurrency: 16,
      };
      return {
        url: this.gatewayUrl ?? this.#origin.replace("http", "ws"),
        shards: this.recommendedShardCount,
        session_start_limit,
      };
    }
    const [, method, scope = ""] =
      /^(\w+) (\/applications\/\d+(?:\/guilds\/\d+)?\/commands)(?:\/\d+)?$/.exec(route) ?? [];
    if (method === "GET") {
      const snlCommands = this.commandScopes.has(scope) ? [{ id: "600000000000000001", name: "snl", type: 1 }] : [];
      return [{ id: "600000000000000002", name: "other", type: 1 }, ...snlCommands];
    }
    if (method === "DELETE" && route.endsWith("/600000000000000001") && this.commandScopes.delete(scope))
      return undefined;
    if (method === "POST") {
      const { integration_types = [], contexts = [] } = body as Record<string, number[] | undefined>;
      if (integration_types.includes(1) ? !this.allowsUserInstalls : contexts.includes(2))
        throw new Error("User installs are not enabled");
      this.commandScopes.add(scope);
      this.command = (route.includes("/guilds/") ? contract.guildCommand : contract.globalCommand).parse(body);
      return { id: "600000000000000001", ...this.command };
    }
    throw new ApiError(404, 0, `No route for ${route}`);
  }

  readChannel({ id }: Channel): Message[] {
    return [...this.messages.values()].filter(({ channel, isEphemeral }) => channel.id === id && !isEphemeral);
  }

  #toPayload({ id, files }: Message): object {
    return {
      id,
      attachments: files.map(({ name }) => ({ filename: name, url: `${this.#origin}/attachments/${id}/${name}` })),
    };
  }

  #routeChannelRequest(channelId: string, messageId: string | undefined, body: unknown): object {
    if (this.hiddenChannelIds.has(channelId)) throw new ExpectedApiError(403, 50001, "Missing Access");
    const context = { channel: this.#channels.get(channelId) ?? { id: channelId, type: 0, guild_id: GUILD_ID } };
    if (!messageId) return this.#toPayload(this.#writeMessage({ context }, contract.message.parse(body), []));
    const previous = this.messages.get(messageId);
    if (previous?.channel.id !== channelId) throw new ExpectedApiError(404, 10008, "Unknown Message");
    return this.#toPayload(this.#writeMessage({ context }, contract.messageEdit.parse(body), [], previous));
  }

  addEmoji(name: string): { id: string; name: string } {
    this.emoji.push({ id: this.#createSnowflake(), name });
    return this.emoji.at(-1)!;
  }

  #routeEmojiRequest(route: string, body: unknown): object | undefined {
    if (route.startsWith("GET")) return { items: this.emoji };
    if (route.startsWith("DELETE")) {
      const index = this.emoji.findIndex(({ id }) => route.endsWith(`/${id}`));
      if (index < 0) throw new ExpectedApiError(404, 10014, "Unknown Emoji");
      return void this.emoji.splice(index, 1);
    }
    const { name } = contract.emoji.parse(body);
    if (this.emoji.some((other) => other.name === name))
      throw new ExpectedApiError(400, 50035, "APPLICATION_EMOJI_NAME_ALREADY_TAKEN");
    if (this.emoji.length >= 2000) throw new ExpectedApiError(400, 30008, "Maximum number of emojis reached");
    return this.addEmoji(name);
  }

  #handleCallback(interaction: Interaction | undefined, id: string, body: unknown, files: UploadedFile[]): void {
    if (interaction?.callback) throw new ApiError(400, 40060, "Interaction has already been acknowledged");
    if (interaction?.payload.id !== id || this.now - interaction.sentAt > RESPONSE_TIMEOUT_MS)
      throw new ApiError(404, 10062, "Unknown interaction");
    try {
      const callback = this.isBenchmarkMode ? (body as contract.Callback) : contract.callback.parse(body);
      const lacksMessage = [6, 7].includes(callback.type) && !interaction.source;
      if (lacksMessage || !contract.ALLOWED_CALLBACKS[interaction.payload.type]?.includes(callback.type))
        throw new Error(
          `Callback type ${callback.type} is not allowed for this interaction (type ${interaction.payload.type})`,
        );
      if (callback.type === 4) interaction.message = this.#writeMessage(interaction, callback.data, files);
      if (callback.type === 5)
        interaction.message = this.#writeMessage(interaction, { ...callback.data, content: "" }, []);
      if (callback.type === 6) interaction.message = interaction.source;
      if (callback.type === 7)
        interaction.message = this.#writeMessage(interaction, callback.data, files, interaction.source);
      interaction.callback = callback;
      interaction.settle();
    } catch (error) {
      interaction.settle(error as Error);
      throw error;
    }
  }

  /** Creates a message, or edits `previous`. If `body` lists attachments, those are all that it has afterwards. */
  #writeMessage(
    { context }: { context: { channel: Channel } },
    body: contract.MessageBody,
    files: UploadedFile[],
    previous?: Message,
  ): Message {
    const { components = [], attachments = [], allowed_mentions, flags = 0 } = body;
    const content = body.content ?? components.flatMap((part) => (part.type === 10 ? part.content : [])).join("\n");
    const isComponentsV2 = (flags & contract.COMPONENTS_V2) !== 0;
    if (previous && previous.isComponentsV2 !== isComponentsV2) throw new Error("An edit changes the message's kind");
    const keptFiles =
      previous?.files.filter(
        (_, index) => !body.attachments || attachments.some(({ id }) => id === `${previous.id}${index}`),
      ) ?? [];
    const listedAttachments = attachments
      .filter(({ filename }) => filename)
      .map(({ id, filename }) => `${id} ${filename}`)
      .join();
    if (!this.isBenchmarkMode && listedAttachments !== files.map(({ name }, index) => `${index} ${name}`).join())
      throw new Error(`The attachments (${listedAttachments}) do not match the uploaded files`);
    if (files.some(({ data }) => data.length > this.maxFileBytes))
      throw new ApiError(413, 40005, "A file is too large");
    const isEphemeral = previous?.isEphemeral ?? (flags & contract.EPHEMERAL) !== 0;
    const message = {
      id: previous?.id ?? this.#createSnowflake(),
      channel: context.channel,
      text: content,
      isEphemeral,
      isComponentsV2,
      buttons: Object.fromEntries(
        components.flatMap((row) =>
          (row.type === 1 ? row.components : []).map(({ label, custom_id }) => [label, custom_id]),
        ),
      ),
      files: [...keptFiles, ...files],
      imageUrls: body.embeds?.map(({ image }) => image.url) ?? previous?.imageUrls ?? [],
      pinged:
        previous || isEphemeral
          ? []
          : [...(allowed_mentions?.users ?? []), ...(allowed_mentions?.roles ?? [])].filter((id) =>
              new RegExp(`<@&?${id}>`).test(content),
            ),
    };
    if (!this.isBenchmarkMode) this.messages.set(message.id, message);
    return message;
  }
}
