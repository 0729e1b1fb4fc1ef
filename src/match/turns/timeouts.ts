import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../common/time.js";
import { getActiveUsers, isUnplayed } from "../core/state.js";
import type { TurnMatch, TurnSeat } from "./state.js";

const TURN_TIMEOUT_MS = { live: 1.5 * MINUTE_MS, slow: 12 * HOUR_MS };
const REMINDER_DELAY_MS = 20_000;
const REMINDER_GRACE_MS = 30_000;
const IDLE_TIMEOUT_MS = { short: 20 * MINUTE_MS, long: 7 * DAY_MS };
export const MISSED_TURNS_UNTIL_AUTOMATIC = 2;

export function isAutomatic({ holder, missedTurnCount = 0 }: TurnSeat): boolean {
  return holder.kind === "computer" || missedTurnCount >= MISSED_TURNS_UNTIL_AUTOMATIC;
}

/** In a live match, a user must be reminded once in a turn before another may roll for them. */
function needsReminder({
  seats,
  state: { turnIndex, turnStartedAt = 0, reminderSentAt = 0 },
  options,
}: TurnMatch): boolean {
  return options.pace === "live" && seats[turnIndex]?.holder.kind === "user" && reminderSentAt <= turnStartedAt;
}

/** Returns when the turn times out, regardless of any reminder; `undefined` while its timer is stopped. */
export function getTurnTimeout({ state: { turnStartedAt }, options }: TurnMatch): number | undefined {
  return turnStartedAt === undefined ? undefined : turnStartedAt + TURN_TIMEOUT_MS[options.pace];
}

/** Returns when others may roll for the current seat; `undefined` while its timer is stopped or it needs a reminder. */
export function getTurnDeadline(match: TurnMatch): number | undefined {
  const timeout = needsReminder(match) ? undefined : getTurnTimeout(match);
  return timeout && Math.max(timeout, (match.state.reminderSentAt ?? 0) + REMINDER_GRACE_MS);
}

/** Returns the time from which another player's Roll sends the reminder; `undefined` if none is needed. */
export function getReminderTime(match: TurnMatch): number | undefined {
  const { turnStartedAt } = match.state;
  return turnStartedAt !== undefined && needsReminder(match) ? turnStartedAt + REMINDER_DELAY_MS : undefined;
}

/** Returns when anyone may replace the match, if it stays idle. */
export function getIdleDeadline(match: TurnMatch): number {
  const { lastActivityAt, options, board, host } = match;
  const users = getActiveUsers(match);
  const hasTwoUsers = users.some(({ id }) => id !== (host ?? users[0])?.id);
  const isLong =
    options.isProtected ||
    (board.isProtected && isUnplayed(match)) ||
    ((options.pace === "slow" || options.isHosted) && hasTwoUsers);
  return lastActivityAt + IDLE_TIMEOUT_MS[isLong ? "long" : "short"];
}
