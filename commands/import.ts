import { isDeepStrictEqual } from "node:util";
import { hashLayout } from "../src/boards/board-config.js";
import { formatBoardCsv } from "../src/boards/formats/export.js";
import { MAX_COLUMN_NAME_LENGTH } from "../src/boards/formats/parsed-item.js";
import { BoardParserClient, checkFileSize } from "../src/boards/parser-client.js";
import { getSquaresWithNotes } from "../src/engine/layout.js";
import { Refusal } from "../src/engine/refusal.js";
import { defineCommand } from "../src/interactions/command.js";
import { createFileOption } from "../src/interactions/file-options.js";
import { createRawStringOption, createStringOption } from "../src/interactions/options.js";
import { MAX_MODAL_TEXT_LENGTH, type Modal } from "../src/interactions/reply.js";
import type { CustomIdArguments } from "../src/match/core/guards.js";
import { planReplacement, requireEditableMatch } from "../src/match/edits.js";
import type { Match } from "../src/match/mode.js";
import { readChannel, updateChannel } from "../src/storage/repositories/channel.js";
import { formatSubtext, t } from "../src/text/localizable-text.js";
import { formatBoardSummary, formatSkippedItems } from "../src/views/core/board-summary.js";
import { renderBoardReplacement } from "../src/views/edits.js";

const parser = new BoardParserClient();

export const importCommand = defineCommand({
  name: "import",
  description: t`Replace the board from text or a file, or edit it in a form`,
  options: {
    text: createRawStringOption(t`Jumps, such as 16-6, 4-14`),
    file: createFileOption(t`An .xlsx, CSV, JSON or text file`, checkFileSize),
    square: createStringOption(t`The column of squares, or row to number the rows`, MAX_COLUMN_NAME_LENGTH),
    task: createStringOption(t`The column of tasks, or none`, MAX_COLUMN_NAME_LENGTH),
    to: createStringOption(t`The column of destinations, or none`, MAX_COLUMN_NAME_LENGTH),
    stop: createStringOption(t`The column that marks stops, or none`, MAX_COLUMN_NAME_LENGTH),
  },
  customIdFields: ["matchId", "layoutHash"],
  async run({ text, file, ...columns }, { actor, unitOfWork, interactionType, customIdArguments }) {
    if (text !== undefined && file) throw new Refusal(t`Give \`text\` or \`file\`, not both.`);
    const match = requireEditableMatch(await readChannel(unitOfWork), actor);
    const source = text ?? file;
    if (source === undefined && Object.keys(columns).length > 0)
      throw new Refusal(t`Attach the \`file\` again, beside the names of its columns.`);
    if (source === undefined) return createImportModal(match);

    const { layout, rules, skipped } = await parser.parse(source, unitOfWork.scope.guildId, {
      currentLayout: match.board.layout,
      columns,
    });
    const update = await updateChannel(unitOfWork, (channel) => {
      if (
        interactionType === "modal" &&
        !isDeepStrictEqual(customIdArguments, getModalArguments(requireEditableMatch(channel, actor)))
      ) {
        throw new Refusal(t`The board has changed since you opened that form. Use \`/snl import\` again.`);
      }
      return planReplacement(channel, actor, layout, "custom", rules);
    });
    return renderBoardReplacement(
      update,
      t`Imported a board with ${formatBoardSummary(layout, true)}.`,
      ...formatSkippedItems(skipped).map(formatSubtext),
    );
  },
});

/** Excludes the revision, so that a user who joins does not invalidate a modal that is being filled in. */
function getModalArguments({ id, board }: Match): CustomIdArguments {
  return { matchId: id, layoutHash: hashLayout(board.layout) };
}

function createImportModal(match: Match): Modal {
  const { layout } = match.board;
  const isCsv = getSquaresWithNotes(layout).length > 0 || layout.stops;
  const value = isCsv
    ? `size: ${layout.size}\n${formatBoardCsv(layout)}`
    : layout.jumps.map(([from, to]) => `${from} -> ${to}\n`).join("");
  if (value.length > MAX_MODAL_TEXT_LENGTH) {
    throw new Refusal(
      t`This board is too long for a form. Use \`/snl export\`, edit the file, then \`/snl import\` it.`,
    );
  }
  const hint = isCsv
    ? t`One a line: from, to, then a note in quotes`
    : t`One a line, with a note if you like: 16 -> 6 Oops!`;
  return {
    mode: "modal",
    customId: { commandName: "import", customIdArguments: getModalArguments(match) },
    title: t`Edit the board`,
    fields: [
      {
        kind: "text",
        option: "text",
        label: t`Snakes and ladders`,
        hint,
        value,
        maxLength: MAX_MODAL_TEXT_LENGTH,
        isRequired: true,
      },
    ],
  };
}
