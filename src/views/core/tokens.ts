import { getJumpKind } from "../../engine/board.js";
import type { Seat } from "../../match/core/schemas.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";

/** One for each seat, each a single code point with its own outline. The picture draws the first eight alike. */
const TOKENS = [
  ..."🔴🔷⭐💜🟩🔶🔻🌙🍄🐙🌻🐸🎈🦊🍇🐳🌵🍩🐼🚀🍉🦋🎩🐝🍕🦀🎸🐧🌈🍔🐢🎁🦄🍋🚗🐞🧁🦉🍒⚽🐬🌽🎃🐨🥕🔔🦁🍍🧊🐷",
];

export const SHARED_SQUARE_EMOJI = "👥";
export const TASK_EMOJI = "📝";

export function getEmojiToken(player: number): string {
  return TOKENS[(player - 1) % TOKENS.length]!;
}

export function getAsciiToken(player: number): string {
  return player < 10 ? `[${player}]` : player < 100 ? `#${player}` : "[#]";
}

export function getJumpEmoji(from: number, to: number): string {
  return getJumpKind(from, to) === "snake" ? "🐍" : "🪜";
}

export function getSeatName({ id, holder }: Seat): LocalizableText | string {
  if ("name" in holder) return holder.name || t`Player ${id}`;
  return holder.kind === "computer" ? t`Computer ${id}` : holder.kind === "open" ? t`Open seat` : t`Player ${id}`;
}

/** Returns the ids of the active seats on each occupied square. */
export function groupSeatsBySquare(seats: readonly Seat[]): Map<number, number[]> {
  const bySquare = new Map<number, number[]>();
  for (const { id, position, isInactive } of seats) {
    if (!isInactive) bySquare.getOrInsert(position, []).push(id);
  }
  return bySquare;
}
