import { getCachedBoard } from "../../engine/layout.js";
import { computeMove, type MoveResult } from "../../engine/rules.js";
import { getSeatUser } from "../../match/core/schemas.js";
import { getActiveUsers } from "../../match/core/state.js";
import { getOutcomes, getVisibleDice } from "../../match/turns/pick.js";
import { type DicePair, getCurrentSeat, type TurnMatch, type TurnSeat } from "../../match/turns/state.js";
import { getTurnDeadline, isAutomatic } from "../../match/turns/timeouts.js";
import {
  formatDisjunction,
  formatRelativeTime,
  formatSubtext,
  formatUserMention,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import type { MessageFormatter } from "../core/message-formatter.js";
import { formatSeatDisplayName } from "./roll-messages.js";

export function formatTurnPrompt(
  match: TurnMatch,
  formatter: MessageFormatter,
  { outlook, hasProbabilities }: { outlook?: LocalizableText; hasProbabilities: boolean },
): LocalizableText[] {
  const seat = getCurrentSeat(match);
  if (match.stage === "lobby") {
    return [
      match.host
        ? t`Press **Join** for a seat. We begin when ${formatUserMention(match.host.id)} presses **Start**.`
        : t`Press **Join** for a seat. We begin when a moderator presses **Start**.`,
    ];
  }
  if (!seat) return [t`Every seat is empty. Press **Roll** to take one.`];
  const token = formatter.formatToken(seat.id);
  if (isAutomatic(seat))
    return [
      markdown`${token}${t`${formatSeatDisplayName(seat, formatter)} is next. Any player can press **Roll** to carry on.`}`,
    ];

  const user = getSeatUser(seat);
  const last = match.state.latestRequest.rolls.at(-1);
  const dice = getVisibleDice(match);
  const prompt = dice
    ? formatDicePrompt(match, seat, dice)
    : !user
      ? t`Player ${seat.id} is next. Press **Roll** to take the seat.`
      : last?.again && last.player === seat.id
        ? t`${formatUserMention(user.id)}, roll again!`
        : t`${formatUserMention(user.id)}, your roll!`;
  const lines = [markdown`${token}${prompt}`, ...(outlook ? [outlook] : [])];
  if (hasProbabilities && match.board.rules.pick)
    lines.push(formatSubtext(t`Chances assume best play, before the dice.`));

  // In a live match, only a user who rolls out of turn is given the deadline.
  const deadline = match.options.pace === "slow" && user && getActiveUsers(match).length > 1 && getTurnDeadline(match);
  return deadline ? [...lines, formatSubtext(t`Others can roll for you ${formatRelativeTime(deadline)}`)] : lines;
}

function formatDicePrompt({ board }: TurnMatch, seat: TurnSeat, dice: DicePair): LocalizableText {
  const user = getSeatUser(seat);
  if (!user) return t`Player ${seat.id} is next. Press a die to take the seat.`;
  const [mention, low, high] = [formatUserMention(user.id), Math.min(...dice), Math.max(...dice)];
  return getOutcomes(board, seat.position, dice).length > 1
    ? t`${mention}, move **${low}** or **${high}** from ${seat.position}?`
    : t`${mention}, you threw **${low}** and **${high}**, so there is one move.`;
}

/** Describes what the next player can reach: the win, or else the longest snake, or else the highest ladder. */
export function formatOutlook(
  match: TurnMatch,
  formatter: MessageFormatter,
): { text: LocalizableText; isWinning?: boolean } | undefined {
  const seat = getCurrentSeat(match);
  if (!seat || match.stage !== "playing" || formatter.isMinimal || seat.pendingDice) return undefined;
  const { layout, rules } = match.board;
  const board = getCachedBoard(layout);
  const winningValues: number[] = [];
  let best: (MoveResult & { value: number }) | undefined;
  const getPriority = ({ landed, to }: MoveResult): number => (to < landed ? layout.size + landed - to : to);
  for (let value = 1; value <= rules.sides; value++) {
    const move = computeMove(board, rules, seat.position, value);
    if (move.to === layout.size) winningValues.push(value);
    else if (move.to !== move.landed && (!best || getPriority(move) > getPriority(best))) best = { ...move, value };
  }
  const [lowest] = winningValues;
  if (lowest) {
    const isOpenEnded = winningValues.length > 1 && winningValues.length === rules.sides - lowest + 1;
    const win = isOpenEnded ? t`Roll ${lowest} or more to win!` : t`Roll ${formatDisjunction(winningValues)} to win!`;
    return { text: markdown`${formatter.formatEmoji("🏁")}${win}`, isWinning: true };
  }
  if (!best) return undefined;
  const path = formatter.formatPath(best.landed, best.to);
  const text =
    best.to < best.landed
      ? t`Careful: ${best.value} lands on the snake ${path}`
      : t`Roll ${best.value} to climb the ladder ${path}`;
  return { text: formatSubtext(text) };
}
