import { isDeepStrictEqual } from "node:util";
import type { Layout } from "../../engine/layout.js";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import type { BoardChange } from "./events.js";
import type { Actor, MatchBoard } from "./schemas.js";
import type { BaseMatch, ChannelState } from "./state.js";

/** Including the board in use. With two, replacing either by a generated board loses neither. */
const MAX_HAND_MADE_BOARDS = 2;

export function isCustom({ origin }: MatchBoard): boolean {
  return origin === "custom" || origin === "generated";
}

/** A hand-made board that is chosen for a match counts as edited by `actor`. */
export function markChosenBoard(board: MatchBoard, actor: Actor): MatchBoard {
  const isEdited = board.origin === "custom";
  return { ...board, isEdited, isProtected: (isEdited && actor.isModerator) || undefined };
}

function hasProvisionalBoard({ board, statistics }: BaseMatch): boolean {
  return board.isProvisional === true && statistics.rollCount === 0;
}

function toHistoryEntry({ layout, rules, origin }: MatchBoard): ChannelState["boardHistory"][number] {
  return { layout, rules, isGenerated: origin === "generated" || undefined };
}

/** Replaces the match's board with `next` or, if `isEdit`, edits it into `next`. */
export function planBoardChange({ match, boardHistory }: ChannelState, next: MatchBoard, isEdit = false): BoardChange {
  const hasNextLayout = ({ layout }: { layout: Layout }): boolean => isDeepStrictEqual(layout, next.layout);
  const hasCustom = match !== undefined && isCustom(match.board);
  if (hasCustom && match.board.origin === next.origin && hasNextLayout(match.board)) {
    return { board: { ...next, isProvisional: hasProvisionalBoard(match) && !isEdit }, boardHistory };
  }

  const isReplaced = hasCustom && !isEdit;
  const isDiscarded = isReplaced && match.board.origin === "generated" && hasProvisionalBoard(match);
  const candidates = [...(isReplaced && !isDiscarded ? [toHistoryEntry(match.board)] : []), ...boardHistory].filter(
    (board) => !(hasNextLayout(board) && (next.origin === "custom" || board.isGenerated)),
  );
  const handMade = candidates.filter(({ isGenerated }) => !isGenerated);
  const capacity = MAX_HAND_MADE_BOARDS - (next.origin === "custom" ? 1 : 0);
  const displacesAnother = isReplaced || next.origin === "generated" || boardHistory.some(hasNextLayout);
  return {
    board: { ...next, isProvisional: displacesAnother && !isEdit && candidates.length > 0 },
    boardHistory: handMade.length > 0 ? handMade.slice(0, capacity) : candidates.slice(0, 1),
    evicted: handMade[capacity],
  };
}

/** Resolves `board:last`: the custom board in use, unless it is provisional; otherwise the latest in the history. */
export function getLastCustomBoard({ match, boardHistory }: ChannelState): MatchBoard {
  const last =
    match && isCustom(match.board) && !hasProvisionalBoard(match) ? toHistoryEntry(match.board) : boardHistory[0];
  if (last) return { layout: last.layout, rules: last.rules, origin: last.isGenerated ? "generated" : "custom" };
  throw new Refusal(t`This channel has had no custom board yet. Use \`/snl new\`, then \`/snl generate\` to make one.`);
}
