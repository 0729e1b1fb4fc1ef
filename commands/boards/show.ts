import { FIXED_BOARDS } from "../../src/boards/built-in.js";
import { MAX_BOARD_NAME_LENGTH, normalizeName } from "../../src/boards/names.js";
import { getSquaresWithNotes } from "../../src/engine/layout.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { defineCommand } from "../../src/interactions/command.js";
import { createStringOption, markRequired } from "../../src/interactions/options.js";
import { suggestSavedBoards } from "../../src/interactions/suggestions.js";
import { readBoard } from "../../src/storage/repositories/saved-boards.js";
import { formatSubtext, joinLines, type LocalizableText, markdown, t } from "../../src/text/localizable-text.js";
import { createBoardCsvAttachment, createBoardImageRequest } from "../../src/views/core/attachments.js";
import { formatHouseRules, formatJumpList, formatMeanTurns } from "../../src/views/core/board-summary.js";
import { createTextRenderer, type MessageFormatter } from "../../src/views/core/message-formatter.js";

export const showBoardCommand = defineCommand({
  name: "boards show",
  description: t`Look at a saved board, privately`,
  options: { name: markRequired(createStringOption(t`Which board`, MAX_BOARD_NAME_LENGTH)) },
  suggest: { name: suggestSavedBoards },
  availability: "guildOnly",
  async run({ name }, { unitOfWork }) {
    const fixedLayout = FIXED_BOARDS.get(normalizeName(name));
    const board = fixedLayout
      ? { name: normalizeName(name), layout: fixedLayout, rules: DEFAULT_RULES }
      : await readBoard(unitOfWork, name);
    const { layout } = board;
    const formatText = (formatter: MessageFormatter): LocalizableText =>
      joinLines([
        markdown`**${board.name}**`,
        formatMeanTurns(board),
        ...formatHouseRules(board),
        ...formatJumpList(layout, formatter),
        formatSubtext(t`To play it, pick it under \`board\` in \`/snl new\`.`),
      ]);
    const files = getSquaresWithNotes(layout).length > 0 ? [createBoardCsvAttachment(board)] : [];
    return {
      text: createTextRenderer("emoji", formatText),
      mode: "ephemeral",
      picture: createBoardImageRequest(layout),
      files,
    };
  },
});
