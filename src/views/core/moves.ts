import { START } from "../../engine/board.js";
import { formatResultLine } from "../../engine/game.js";
import { isStationaryMove, isStoppedMove, type Layout } from "../../engine/layout.js";
import type { MatchBoard, Roll } from "../../match/core/schemas.js";
import { createRawMarkdown, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import type { MessageFormatter } from "./message-formatter.js";
import { getJumpEmoji } from "./tokens.js";

/** A jump of at least this fraction of the board gets a reaction. */
const LONG_JUMP_FRACTION = 0.25;

export function isLongJump({ size }: Layout, from: number, to: number): boolean {
  return Math.abs(to - from) >= LONG_JUMP_FRACTION * size;
}

export function formatResultSubtext(move: Pick<Roll, "player" | "landed" | "to">, isWin: boolean): LocalizableText {
  return createRawMarkdown(`-# ${formatResultLine(move, isWin)}`);
}

export function formatMovePath(
  { rules, layout }: MatchBoard,
  roll: Roll,
  formatter: MessageFormatter,
): LocalizableText {
  const { from, value, landed, to } = roll;
  const { size } = layout;
  if (isStationaryMove(from, roll)) {
    if (from === START) return t`needs ${rules.sides} to start`;
    if (rules.finish === "exact") return t`too far, needs exactly ${size - from}`;
  }
  if (isStoppedMove(layout, roll)) return t`${formatter.formatPath(from, landed)}, a stop`;
  const bounces = rules.finish === "bounce" && from + value > size;
  const path = formatter.formatPath(...(bounces ? [from, size, landed] : [from, landed]));
  if (to === landed) return path;
  if (formatter.isAscii) return to < landed ? t`${path}, down to ${to}` : t`${path}, up to ${to}`;
  const reaction = roll.source === "automatic" || !isLongJump(layout, landed, to) ? "" : to < landed ? " 😱" : " 🚀";
  return markdown`${path} ${createRawMarkdown(`${getJumpEmoji(landed, to)} ${to}${reaction}`)}`;
}
