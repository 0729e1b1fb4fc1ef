import type { JumpKind } from "../src/engine/board.js";
import { type Jump, MAX_NOTE_LENGTH } from "../src/engine/layout.js";
import type { CommandContext } from "../src/interactions/command.js";
import { createStringOption } from "../src/interactions/options.js";
import type { MessageTemplate } from "../src/interactions/reply.js";
import { findEvent } from "../src/match/core/events.js";
import { planJump } from "../src/match/edits.js";
import { updateChannel } from "../src/storage/repositories/channel.js";
import { formatSubtext, t } from "../src/text/localizable-text.js";
import { formatNote } from "../src/views/core/board-summary.js";
import { createMatchButton } from "../src/views/core/buttons.js";
import { renderBoardEdit, renderNoteEdit } from "../src/views/edits.js";

export const noteOption = createStringOption(t`Shown when someone takes it`, MAX_NOTE_LENGTH);

/** What `/snl snake` and `/snl ladder` share. */
export async function addJump(
  kind: JumpKind,
  jump: Jump,
  note: string | undefined,
  { actor, unitOfWork }: CommandContext,
): Promise<MessageTemplate> {
  const update = await updateChannel(unitOfWork, (channel) => planJump(channel, actor, kind, jump, note));
  const [from, to] = jump;
  if (findEvent(update.events, "boardEdited")?.square) return renderNoteEdit(update, from);
  const eventLines = [
    kind === "snake" ? t`Added a snake from ${from} to ${to}.` : t`Added a ladder from ${from} to ${to}.`,
  ];
  const visible = update.match.board.layout.notes[from];
  if (visible) eventLines.push(formatNote(visible));
  const startsBlank = update.before?.board.origin === "implicitDefault";
  if (startsBlank)
    eventLines.push(
      t`This starts a blank board of your own. **Keep classic** puts the jump on the classic one instead.`,
    );
  if (update.match.board.layout.jumps.some(([start, end]) => start === to || end === from)) {
    eventLines.push(formatSubtext(t`One jump now ends where another starts. A move takes only the first.`));
  }
  const message = renderBoardEdit(update, ...eventLines);
  if (startsBlank)
    message.buttons?.push(createMatchButton(update.match, t`Keep classic`, "classic", false, { from, to }));
  return message;
}
