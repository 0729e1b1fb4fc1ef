import { serializeLayoutForHash, serializeRulesForHash } from "../../src/boards/board-config.js";
import { MAX_BOARD_NAME_LENGTH } from "../../src/boards/names.js";
import { hashToInteger } from "../../src/common/hash.js";
import { defineCommand } from "../../src/interactions/command.js";
import { createStringOption, markRequired } from "../../src/interactions/options.js";
import { createEphemeralReply } from "../../src/interactions/reply.js";
import { suggestSavedBoards } from "../../src/interactions/suggestions.js";
import { requireConfirmation } from "../../src/match/core/confirmation.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { planBoardSaved } from "../../src/match/edits.js";
import { readMatch, updateChannel } from "../../src/storage/repositories/channel.js";
import { saveBoard } from "../../src/storage/repositories/saved-boards.js";
import { t } from "../../src/text/localizable-text.js";
import { formatBoardSummary } from "../../src/views/core/board-summary.js";

export const saveBoardCommand = defineCommand({
  name: "boards save",
  description: t`Keep this channel's board and rules for the server`,
  options: { name: markRequired(createStringOption(t`What to call it`, MAX_BOARD_NAME_LENGTH)) },
  suggest: { name: suggestSavedBoards },
  availability: "guildOnly",
  preconditions: [requireModerator],
  customIdFields: ["confirmation"],
  async run({ name }, { actor, unitOfWork, customIdArguments: { confirmation } }) {
    const { id, board } = await readMatch(unitOfWork);
    await saveBoard(unitOfWork, name, board, (existing) => {
      if (!existing && confirmation === undefined) return;
      const question = existing
        ? t`Overwrite **${existing.name}** with this channel's board?`
        : t`Save **${name}** with this channel's board?`;
      requireConfirmation(
        question,
        hashToInteger([
          existing?.revision,
          id,
          serializeLayoutForHash(board.layout),
          serializeRulesForHash(board.rules),
        ]),
        confirmation,
      );
    });
    if (board.isProtected) await updateChannel(unitOfWork, (channel) => planBoardSaved(channel, actor, board));
    return createEphemeralReply(
      t`Saved **${name}**, with ${formatBoardSummary(board.layout)}. Anyone can pick it under \`board\` in \`/snl new\`, and \`/snl boards default\` makes it the usual one.`,
    );
  },
});
