import { defineCommand } from "../src/interactions/command.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const endCommand = defineCommand({
  name: "end",
  description: t`End the game with no winner`,
  options: {},
  customIdFields: ["confirmation"],
  worksInFeed: true,
  run: (_, context) =>
    executeMatchAction(context, (mode, match) =>
      mode.planEnd(match, context.actor, context.customIdArguments.confirmation),
    ),
});
