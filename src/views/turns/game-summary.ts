import { getCachedBoard } from "../../engine/layout.js";
import { computeMove } from "../../engine/rules.js";
import { getActiveUsers, getSeat, type JumpRecord } from "../../match/core/state.js";
import { getUnrankedReason, getUnrankedSeats } from "../../match/turns/scores.js";
import type { TurnMatch } from "../../match/turns/state.js";
import {
  formatConjunction,
  formatSubtext,
  joinText,
  type LocalizableText,
  markdown,
  type TemplateValue,
  t,
} from "../../text/localizable-text.js";
import { formatTurns } from "../core/board-summary.js";
import type { MessageFormatter } from "../core/message-formatter.js";
import { formatSeatDisplayName } from "./roll-messages.js";
import { MAX_VISIBLE_STANDINGS } from "./standings.js";

const MAX_LISTED_NAMES = 6;
/** A smaller loss would be shown as 0.0. */
const MIN_REPORTED_LOST_TURNS = 0.05;

export function formatWinner(match: TurnMatch, formatter: MessageFormatter): LocalizableText {
  const winner = getSeat(match, match.state.turnIndex + 1);
  return markdown`## ${formatter.formatEmoji("🏆")}${t`${formatSeatDisplayName(winner, formatter)} wins in ${winner.turnCount ?? match.state.round} {turn|turns}!`}`;
}

function formatRankedNotice(match: TurnMatch, formatter: MessageFormatter): LocalizableText {
  const names = getUnrankedSeats(match).map((seat) => formatSeatDisplayName(seat, formatter));
  if (names.length === 0) return t`It counts for the \`/snl leaderboard\`.`;
  const omittedCount = formatter.isMinimal ? names.splice(MAX_LISTED_NAMES).length : 0;
  const list = formatConjunction(omittedCount > 0 ? [...names, t`${omittedCount} more`] : names);
  return t`It counts for the \`/snl leaderboard\`, but not for ${list}, who joined in too late.`;
}

/** Under `pick`: the expected turns that each user gave away, fewest first, and the costliest choice. */
function formatGrades({ seats, board }: TurnMatch, formatter: MessageFormatter): LocalizableText[] {
  const graded = seats.flatMap((seat) =>
    seat.grade ? { ...seat.grade, name: formatSeatDisplayName(seat, formatter) } : [],
  );
  if (graded.length === 0 || formatter.isMinimal) return [];
  const entries = graded
    .toSorted((a, b) => a.lostTurns - b.lostTurns)
    .slice(0, MAX_VISIBLE_STANDINGS.over)
    .map(({ name, lostTurns }) => markdown`${name} ${formatTurns(lostTurns)}`);
  const summary = markdown`${formatter.formatEmoji("🧠")}${t`Turns given away by picks: ${joinText(entries, formatter.separator)}`}`;

  const { name, costliestRoll } = graded.reduce((a, b) =>
    b.costliestRoll.lostTurns! > a.costliestRoll.lostTurns! ? b : a,
  );
  const { from, to, otherValue, lostTurns = 0 } = costliestRoll;
  if (lostTurns < MIN_REPORTED_LOST_TURNS) return [summary];
  const better = computeMove(getCachedBoard(board.layout), board.rules, from, otherValue!).to;
  const [path, betterPath] = [formatter.formatPath(from, to), formatter.formatPath(from, better)];
  return [
    summary,
    t`Costliest pick: ${name} took ${path}, and ${betterPath} was ${formatTurns(lostTurns)} turns better.`,
  ];
}

export function formatGameSummary(match: TurnMatch, formatter: MessageFormatter): LocalizableText[] {
  const { longestLadder, longestSnake } = match.statistics;
  const name = (seat: number): TemplateValue => formatSeatDisplayName(getSeat(match, seat), formatter);
  const formatJumpRecord = ([seat, from, to]: JumpRecord): LocalizableText =>
    markdown`${formatter.formatPath(from, to)}: ${name(seat)}`;
  const winners = match.seats
    .filter(({ winCount, isInactive }) => winCount || !isInactive)
    .sort((a, b) => (b.winCount ?? 0) - (a.winCount ?? 0));
  const matchCount = winners.reduce((sum, { winCount = 0 }) => sum + winCount, 0);
  const series = joinText(
    winners.slice(0, MAX_LISTED_NAMES).map(({ id, winCount = 0 }) => markdown`${name(id)} ${winCount}`),
    ", ",
  );
  return [
    ...(match.stage === "won" ? [] : [t`The game ended with no winner.`]),
    ...(longestLadder
      ? [markdown`${formatter.formatEmoji("🪜")}${t`Longest climb ${formatJumpRecord(longestLadder)}`}`]
      : []),
    ...(longestSnake
      ? [markdown`${formatter.formatEmoji("🐍")}${t`Worst fall ${formatJumpRecord(longestSnake)}`}`]
      : []),
    ...formatGrades(match, formatter),
    ...(matchCount > 1 && !formatter.isMinimal ? [t`Wins so far: ${series}`] : []),
    formatSubtext(getUnrankedReason(match) ?? formatRankedNotice(match, formatter)),
    ...(getActiveUsers(match).length > 0 ? [] : [formatSubtext(t`Start another with \`/snl new\`.`)]),
  ];
}
