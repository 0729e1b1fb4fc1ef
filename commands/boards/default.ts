import { MAX_BOARD_NAME_LENGTH, normalizeName } from "../../src/boards/names.js";
import { applyIfGiven, defineCommand } from "../../src/interactions/command.js";
import { createStringOption } from "../../src/interactions/options.js";
import { createEphemeralReply } from "../../src/interactions/reply.js";
import { suggestSavedBoards } from "../../src/interactions/suggestions.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { readDefaultBoardName, setDefaultBoard } from "../../src/storage/repositories/saved-boards.js";
import { t } from "../../src/text/localizable-text.js";

export const defaultBoardCommand = defineCommand({
  name: "boards default",
  description: t`Choose the board that a bare /snl new plays`,
  options: {
    name: createStringOption(t`A saved board, or classic; leave out to see which it is`, MAX_BOARD_NAME_LENGTH),
  },
  suggest: { name: suggestSavedBoards },
  availability: "guildOnly",
  preconditions: [applyIfGiven(["name"], requireModerator)],
  async run({ name }, { unitOfWork }) {
    if (name === undefined)
      return createEphemeralReply(
        t`\`/snl new\` plays **${(await readDefaultBoardName(unitOfWork)) ?? "classic"}**. A moderator can change that with \`name\`.`,
      );
    const [before = "classic", after = "classic"] = await setDefaultBoard(
      unitOfWork,
      normalizeName(name) === "classic" ? undefined : name,
    );
    return createEphemeralReply(
      before === after
        ? t`\`/snl new\` now plays **${after}**.`
        : t`\`/snl new\` now plays **${after}**, in place of **${before}**.`,
    );
  },
});
