import { defineCommand } from "../src/interactions/command.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const leaveCommand = defineCommand({
  name: "leave",
  description: t`Step out; your square is kept for you`,
  options: {},
  customIdFields: ["confirmation", "matchId"],
  run(_, context) {
    // The Leave button's `confirmation` is 0.
    const confirmation = context.customIdArguments.confirmation || undefined;
    return executeMatchAction(context, (mode, match) => mode.planLeave(match, context.actor, confirmation), {
      allowsOver: true,
    });
  },
});
