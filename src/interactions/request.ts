import type { TileSet } from "../images/tile-names.js";
import type { RequestScope } from "../storage/unit-of-work.js";
import type { CommandActor, SourceMessage } from "./command.js";
import type { Messenger } from "./messenger.js";
import type { Message } from "./reply.js";

/** Where a request comes from, and from whom. */
export interface RequestMetadata extends RequestScope {
  actor: CommandActor;
  guildLocale?: string;
  /** In a guild that has not installed the bot: the installation link. */
  installUrl?: string;
  /** The id of /snl, with which a reply can link to its commands. */
  commandId?: string;
  /** The time since Discord created the interaction. */
  ageMs?: number;
  /** The size of the largest file that a reply may have. */
  maxFileBytes?: number;
  /** Estimates whether the connection has capacity for the reply's image. */
  bandwidthEstimator?: { hasCapacityFor(bytes: number): boolean };
  /** Undefined where boards are drawn in Unicode. */
  tileSet?: TileSet;
  messenger?: Messenger<Message<string>>;
}

export type InteractionInput =
  | { kind: "command"; name: string; options: Record<string, unknown> }
  | { kind: "button"; customId: string; source?: SourceMessage }
  | { kind: "modal"; customId: string; options: Record<string, unknown>; source?: SourceMessage };
