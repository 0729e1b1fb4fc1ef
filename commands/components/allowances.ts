import { type Command, defineCommand } from "../../src/interactions/command.js";
import { type Allowance, planAllowanceUse } from "../../src/match/race/allowances.js";
import { requireRace } from "../../src/match/race/guards.js";
import { updateChannel } from "../../src/storage/repositories/channel.js";
import { type LocalizableText, t } from "../../src/text/localizable-text.js";
import { renderUpdate } from "../../src/views/mode.js";
import { withAnnouncements } from "../race/announcements.js";

function createAllowanceCommand(allowance: Allowance, description: LocalizableText): Command {
  return defineCommand({
    name: allowance,
    description,
    options: {},
    isComponentOnly: true,
    customIdFields: ["matchId", "confirmation"],
    async run(_, context) {
      const {
        actor,
        die,
        unitOfWork,
        customIdArguments: { matchId, confirmation },
      } = context;
      const update = await updateChannel(unitOfWork, (channel) =>
        planAllowanceUse(requireRace(channel, matchId), actor, die, allowance, confirmation),
      );
      return withAnnouncements(renderUpdate(update, context), update, context);
    },
  });
}

export const rerollCommand = createAllowanceCommand("reroll", t`Reroll`);
export const skipCommand = createAllowanceCommand("skip", t`Skip`);
