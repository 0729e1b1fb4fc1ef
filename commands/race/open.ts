import { Refusal } from "../../src/engine/refusal.js";
import { boardOption, resolveBoardOption, suggestBoards } from "../../src/interactions/board-option.js";
import { defineCommand } from "../../src/interactions/command.js";
import { getLastCustomBoard, isCustom } from "../../src/match/core/board-history.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { planRaceOpening } from "../../src/match/opening.js";
import { t } from "../../src/text/localizable-text.js";
import { renderUpdate } from "../../src/views/mode.js";
import { styleOption } from "../display-options.js";
import { updateRaceWithFeed } from "./feed-setup.js";
import { RACE_EXTRA_OPTIONS, RACE_SETTING_OPTIONS, toRaceSettings } from "./options.js";

/** In UTF-16 code units: what fits in a confirmation's custom id, beside every option. */
const MAX_NAME_LENGTH_WITH_EXTRAS = 40;

export const raceOpenCommand = defineCommand({
  name: "race open",
  description: t`Open a race: no turns, and up to 500 players or teams`,
  options: { board: boardOption, ...RACE_SETTING_OPTIONS, style: styleOption, ...RACE_EXTRA_OPTIONS },
  suggest: { board: suggestBoards },
  availability: "guildOnly",
  preconditions: [requireModerator],
  customIdFields: ["confirmation"],
  async run({ board: name, style, ...values }, context) {
    const { actor, unitOfWork, settings } = context;
    const { confirmation } = context.customIdArguments;
    if (name && name.length > MAX_NAME_LENGTH_WITH_EXTRAS && (values.feed || values.rerolls || values.skips))
      throw new Refusal(
        t`With a board name that long, give \`feed\`, \`rerolls\` and \`skips\` afterwards, to \`/snl race set\`.`,
      );
    const selected = await resolveBoardOption(name, unitOfWork);
    const update = await updateRaceWithFeed(
      context,
      values.feed,
      (channel) => {
        const current = channel.match?.board;
        const isEdited = name === undefined && current && (isCustom(current) || current.isEdited);
        const board = isEdited ? current : (selected ?? getLastCustomBoard(channel));
        const options = {
          style: style ?? settings.style ?? "emoji",
          settings: toRaceSettings(values),
          hasRetainedLog: channel.retainedLog !== undefined,
        };
        return planRaceOpening(channel, actor, board, options, confirmation);
      },
      { opensMatch: true, resetIfCorrupt: true },
    );
    return renderUpdate(update, context);
  },
});
