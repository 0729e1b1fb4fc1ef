import { setTimeout as sleep } from "node:timers/promises";
import type { REST } from "@discordjs/rest";
import { type APIEmoji, formatEmoji, RESTJSONErrorCodes, Routes } from "discord.js";
import { CLASSIC } from "../../boards/built-in.js";
import { HOUR_MS, MINUTE_MS } from "../../common/time.js";
import { renderImageWithTimeout } from "../../images/render-queue.js";
import { getTileNames, parseTileName, TILE_VERSION, type TileSet } from "../../images/tile-names.js";
import type { Logger } from "../../interactions/dispatcher.js";
import { isRejectedByDiscord } from "./retry.js";

/** A tile that someone deletes shows as its name until the emoji are listed again. */
const LIST_MAX_AGE_MS = MINUTE_MS;
const BACKOFF_MS = { initial: MINUTE_MS, max: HOUR_MS };
const RENDER_TIMEOUT_MS = 10_000;

type EmojiRest = Pick<REST, "get" | "post" | "delete">;

/** Keeps the tiles that boards need among the application's emoji. It works only when it is used, and has no timer. */
export class EmojiTiles implements TileSet {
  readonly #rest: EmojiRest;
  readonly #log: Logger;
  readonly #getTime: () => number;
  readonly #requestedNames = new Set<string>();
  #applicationId?: string;
  #emoji = new Map<string, string>();
  #obsoleteIds: string[] = [];
  #listExpiresAt = 0;
  #retryAt = 0;
  #backoffMs = 0;
  #hasLoggedRejection = false;
  #synchronization?: Promise<void>;

  constructor(rest: EmojiRest, log: Logger, getTime = (): number => performance.now()) {
    this.#rest = rest;
    this.#log = log;
    this.#getTime = getTime;
  }

  start(applicationId: string): void {
    this.#applicationId = applicationId;
    this.requestTiles(getTileNames(CLASSIC));
  }

  getEmoji(): ReadonlyMap<string, string> {
    if (this.#getTime() >= this.#listExpiresAt) this.requestTiles([]);
    return this.#emoji;
  }

  requestTiles(names: readonly string[]): void {
    for (const name of names) this.#requestedNames.add(name);
    if (!this.#applicationId || this.#getTime() < this.#retryAt) return;
    this.#synchronization ??= this.#synchronize(this.#applicationId)
      .catch((err: unknown) => this.#backOff(err))
      .finally(() => (this.#synchronization = undefined));
  }

  /** For a reply with tiles that Discord has rejected, which may have named a deleted one. */
  reportRejection(err: unknown): void {
    if (!this.#hasLoggedRejection)
      this.#log.warn({ err }, "Discord rejected a reply with tiles; sending it in Unicode");
    this.#hasLoggedRejection = true;
    this.#listExpiresAt = 0;
  }

  async waitUntilIdle(): Promise<void> {
    await this.#synchronization;
  }

  async #synchronize(applicationId: string): Promise<void> {
    if (this.#getTime() >= this.#listExpiresAt) await this.#listEmoji(applicationId);
    // A set's iterator also visits the names that are added meanwhile.
    for (const name of this.#requestedNames) {
      while (!this.#emoji.has(name)) await this.#uploadTile(applicationId, name);
      this.#requestedNames.delete(name);
    }
    this.#backoffMs = 0;
  }

  async #listEmoji(applicationId: string): Promise<void> {
    const { items } = (await this.#rest.get(Routes.applicationEmojis(applicationId))) as { items: APIEmoji[] };
    const getVersion = ({ name }: APIEmoji): number => parseTileName(name!)?.version ?? Number.NaN;
    const current = new Map(items.filter((item) => getVersion(item) === TILE_VERSION).map(toEntry));
    if (this.#emoji.entries().some(([name, markdown]) => current.get(name) !== markdown)) this.#emoji = new Map();
    for (const [name, markdown] of current) this.#emoji.set(name, markdown);
    this.#obsoleteIds = items.flatMap((item) => (getVersion(item) < TILE_VERSION ? item.id! : []));
    this.#listExpiresAt = this.#getTime() + LIST_MAX_AGE_MS;
  }

  /** Resolves without the tile if another attempt can succeed. */
  async #uploadTile(applicationId: string, name: string): Promise<void> {
    const png = await renderImageWithTimeout(RENDER_TIMEOUT_MS, { tile: parseTileName(name)! }, "tiles");
    if (!png) return sleep(1000, undefined, { ref: false });
    try {
      const body = { name, image: `data:image/png;base64,${png.toBase64()}` };
      this.#emoji.set(
        ...toEntry((await this.#rest.post(Routes.applicationEmojis(applicationId), { body })) as APIEmoji),
      );
    } catch (error) {
      if (!isRejectedByDiscord(error)) throw error;
      // Another process may have uploaded the same name, or deleted the same obsolete tile.
      await this.#listEmoji(applicationId);
      if (this.#emoji.has(name)) return;
      const isFull = (error as { code?: unknown }).code === RESTJSONErrorCodes.MaximumNumberOfEmojisReached;
      if (!isFull || this.#obsoleteIds.length === 0) throw error;
      await this.#rest.delete(Routes.applicationEmoji(applicationId, this.#obsoleteIds[0]!)).catch((cause: unknown) => {
        if ((cause as { code?: unknown }).code !== RESTJSONErrorCodes.UnknownEmoji) throw cause;
      });
    }
  }

  #backOff(err: unknown): void {
    if (this.#backoffMs === 0)
      this.#log.warn({ err }, "Could not upload emoji tiles; boards that lack any use Unicode");
    this.#backoffMs = Math.min(BACKOFF_MS.max, 2 * this.#backoffMs || BACKOFF_MS.initial);
    this.#retryAt = this.#getTime() + this.#backoffMs;
  }
}

function toEntry({ id, name }: APIEmoji): [name: string, markdown: string] {
  return [name!, formatEmoji({ id: id!, name: name! })];
}
