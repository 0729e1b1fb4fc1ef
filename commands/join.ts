import { defineCommand } from "../src/interactions/command.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const joinCommand = defineCommand({
  name: "join",
  description: t`Take a seat, or come back to yours`,
  options: {},
  customIdFields: ["matchId"],
  run: (_, context) => executeMatchAction(context, (mode, match) => mode.planJoin(match, context.actor)),
});
