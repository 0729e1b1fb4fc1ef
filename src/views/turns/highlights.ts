import type { Seat } from "../../match/core/schemas.js";
import { getSeat } from "../../match/core/state.js";
import { getWinProbabilities } from "../../match/turns/replay.js";
import type { TurnMatch } from "../../match/turns/state.js";
import { createRawMarkdown, formatSubtext, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import type { MessageFormatter } from "../core/message-formatter.js";
import { isLongJump } from "../core/moves.js";
import { formatSeatDisplayName } from "./roll-messages.js";
import { formatPercent } from "./standings.js";

/** A lead is reported from this fraction of the board on. */
const MIN_LEAD_FRACTION = 0.3;
const MIN_PROBABILITY_CHANGE = 0.15;

/** Returns at most one line about all the rolls of a request, which says something that their own lines do not. */
export function formatHighlight(before: TurnMatch, match: TurnMatch, formatter: MessageFormatter): LocalizableText[] {
  if (match.stage !== "playing") return [];
  const isComparable = before.stage === "playing" && before.seats.length === match.seats.length;
  const highlight =
    (isComparable &&
      (formatLeadChange(before, match, formatter) ?? formatProbabilityChange(before, match, formatter))) ||
    formatNearMiss(match, formatter);
  return highlight ? [highlight] : [];
}

function findSoleLeader({ seats }: TurnMatch): Seat | undefined {
  const active = seats.filter(({ isInactive }) => !isInactive);
  const maxPosition = active.reduce((max, { position }) => Math.max(max, position), 0);
  const leaders = active.filter(({ position }) => position === maxPosition);
  return active.length > 1 && leaders.length === 1 ? leaders[0] : undefined;
}

function formatLeadChange(
  before: TurnMatch,
  match: TurnMatch,
  formatter: MessageFormatter,
): LocalizableText | undefined {
  const leader = findSoleLeader(match);
  if (
    !leader ||
    leader.position < MIN_LEAD_FRACTION * match.board.layout.size ||
    leader.id === findSoleLeader(before)?.id
  )
    return undefined;
  return markdown`${formatter.formatEmoji("👑")}${t`**${formatSeatDisplayName(leader, formatter)}** takes the lead.`}`;
}

function formatProbabilityChange(
  before: TurnMatch,
  match: TurnMatch,
  formatter: MessageFormatter,
): LocalizableText | undefined {
  const player = match.state.latestRequest.rolls.find(({ landed, to }) => landed !== to)?.player;
  if (!player) return undefined;
  const [previous, current] = [getWinProbabilities(before)?.get(player), getWinProbabilities(match)?.get(player)];
  if (previous === undefined || current === undefined || Math.abs(current - previous) < MIN_PROBABILITY_CHANGE)
    return undefined;
  const name = formatSeatDisplayName(getSeat(match, player), formatter);
  const [from, to] = [createRawMarkdown(formatPercent(previous)), createRawMarkdown(formatPercent(current))];
  return formatSubtext(
    current > previous
      ? t`${name} is now ${to} to win, up from ${from}.`
      : t`${name} is now ${to} to win, down from ${from}.`,
  );
}

function formatNearMiss(
  { board: { layout }, state }: TurnMatch,
  formatter: MessageFormatter,
): LocalizableText | undefined {
  const [roll, nextRoll] = state.latestRequest.rolls;
  if (!roll || nextRoll || roll.to !== roll.landed || roll.to === roll.from) return undefined;
  const snake = layout.jumps.find(
    (jump) =>
      Math.abs(jump[0] - roll.to) === 1 && jump[0] > Math.max(roll.from, jump[1]) && isLongJump(layout, ...jump),
  );
  return snake && markdown`${formatter.formatEmoji("😅")}${t`Just missed the snake on ${snake[0]}!`}`;
}
