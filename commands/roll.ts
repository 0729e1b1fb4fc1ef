import { defineCommand } from "../src/interactions/command.js";
import { createIntegerOption } from "../src/interactions/options.js";
import { t } from "../src/text/localizable-text.js";
import { executeMatchAction } from "./match-action.js";

export const rollCommand = defineCommand({
  name: "roll",
  description: t`Take your turn, and a seat if you have none`,
  options: { n: createIntegerOption(t`What your own die shows, or the die that you pick; leave out and I roll`) },
  customIdFields: ["matchId", "observedCount", "seatId", "from", "dieValue"],
  run({ n }, context) {
    const { actor, die, source, customIdArguments } = context;
    const request = { manualValue: n, ...customIdArguments };
    const options = { isRollRequest: true, allowsOver: source !== undefined };
    return executeMatchAction(context, (mode, match) => mode.planRoll(match, actor, die, request), options);
  },
});
