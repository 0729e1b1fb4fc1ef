import { getSeatUser, type Roll, type Seat } from "../../match/core/schemas.js";
import { getSeat, isOver } from "../../match/core/state.js";
import type { TurnMatch } from "../../match/turns/state.js";
import { isAutomatic } from "../../match/turns/timeouts.js";
import {
  formatConjunction,
  formatSubtext,
  formatUserMention,
  type LocalizableText,
  markdown,
  type TemplateValue,
  t,
} from "../../text/localizable-text.js";
import { formatTriggeredNotes } from "../core/board-summary.js";
import type { MessageFormatter } from "../core/message-formatter.js";
import { formatMovePath, formatResultSubtext } from "../core/moves.js";

export function formatSeatDisplayName(seat: Seat, formatter: MessageFormatter): TemplateValue {
  return seat.holder.kind === "open" ? t`Player ${seat.id}` : formatter.formatName(seat);
}

/** Returns each of the latest rolls as a named line, and then as its result line. */
export function formatRolls(match: TurnMatch, formatter: MessageFormatter): LocalizableText[] {
  const { rolls, omittedRollCount } = match.state.latestRequest;
  const { layout } = match.board;
  const lines: LocalizableText[] = [];
  for (const [index, roll] of rolls.entries()) {
    const isDetailed = index === 0 || !formatter.omitsOlderMoves;
    if (index === 1 && omittedRollCount > 0) lines.push(formatSubtext(t`${omittedRollCount} {roll|rolls} later:`));
    if (isDetailed) lines.push(formatRoll(match, roll, formatter));
    lines.push(formatResultSubtext(roll, roll.to === layout.size));
    if (index === 0 || !formatter.limitsBoardRows) lines.push(...formatTriggeredNotes(layout, roll, formatter));
    if (isDetailed && roll.bumped.length > 0) {
      const names = roll.bumped.map((id) => markdown`**${formatSeatDisplayName(getSeat(match, id), formatter)}**`);
      lines.push(markdown`${formatter.formatEmoji("💥")}${t`That sends ${formatConjunction(names)} back to 0!`}`);
    }
  }

  const absentee = rolls[0]?.source === "absent" ? getSeat(match, rolls[0].player) : undefined;
  if (absentee && isAutomatic(absentee) && !isOver(match)) {
    const notice = getSeatUser(absentee)
      ? t`Player ${absentee.id} now rolls automatically, until they press Join.`
      : t`Player ${absentee.id} now rolls automatically, until someone presses Join.`;
    lines.push(formatSubtext(notice));
  }
  return lines;
}

export function formatRoll(match: TurnMatch, roll: Roll, formatter: MessageFormatter): LocalizableText {
  const seat = getSeat(match, roll.player);
  const { value, source, otherValue = value } = roll;
  const user = getSeatUser(seat);
  const name =
    source === "absent" && user ? formatUserMention(user.id) : markdown`**${formatSeatDisplayName(seat, formatter)}**`;
  const seatTitle = markdown`${formatter.formatToken(seat.id)}${name}`;
  const path = formatMovePath(match.board, roll, formatter);
  if (source === "typed") return t`${seatTitle} rolled ${value} (typed): ${path}`;
  const isProxyRoll = source === "absent" || (source === "automatic" && seat.holder.kind !== "computer");
  if (isProxyRoll) return t`${seatTitle} is away, so I rolled ${value} for them: ${path}`;
  return otherValue !== value
    ? t`${seatTitle} picked ${value}, not ${otherValue}: ${path}`
    : t`${seatTitle} rolled ${value}: ${path}`;
}
