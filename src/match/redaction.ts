import { createEvent } from "./core/events.js";
import type { Actor, SeatHolder, User } from "./core/schemas.js";
import { type EventLogEntry, type Match, type MatchEvent, withMode } from "./mode.js";
import { redactProgress } from "./race/state.js";

function redactUser(user: User, userId: string): User {
  return user.id === userId ? { id: "", name: "" } : user;
}

function redactHolder(holder: SeatHolder, userId: string): SeatHolder {
  return holder.kind === "user" && holder.id === userId ? { kind: "erased" } : holder;
}

/** Takes `user` out of the match. `redactMatch` then removes their id and name. */
export function planUserErasure(match: Match, user: Actor): MatchEvent[] {
  const departure = withMode<MatchEvent[]>(match, (mode, own) => mode.planUserErasure?.(own, user) ?? []);
  return [...departure, createEvent(user, { kind: "userErased" })];
}

/** Returns a copy of `match` without the id and name of `userId`. */
export function redactMatch(match: Match, userId: string): Match {
  const host = match.host && redactUser(match.host, userId);
  const seats = match.seats.map((seat) => ({ ...seat, holder: redactHolder(seat.holder, userId) }));
  return withMode<Match>({ ...match, host, seats }, (mode, own) =>
    mode.redactState(own, (user) => redactUser(user, userId)),
  );
}

/** Returns a copy of `entry` without the id and name of `userId`, or the text of their claim or verdict. */
export function redactEntry(entry: EventLogEntry, userId: string): EventLogEntry {
  const redact = (user: User): User => redactUser(user, userId);
  return {
    ...entry,
    actor: redact(entry.actor),
    ...("text" in entry && entry.actor.id === userId && { text: undefined }),
    ...("host" in entry && entry.host && { host: redact(entry.host) }),
    ...("user" in entry && { user: redact(entry.user) }),
    ...("holder" in entry && { holder: redactHolder(entry.holder, userId) }),
    ...("holders" in entry && { holders: entry.holders.map((holder) => redactHolder(holder, userId)) }),
    ...("previousState" in entry && {
      previousState: { ...entry.previousState, progress: redactProgress(entry.previousState.progress, redact) },
    }),
  } as EventLogEntry;
}
