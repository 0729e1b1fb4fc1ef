import { z } from "zod";
import { CORE_ENTRY_SCHEMAS, type EventMetadata } from "./core/events.js";
import type { GameMode } from "./core/game-mode.js";
import { requireMatchById } from "./core/guards.js";
import type { Die, Infer } from "./core/schemas.js";
import type { ChannelState } from "./core/state.js";
import { RACE_ENTRY_SCHEMAS, type RaceEvent } from "./race/events.js";
import { RACE_MODE } from "./race/mode.js";
import { createRace } from "./race/reducer.js";
import { type RaceMatch, raceMatchSchema } from "./race/state.js";
import { TURN_ENTRY_SCHEMAS, type TurnEvent } from "./turns/events.js";
import { TURN_MODE } from "./turns/mode.js";
import { createTurnMatch } from "./turns/reducer.js";
import { type TurnMatch, turnMatchSchema } from "./turns/state.js";

export const matchSchema = z.discriminatedUnion("mode", [turnMatchSchema, raceMatchSchema]);
export type Match = TurnMatch | RaceMatch;

export const eventLogEntrySchema = z.discriminatedUnion("kind", [
  ...CORE_ENTRY_SCHEMAS,
  ...TURN_ENTRY_SCHEMAS,
  ...RACE_ENTRY_SCHEMAS,
]);
export type EventLogEntry = Infer<typeof eventLogEntrySchema>;
export type MatchEvent = TurnEvent | RaceEvent;

/** A function that works with either game mode, given that mode and a match of its type. */
export type ModeCallback<R> = <M extends Match, E extends MatchEvent>(mode: GameMode<M, E>, match: M) => R;

/** The only place where plans and reducers are selected by game mode. */
export function withMode<R>(match: Match, callback: ModeCallback<R>): R {
  switch (match.mode) {
    case "turns":
      return callback(TURN_MODE, match);
    case "race":
      return callback(RACE_MODE, match);
    default:
      return match satisfies never;
  }
}

function isModeEvent<E extends { kind: string }>(
  { eventKinds }: { eventKinds: ReadonlySet<E["kind"]> },
  event: { kind: string },
): event is E {
  return eventKinds.has(event.kind);
}

/** Returns the channel's state after `event`. Nothing else creates or changes a match. */
export function reduceChannel(channel: ChannelState<Match>, event: MatchEvent): ChannelState<Match> {
  const { boardHistory } = "boardChange" in event ? event.boardChange : channel;
  if (event.kind === "turnsOpened") return { boardHistory, match: createTurnMatch(event, channel.match) };
  if (event.kind === "raceOpened") return { boardHistory, match: createRace(event, channel.match) };
  const match = withMode<Match>(
    channel.match!,
    <M extends Match, E extends MatchEvent>(mode: GameMode<M, E>, before: M) => {
      if (isModeEvent<E>(mode, event)) return mode.reduceEvent(before, event);
      throw new Error(`A match of mode "${before.mode}" has no event of kind "${event.kind}"`);
    },
  );
  return { boardHistory, match };
}

export function requireActiveMatch(channel: ChannelState<Match>, matchId?: number): Match {
  const match = requireMatchById(channel, matchId);
  withMode(match, (mode, own) => mode.requireNotOver(own));
  return match;
}

/** Returns the events that follow from the update that turned `before` into `after`, and began with `cause`. */
export function planConsequences(
  before: Match | undefined,
  after: Match,
  cause: EventMetadata,
  die: Die,
): MatchEvent[] {
  return withMode<MatchEvent[]>(after, (mode, own) =>
    mode.planConsequences(before?.id === own.id ? (before as typeof own) : undefined, own, cause, die),
  );
}
