import { defineCommand } from "../../src/interactions/command.js";
import { t } from "../../src/text/localizable-text.js";
import { executeMatchAction } from "../match-action.js";

export const startCommand = defineCommand({
  name: "start",
  description: t`Start`,
  options: {},
  isComponentOnly: true,
  customIdFields: ["matchId"],
  worksInFeed: true,
  run: (_, context) => executeMatchAction(context, (mode, match) => mode.planStart(match, context.actor)),
});
