import { defineCommand } from "../src/interactions/command.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { readMatch } from "../src/storage/repositories/channel.js";
import { t } from "../src/text/localizable-text.js";
import { createBoardCsvAttachment } from "../src/views/core/attachments.js";
import { formatBoardSummary } from "../src/views/core/board-summary.js";

export const exportCommand = defineCommand({
  name: "export",
  description: t`Get the board as a CSV file`,
  options: {},
  async run(_, { unitOfWork }) {
    const { board } = await readMatch(unitOfWork);
    const text = t`Here is the board, with ${formatBoardSummary(board.layout)}. Edit it in a spreadsheet, then \`/snl import\` it.`;
    return createEphemeralReply(text, {
      files: [await unitOfWork.runExpensiveTask(() => createBoardCsvAttachment(board))],
    });
  },
});
