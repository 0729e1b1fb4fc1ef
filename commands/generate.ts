import { generateBoard, getMeanTurnRange } from "../src/boards/generate.js";
import { SIZES } from "../src/engine/board.js";
import { defineCommand } from "../src/interactions/command.js";
import { createIntegerOption } from "../src/interactions/options.js";
import { planReplacement, requireEditableMatch } from "../src/match/edits.js";
import { readChannel, updateChannel } from "../src/storage/repositories/channel.js";
import { t } from "../src/text/localizable-text.js";
import { formatBoardSummary } from "../src/views/core/board-summary.js";
import { renderBoardReplacement } from "../src/views/edits.js";

const TURNS = { min: getMeanTurnRange(SIZES.min).min, max: getMeanTurnRange(SIZES.max).max };

export const generateCommand = defineCommand({
  name: "generate",
  description: t`Replace the board with a new one of the length you want`,
  options: {
    turns: createIntegerOption(
      t`Average turns under the usual rules; on 100 squares 20 to 80, and 30 if left out`,
      TURNS,
    ),
    size: createIntegerOption(t`Squares; as many as now if left out`, SIZES),
  },
  async run({ turns, size }, { actor, unitOfWork }) {
    const current = requireEditableMatch(await readChannel(unitOfWork), actor).board.layout;
    const layout = await unitOfWork.runExpensiveTask(() => generateBoard(size ?? current.size, turns));
    const update = await updateChannel(unitOfWork, (channel) => planReplacement(channel, actor, layout, "generated"));
    return renderBoardReplacement(update, t`Generated a board with ${formatBoardSummary(layout)}.`);
  },
});
