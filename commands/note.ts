import { MAX_NOTE_LENGTH } from "../src/engine/layout.js";
import { Refusal } from "../src/engine/refusal.js";
import { defineCommand } from "../src/interactions/command.js";
import {
  createBooleanOption,
  createIntegerOption,
  createStringOption,
  markRequired,
} from "../src/interactions/options.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { planNote, planStop, requireNote } from "../src/match/edits.js";
import { readMatch, updateChannel } from "../src/storage/repositories/channel.js";
import { joinLines, t } from "../src/text/localizable-text.js";
import { formatNote } from "../src/views/core/board-summary.js";
import { renderBoardEdit, renderNoteEdit } from "../src/views/edits.js";
import { withAnnouncements } from "./race/announcements.js";

export const noteCommand = defineCommand({
  name: "note",
  description: t`Put a note or a task on a square, at any time`,
  options: {
    square: markRequired(createIntegerOption(t`Which square`)),
    text: createStringOption(t`Shown to whoever lands there; leave out to see it`, MAX_NOTE_LENGTH),
    remove: createBooleanOption(t`Delete the note`),
    stop: createBooleanOption(t`No move may count past this square; before the first roll`),
  },
  worksInFeed: true,
  async run({ square, text, remove, stop }, context) {
    const { actor, unitOfWork } = context;
    if (text && remove) throw new Refusal(t`Give \`text\` or \`remove\`, not both.`);
    if (stop !== undefined) {
      if (remove) throw new Refusal(t`Give \`stop\` or \`remove\`, not both.`);
      const update = await updateChannel(unitOfWork, (channel) => planStop(channel, actor, square, stop, text));
      const line = stop
        ? t`Square ${square} is now a stop: no move counts past it.`
        : t`Square ${square} is no longer a stop.`;
      return renderBoardEdit(update, line, ...(text ? [formatNote(text)] : []));
    }
    if (text || remove) {
      const update = await updateChannel(unitOfWork, (channel) => planNote(channel, actor, square, text));
      return withAnnouncements(renderNoteEdit(update, square), update, context);
    }
    const { layout } = (await readMatch(unitOfWork)).board;
    return createEphemeralReply(joinLines([t`The note on square ${square}:`, formatNote(requireNote(layout, square))]));
  },
});
