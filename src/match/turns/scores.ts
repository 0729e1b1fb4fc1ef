import { getCachedMeanTurns } from "../../analysis/odds.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";
import type { Score } from "../core/game-mode.js";
import { getSeatUser } from "../core/schemas.js";
import { isKicked } from "../core/state.js";
import type { TurnMatch, TurnSeat } from "./state.js";

/** On a shorter board, the first player would win most matches. */
const MIN_MEAN_TURNS = 8;

/** Returns the seats of the users who are not kicked, since a match counts for nobody who is. */
function getEligibleSeats(match: TurnMatch): TurnSeat[] {
  return match.seats.filter(({ holder }) => holder.kind === "user" && !isKicked(match, holder.id));
}

/** Returns the seats of the users who moved or are still seated, but for whom the match does not count. */
export function getUnrankedSeats(match: TurnMatch): TurnSeat[] {
  return getEligibleSeats(match).filter((seat) => !seat.isRanked && (!seat.isInactive || seat.lastMove));
}

/** For a match that is over. Returns `undefined` if it counts for the leaderboard. */
export function getUnrankedReason(match: TurnMatch): LocalizableText | undefined {
  const { stage, statistics, seats, state, board } = match;
  if (stage !== "won") return t`It does not count for the leaderboard, as nobody won.`;
  if (state.isEmptiedByKick) return t`It does not count for the leaderboard, as a kick left fewer than two people.`;
  if (seats[state.turnIndex]?.hasKickedRival)
    return t`It does not count for the leaderboard, as the winner kicked someone who was ahead.`;
  if (getCachedMeanTurns({ layout: board.layout, rules: { ...board.rules, pick: false } }) < MIN_MEAN_TURNS)
    return t`It does not count for the leaderboard, as the board averages under ${MIN_MEAN_TURNS} turns.`;
  if (getEligibleSeats(match).filter(({ isRanked }) => isRanked).length < 2)
    return t`It does not count for the leaderboard: it takes two people who roll before anyone's fifth turn.`;
  return statistics.hasManualRoll ? t`It does not count for the leaderboard, as a roll was typed.` : undefined;
}

export function computeScores(match: TurnMatch): Score[] {
  if (getUnrankedReason(match)) return [];
  return getEligibleSeats(match).flatMap((seat): Score[] => {
    const { id, name } = getSeatUser(seat)!;
    return seat.isRanked ? [[id, name, Number(seat.id === match.state.turnIndex + 1), 1]] : [];
  });
}
