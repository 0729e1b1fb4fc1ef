import type { Rules } from "../../engine/rules.js";
import type { LocalizableText } from "../../text/localizable-text.js";
import type { CoreEvent, EventMetadata } from "./events.js";
import type { Actor, Die, PACES, Style, User } from "./schemas.js";
import type { BaseMatch } from "./state.js";

export interface RollRequest {
  /** The value that the player's own die shows. */
  manualValue?: number;
  /** For a button, the match's progress when it was rendered: its roll count, or a race's event count. */
  observedCount?: number;
  /** For the button of a die under `pick`: its seat, that seat's square, and its value. */
  seatId?: number;
  from?: number;
  dieValue?: number;
}

export interface DisplayOptions {
  style?: Style;
  pace?: (typeof PACES)[number];
}

/** A user's id, name, wins and games. It is a tuple because a guild may store very many. */
export type Score = readonly [userId: string, name: string, winCount: number, gameCount: number];

/**
 * All behavior that depends on the game mode. A plan returns events or throws a `Refusal`, and changes nothing. These
 * are function-typed properties, not methods, so that their parameters are checked contravariantly.
 */
export interface GameMode<TMatch extends BaseMatch, TEvent extends EventMetadata & { kind: string }> {
  eventKinds: ReadonlySet<TEvent["kind"]>;
  /** Whether the threads of the match's channel play it too. */
  spansThreads: boolean;
  /** Whether its log outlives it, until the next match that retains one. */
  retainsLog: boolean;
  reduceEvent: (match: TMatch, event: TEvent) => TMatch;
  planJoin: (match: TMatch, actor: Actor) => TEvent[];
  planRoll: (match: TMatch, actor: Actor, die: Die, request: RollRequest) => TEvent[];
  planRollUndo: (match: TMatch, actor: Actor) => TEvent[];
  planStart: (match: TMatch, actor: Actor) => TEvent[];
  planLeave: (match: TMatch, actor: Actor, confirmation?: number) => TEvent[];
  planKick: (match: TMatch, actor: Actor, userId: string) => TEvent[];
  planKickUndo: (match: TMatch, actor: Actor, userId: string) => TEvent[];
  planEnd: (match: TMatch, actor: Actor, confirmation?: number) => TEvent[];
  planOptionsUpdate: (match: TMatch, actor: Actor, options: DisplayOptions) => TEvent[];
  /** The events that must precede `userErased`. */
  planUserErasure?: (match: TMatch, user: Actor) => TEvent[];
  requireNotOver: (match: TMatch) => void;
  checkRules: (match: TMatch, rules: Rules) => void;
  checkNoteEdit?: (match: TMatch, actor: Actor, edit: CoreEvent) => void;
  describeFrozenBoard: (match: TMatch) => LocalizableText;
  /** For a match that is not over. Throws if `actor` may not replace it; returns the question to confirm, if any. */
  checkReplacement: (match: TMatch, actor: Actor) => LocalizableText | undefined;
  /** Maps every user in the mode's own state through `redact`. */
  redactState: (match: TMatch, redact: (user: User) => User) => TMatch;
  /** What the match adds to the leaderboard once it is won. */
  computeScores?: (match: TMatch) => Score[];
  /** A time before which the match does not count as idle. */
  getDeadline?: (match: TMatch) => number | undefined;
  /** The events that follow from an update, whichever plan it came from. `before` is undefined for a new match. */
  planConsequences: (before: TMatch | undefined, after: TMatch, cause: EventMetadata, die: Die) => TEvent[];
  /** Whether the update from `before` to `after` must wait for the claim that `uploader` is still uploading. */
  shouldAwaitUpload?: (before: TMatch, after: TMatch, uploader: Actor) => boolean;
}

export function getEventKinds<K extends string>(schemas: readonly { shape: { kind: { values: Set<K> } } }[]): Set<K> {
  return new Set(schemas.flatMap(({ shape }) => [...shape.kind.values]));
}
