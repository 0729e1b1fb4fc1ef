import { defineCommand } from "../../src/interactions/command.js";
import { planRematch } from "../../src/match/turns/lifecycle.js";
import { updateChannel } from "../../src/storage/repositories/channel.js";
import { t } from "../../src/text/localizable-text.js";
import { renderUpdate } from "../../src/views/mode.js";

export const rematchCommand = defineCommand({
  name: "rematch",
  description: t`Rematch`,
  options: {},
  isComponentOnly: true,
  customIdFields: ["matchId"],
  async run(_, context) {
    const { actor, unitOfWork, die, customIdArguments } = context;
    const update = await updateChannel(unitOfWork, (channel) =>
      planRematch(channel, actor, die, customIdArguments.matchId),
    );
    return renderUpdate(update, context);
  },
});
