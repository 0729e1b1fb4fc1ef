import { defineCommand } from "../src/interactions/command.js";
import { createBooleanOption, createUserOption, markRequired } from "../src/interactions/options.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const kickCommand = defineCommand({
  name: "kick",
  description: t`Remove a player from this game and its rematches`,
  options: {
    player: markRequired(createUserOption(t`Who to remove`)),
    undo: createBooleanOption(t`Let them back in, to their seat`),
  },
  worksInFeed: true,
  run: ({ player, undo }, context) =>
    executeMatchAction(
      context,
      (mode, match) => (undo ? mode.planKickUndo : mode.planKick)(match, context.actor, player),
      { allowsOver: undo },
    ),
});
