import { defineCommand } from "../src/interactions/command.js";
import { createChoiceOption } from "../src/interactions/options.js";
import { STYLES } from "../src/match/core/schemas.js";
import { readMatch } from "../src/storage/repositories/channel.js";
import { t } from "../src/text/localizable-text.js";
import { withView } from "../src/views/mode.js";
import { precomputeForecast } from "./match-action.js";

export const boardCommand = defineCommand({
  name: "board",
  description: t`Post the game again`,
  options: { style: createChoiceOption(t`How to show it this once`, STYLES) },
  worksInFeed: true,
  async run({ style }, context) {
    const match = await readMatch(context.unitOfWork);
    await precomputeForecast(context.unitOfWork, match);
    return withView(match, (view, own) => view.renderMatch(own, context, style));
  },
});
