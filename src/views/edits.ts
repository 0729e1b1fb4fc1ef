import type { MessageTemplate } from "../interactions/reply.js";
import { findEvent } from "../match/core/events.js";
import { isUnplayed } from "../match/core/state.js";
import type { MatchUpdate } from "../storage/repositories/channel.js";
import { formatSubtext, joinLines, type LocalizableText, t } from "../text/localizable-text.js";
import { BOARD_HISTORY_FULL_NOTICE, createBoardCsvAttachment } from "./core/attachments.js";
import { formatMeanTurns, formatNote } from "./core/board-summary.js";
import { withView } from "./mode.js";

/** Announces a change to the board or the rules, which `eventLines` describe. */
export function renderBoardEdit(
  { before, events, match }: MatchUpdate,
  ...eventLines: LocalizableText[]
): MessageTemplate {
  const edited = findEvent(events, "boardEdited");
  const evicted = edited?.boardChange.evicted;
  if (evicted) eventLines.push(BOARD_HISTORY_FULL_NOTICE);
  if (!edited?.square) eventLines.push(formatMeanTurns(match.board, before?.board));
  const message: MessageTemplate = isUnplayed(match)
    ? withView(match, (view, own) => view.renderSetup(own, eventLines))
    : { text: joinLines(eventLines), mode: "public" };
  return evicted ? { ...message, files: [createBoardCsvAttachment(evicted)] } : message;
}

export function renderBoardReplacement(update: MatchUpdate, ...eventLines: LocalizableText[]): MessageTemplate {
  const hint = update.match.board.isProvisional && withView(update.match, (view) => view.boardRestoreHint);
  return renderBoardEdit(update, ...eventLines, ...(hint ? [formatSubtext(hint)] : []));
}

export function renderNoteEdit(update: MatchUpdate, square: number): MessageTemplate {
  const { actor, note, removedNote } = findEvent(update.events, "boardEdited")!;
  if (!note)
    return renderBoardEdit(update, t`**${actor.name}** took this note off square ${square}:`, formatNote(removedNote!));
  return renderBoardEdit(update, t`**${actor.name}** put a note on square ${square}:`, formatNote(note));
}
