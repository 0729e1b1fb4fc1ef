import { findJumpFrom } from "../src/engine/layout.js";
import { defineCommand } from "../src/interactions/command.js";
import { createIntegerOption, markRequired } from "../src/interactions/options.js";
import { planJumpRemoval } from "../src/match/edits.js";
import { updateChannel } from "../src/storage/repositories/channel.js";
import { t } from "../src/text/localizable-text.js";
import { formatNote } from "../src/views/core/board-summary.js";
import { renderBoardEdit } from "../src/views/edits.js";

export const removeCommand = defineCommand({
  name: "remove",
  description: t`Take a snake or ladder off, before the first roll`,
  options: { square: markRequired(createIntegerOption(t`Where it starts`)) },
  async run({ square }, { actor, unitOfWork }) {
    const update = await updateChannel(unitOfWork, (channel) => planJumpRemoval(channel, actor, square));
    const [from, to] = findJumpFrom(update.before!.board.layout, square)!;
    const note = update.before!.board.layout.notes[square];
    return renderBoardEdit(
      update,
      to < from ? t`Took off the snake from ${from} to ${to}.` : t`Took off the ladder from ${from} to ${to}.`,
      ...(note ? [formatNote(note)] : []),
    );
  },
});
