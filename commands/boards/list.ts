import { BUILT_IN_BOARDS } from "../../src/boards/built-in.js";
import { SIZES } from "../../src/engine/board.js";
import { defineCommand } from "../../src/interactions/command.js";
import { MAX_EMOJI } from "../../src/interactions/localize.js";
import { createEphemeralReply, createTextAttachment } from "../../src/interactions/reply.js";
import { listBoards } from "../../src/storage/repositories/saved-boards.js";
import { formatSubtext, joinLines, joinParagraphs, joinText, markdown, t } from "../../src/text/localizable-text.js";
import { countEmoji } from "../../src/text/user-text.js";

const MAX_VISIBLE_BOARDS = 15;

export const listBoardsCommand = defineCommand({
  name: "boards list",
  description: t`List this server's boards`,
  options: {},
  availability: "guildOnly",
  async run(_, { unitOfWork }) {
    const { boards, defaultName } = await listBoards(unitOfWork);
    const rows = boards.map(({ name, size, jumpCount }) =>
      joinText(
        [
          markdown`**${name}**`,
          ...(size === SIZES.default ? [] : [t`${size} squares`]),
          t`${jumpCount} {jump|jumps}`,
          ...(name === defaultName ? [t`default`] : []),
        ],
        " · ",
      ),
    );
    const visible = boards.slice(0, MAX_VISIBLE_BOARDS).map(({ name }) => name);
    while (countEmoji(visible.join()) > MAX_EMOJI) visible.pop();
    const omittedCount = rows.length - visible.length;

    const text = joinParagraphs(
      rows.length > 0
        ? [
            t`This server has ${rows.length} {board|boards}:`,
            ...rows.slice(0, visible.length),
            ...(omittedCount > 0 ? [formatSubtext(t`and ${omittedCount} more in the file`)] : []),
          ]
        : [t`This server has no boards of its own yet. A moderator can keep one with \`/snl boards save\`.`],
      [t`Built in: ${joinText(Object.keys(BUILT_IN_BOARDS), ", ")}.`, t`Pick one under \`board\` in \`/snl new\`.`],
    );
    return createEphemeralReply(text, {
      files: omittedCount > 0 ? [createTextAttachment("boards.txt", joinLines(rows))] : [],
    });
  },
});
