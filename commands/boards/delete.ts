import { MAX_BOARD_NAME_LENGTH } from "../../src/boards/names.js";
import { defineCommand } from "../../src/interactions/command.js";
import { createStringOption, markRequired } from "../../src/interactions/options.js";
import { createEphemeralReply } from "../../src/interactions/reply.js";
import { suggestSavedBoards } from "../../src/interactions/suggestions.js";
import { requireConfirmation } from "../../src/match/core/confirmation.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { deleteBoard } from "../../src/storage/repositories/saved-boards.js";
import { t } from "../../src/text/localizable-text.js";
import { createBoardCsvAttachment } from "../../src/views/core/attachments.js";

export const deleteBoardCommand = defineCommand({
  name: "boards delete",
  description: t`Delete a saved board`,
  options: { name: markRequired(createStringOption(t`Which board`, MAX_BOARD_NAME_LENGTH)) },
  suggest: { name: suggestSavedBoards },
  availability: "guildOnly",
  preconditions: [requireModerator],
  customIdFields: ["confirmation"],
  async run({ name }, { unitOfWork, customIdArguments: { confirmation } }) {
    const deleted = await deleteBoard(unitOfWork, name, (board) =>
      requireConfirmation(t`Delete **${board.name}** for the whole server?`, board.revision, confirmation),
    );
    const text = t`Deleted **${deleted.name}**. If you miss it, \`/snl import\` this file.`;
    return createEphemeralReply(text, { files: [createBoardCsvAttachment(deleted)] });
  },
});
