import { defineCommand } from "../src/interactions/command.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const undoCommand = defineCommand({
  name: "undo",
  description: t`Take back the latest roll, if its value was typed`,
  options: {},
  run: (_, context) =>
    executeMatchAction(context, (mode, match) => mode.planRollUndo(match, context.actor), { allowsOver: true }),
});
