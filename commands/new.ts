import { SIZES } from "../src/engine/board.js";
import { resizeLayout } from "../src/engine/layout.js";
import { Refusal } from "../src/engine/refusal.js";
import { boardOption, resolveBoardOption, suggestBoards } from "../src/interactions/board-option.js";
import { defineCommand } from "../src/interactions/command.js";
import {
  createBooleanOption,
  createChoiceOption,
  createIntegerOption,
  createUserOption,
} from "../src/interactions/options.js";
import { getLastCustomBoard } from "../src/match/core/board-history.js";
import { DICE } from "../src/match/core/schemas.js";
import { planTurnOpening } from "../src/match/opening.js";
import { MAX_COMPUTERS, MAX_SEATS } from "../src/match/turns/seats.js";
import { updateChannel } from "../src/storage/repositories/channel.js";
import { t } from "../src/text/localizable-text.js";
import { renderUpdate } from "../src/views/mode.js";
import { paceOption, styleOption } from "./display-options.js";
import { precomputeForecast } from "./match-action.js";

export const newCommand = defineCommand({
  name: "new",
  description: t`Open a game in this channel`,
  options: {
    players: createIntegerOption(t`Make this many open seats; leave out to let people drop in`, {
      min: 1,
      max: MAX_SEATS,
    }),
    board: boardOption,
    style: styleOption,
    dice: createChoiceOption(t`bot refuses typed rolls; typed always accepts them`, DICE),
    pace: paceOption,
    computers: createIntegerOption(t`Add seats that roll by themselves`, { min: 0, max: MAX_COMPUTERS }),
    hosted: createBooleanOption(t`For events: you have no seat, and nobody rolls until you press Start`),
    size: createIntegerOption(t`Squares; with no board, I generate one`, SIZES),
    invite: createUserOption(t`A friend to ping`),
  },
  suggest: { board: suggestBoards },
  customIdFields: ["confirmation"],
  async run({ board: name, size, invite, ...options }, context) {
    const { actor, unitOfWork, settings } = context;
    const { confirmation } = context.customIdArguments;
    if (invite === actor.id)
      throw new Refusal(t`You cannot invite yourself. Give \`invite\` as a friend, or leave it out.`);
    const { style = settings.style, pace = settings.pace } = options;
    const selected = await resolveBoardOption(name, unitOfWork, size);
    const update = await updateChannel(
      unitOfWork,
      (channel) => {
        if (context.interactionType === "button" && confirmation === undefined && channel.match) {
          throw new Refusal(t`There is a game here by now. Use \`/snl board\` to see it.`);
        }
        const board = selected ?? getLastCustomBoard(channel);
        const layout = resizeLayout(board.layout, size ?? board.layout.size);
        return planTurnOpening(channel, actor, { ...board, layout }, { ...options, style, pace }, confirmation);
      },
      { opensMatch: true, resetIfCorrupt: actor.isModerator },
    );
    await precomputeForecast(unitOfWork, update.match);
    return renderUpdate(update, context, { invitedUserId: invite });
  },
});

/** The button under "There is no game here". */
export const beginCommand = defineCommand({
  name: "begin",
  description: t`New game`,
  options: {},
  isComponentOnly: true,
  run: (_, context) => newCommand.run({}, { ...context, customIdArguments: {} }),
});
