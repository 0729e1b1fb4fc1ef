import { setTimeout as sleep } from "node:timers/promises";
import type { RouteLike } from "@discordjs/rest";
import {
  type APIInteraction,
  Client,
  Events,
  GatewayDispatchEvents,
  InteractionType,
  Options,
  Routes,
} from "discord.js";
import { LRUCache } from "lru-cache";
import { type Dispatcher, type Logger, RESPONSE_TIMEOUT_MS } from "../../interactions/dispatcher.js";
import { getShardIds, type ShardRange } from "../../storage/database/database.js";
import { InteractionApi } from "./api.js";
import { DiscordClock } from "./clock.js";
import { getSnowflakeTimestamp } from "./decode.js";
import { COMMAND_NAME } from "./definition.js";
import { EmojiTiles } from "./emoji-tiles.js";
import { createIdentifyThrottler, GatewayMonitor } from "./gateway-monitor.js";
import { handleInteraction } from "./handle-interaction.js";

/** The number of recent interaction ids that are cached, to drop an interaction that the gateway redelivers. */
const DEDUPLICATION_CACHE_SIZE = 10_000;

/** How long `stop` waits for file transfers. It leaves time to roll back the claims whose proofs are then aborted. */
const TRANSFER_GRACE_MS = 4000;

export interface BotOptions {
  dispatcher: Dispatcher;
  log: Logger;
  apiUrl?: string;
  shards?: ShardRange;
  /** The guild in which /snl is registered, or `undefined` if it is registered globally. */
  guildId?: string;
  usesEmojiTiles: boolean;
}

/**
 * Returns the route of the invoked command if it is a guild /snl registered outside `guildId`, under an earlier
 * configuration. No endpoint lists such commands, so each is deleted when it is next invoked.
 */
function getStaleRoute({ type, data, application_id }: APIInteraction, guildId?: string): RouteLike | undefined {
  if (type !== InteractionType.ApplicationCommand || data.name !== COMMAND_NAME) return undefined;
  if (!data.guild_id || data.guild_id === guildId) return undefined;
  return Routes.applicationGuildCommand(application_id, data.guild_id, data.id);
}

/** Owns the gateway connection and the interactions in progress. */
export class Bot {
  readonly client: Client;
  /** Resolves with the close code if Discord disconnects a shard and it cannot reconnect. */
  readonly fatalDisconnect: Promise<number>;
  readonly clock = new DiscordClock();
  readonly tiles?: EmojiTiles;
  commandId?: string;
  readonly #monitor: GatewayMonitor;
  readonly #api: InteractionApi;
  #activeInteractionCount = 0;
  #isStopping = false;

  constructor({ dispatcher, log, apiUrl, shards, guildId, usesEmojiTiles }: BotOptions) {
    const client = new Client({
      // Interactions require no intent, and their payloads contain all required data, so caching is disabled.
      intents: [],
      makeCache: Options.cacheWithLimits({
        UserManager: 0,
        GuildMemberManager: 0,
        MessageManager: 0,
        GuildMessageManager: 0,
        DMMessageManager: 0,
        EntitlementManager: 0,
      }),
      ...(shards ? { shards: getShardIds(shards), shardCount: shards.count } : { shards: "auto" }),
      rest: apiUrl ? { api: apiUrl } : {},
      ws: { buildIdentifyThrottler: createIdentifyThrottler(log) },
    });
    this.client = client;
    this.fatalDisconnect = new Promise((resolve) => client.once(Events.ShardDisconnect, ({ code }) => resolve(code)));
    this.tiles = usesEmojiTiles ? new EmojiTiles(client.rest, log) : undefined;
    const { clock, tiles } = this;
    this.#monitor = new GatewayMonitor(client, log, clock);

    const api = new InteractionApi(apiUrl);
    this.#api = api;
    const recentIds = new LRUCache<string, true>({ max: DEDUPLICATION_CACHE_SIZE });
    const onInteraction = async (interaction: APIInteraction, shard: number): Promise<void> => {
      if (this.#isStopping || recentIds.has(interaction.id)) return;
      recentIds.set(interaction.id, true);
      this.#activeInteractionCount++;
      try {
        const ageMs = clock.measureAge(getSnowflakeTimestamp(interaction.id), this.#monitor.isCatchingUp(shard));
        if (ageMs >= RESPONSE_TIMEOUT_MS)
          return log.warn({ ageMs }, `Interaction ${interaction.id} dropped: received too late to respond`);
        await handleInteraction(interaction, ageMs, {
          api,
          rest: client.rest,
          dispatcher,
          log,
          apiUrl,
          tiles,
          commandId: this.commandId,
        });
        const staleRoute = getStaleRoute(interaction, guildId);
        if (staleRoute) await client.rest.delete(staleRoute);
      } catch (error) {
        log.warn({ err: error }, `Interaction ${interaction.id} failed and may be unanswered`);
      } finally {
        this.#activeInteractionCount--;
      }
    };
    // Uses the raw event: discord.js delays its own until every shard is ready, which can take minutes.
    client.ws.on(
      GatewayDispatchEvents.InteractionCreate,
      (interaction, shard) => void onInteraction(interaction, shard),
    );
  }

  login(token: string): Promise<unknown> {
    return this.#monitor.monitorLogin(this.client.login(token));
  }

  /** Stops accepting interactions, waits for those in progress, and disconnects. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    setTimeout(() => this.#api.transferController.abort(), TRANSFER_GRACE_MS).unref();
    while (this.#activeInteractionCount > 0) await sleep(10);
    this.#monitor.stop();
    await this.client.destroy();
  }
}
