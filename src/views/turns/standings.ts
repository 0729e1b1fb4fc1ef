import { START } from "../../engine/board.js";
import { getSeatUser, type Roll } from "../../match/core/schemas.js";
import { isOver } from "../../match/core/state.js";
import { getWinProbabilities } from "../../match/turns/replay.js";
import { getTurnOrder, type TurnMatch, type TurnSeat } from "../../match/turns/state.js";
import { isAutomatic } from "../../match/turns/timeouts.js";
import {
  createRawMarkdown,
  formatOrdinal,
  joinText,
  type LocalizableText,
  markdown,
  padText,
  type TemplateValue,
  t,
} from "../../text/localizable-text.js";
import { formatTurns } from "../core/board-summary.js";
import type { MessageFormatter } from "../core/message-formatter.js";
import { getAsciiToken, getEmojiToken, getSeatName, SHARED_SQUARE_EMOJI } from "../core/tokens.js";

/** A phone's height is the limit here, well before any of Discord's. */
export const MAX_VISIBLE_STANDINGS = { playing: 6, over: 10 };

export interface Standing {
  seat: TurnSeat;
  rank: number;
  /** Other tokens are on the same square. */
  isSharedSquare: boolean;
  probability?: number;
}

/** Returns the active seats, furthest first. */
export function computeStandings(match: TurnMatch): Standing[] {
  // A winner who has since left is still the winner.
  const winner = match.stage === "won" ? match.seats[match.state.turnIndex] : undefined;
  const seats = [...(winner?.isInactive ? [winner] : []), ...getTurnOrder(match)];
  const probabilities = match.stage === "playing" && seats.length > 1 ? getWinProbabilities(match) : undefined;
  seats.sort((a, b) => b.position - a.position || a.id - b.id);
  const squares = seats.map((seat) => seat.position);
  return seats.map((seat) => ({
    seat,
    rank: 1 + squares.indexOf(seat.position),
    isSharedSquare: seat.position !== START && squares.indexOf(seat.position) !== squares.lastIndexOf(seat.position),
    probability: probabilities?.get(seat.id),
  }));
}

/** In a large match: the top three, the seat that has just moved, the next seat, and `highlightedSeat`. */
export function selectVisibleStandings(
  match: TurnMatch,
  standings: Standing[],
  highlightedSeat?: TurnSeat,
): Standing[] {
  if (isOver(match)) return standings.slice(0, MAX_VISIBLE_STANDINGS.over);
  if (standings.length <= MAX_VISIBLE_STANDINGS.playing) return standings;
  const requiredIds = [match.state.latestRequest.rolls[0]?.player, match.state.turnIndex + 1, highlightedSeat?.id];
  return standings.filter(({ seat }, index) => index < 3 || requiredIds.includes(seat.id));
}

/** Never 0% or 100%, which the rounding alone would claim. */
export function formatPercent(probability: number): string {
  const rounded = Math.round(probability * 100);
  return rounded < 1 ? "<1%" : rounded > 99 ? ">99%" : `${rounded}%`;
}

const isAway = (seat: TurnSeat): boolean => seat.holder.kind !== "computer" && isAutomatic(seat);

/** `rolls` are those that the same message describes. If they give every name and square, one line is enough. */
export function formatStandings(
  match: TurnMatch,
  visible: Standing[],
  formatter: MessageFormatter,
  rolls: readonly Roll[],
): LocalizableText[] {
  const isDescribed = ({ seat, probability }: Standing): boolean =>
    probability !== undefined && rolls.some(({ player }) => player === seat.id);
  if (visible.length > 2 && !formatter.isAscii && !formatter.omitsOlderMoves && visible.every(isDescribed)) {
    const entries = visible.map(({ seat, probability }) => `${getEmojiToken(seat.id)} ${formatPercent(probability!)}`);
    return [t`${createRawMarkdown(entries.join("  "))} to win`];
  }
  if (formatter.isAscii) return visible.map((standing) => formatAsciiStanding(match, standing));
  return visible.map((standing, index) => formatEmojiStanding(match, standing, index === 0, formatter));
}

/** Only the first entry says what its percentage is. */
function formatProbability(probability: number, isFirst: boolean): LocalizableText {
  const percent = createRawMarkdown(formatPercent(probability));
  return isFirst ? t`${percent} to win` : percent;
}

function formatEmojiStanding(
  match: TurnMatch,
  standing: Standing,
  isFirst: boolean,
  formatter: MessageFormatter,
): LocalizableText {
  const { seat, rank, isSharedSquare, probability } = standing;
  const parts: TemplateValue[] = [createRawMarkdown(getEmojiToken(seat.id)), formatter.formatName(seat, 14)];
  // A picture's tokens have numbers on them.
  if (formatter.style === "picture" && seat.holder.kind !== "computer") parts.push(markdown`(${seat.id})`);
  if (isOver(match)) return markdown`${formatOrdinal(rank)} ${joinText(parts, " ")} · **${seat.position}**`;
  if (match.statistics.rollCount > 0) parts.push(markdown`· **${seat.position}**`);
  if (isSharedSquare && formatter.style === "emoji") parts.push(createRawMarkdown(SHARED_SQUARE_EMOJI));
  if (probability !== undefined) parts.push("·", formatProbability(probability, isFirst));
  if (isAway(seat)) parts.push("·", t`away`);
  return joinText(parts, " ");
}

/** In a code block only ASCII keeps its columns, and nothing can be escaped. */
function formatAsciiName(seat: TurnSeat): TemplateValue {
  const user = getSeatUser(seat);
  const plain = user?.name
    .normalize("NFKD")
    .replace(/[^\w '-]/g, "")
    .trim();
  return !user ? getSeatName(seat) : plain ? createRawMarkdown(plain.slice(0, 12)) : t`Player ${seat.id}`;
}

function formatAsciiStanding(match: TurnMatch, { seat, rank, probability }: Standing): LocalizableText {
  const token = createRawMarkdown(getAsciiToken(seat.id));
  if (match.statistics.rollCount === 0) return markdown`${token} ${formatAsciiName(seat)}`;
  const line = markdown`${token} ${padText(formatAsciiName(seat), 13)}${padText(seat.position, -3)}`;
  if (isOver(match) || isAway(seat)) return markdown`${line}  ${isOver(match) ? formatOrdinal(rank) : t`away`}`;
  return probability === undefined
    ? line
    : markdown`${line}${padText(createRawMarkdown(formatPercent(probability)), -6)}`;
}

export function formatAllStandings(standings: Standing[], showsGrades: boolean): LocalizableText {
  const lines = standings.map(({ seat, rank, probability }) => {
    const line = t`${formatOrdinal(rank)}: Player ${seat.id}, ${getSeatName(seat)}, on ${seat.position}`;
    const details = [
      ...(probability === undefined ? [] : [t`${createRawMarkdown(formatPercent(probability))} to win`]),
      ...(seat.grade && showsGrades ? [t`gave away ${formatTurns(seat.grade.lostTurns)} turns`] : []),
    ];
    return markdown`${joinText([line, ...details], ", ")}\n`;
  });
  return joinText(lines, "");
}
