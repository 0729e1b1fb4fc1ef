import { defineCommand } from "../src/interactions/command.js";
import { createIntegerOption, markRequired } from "../src/interactions/options.js";
import { t } from "../src/text/localizable-text.js";
import { addJump, noteOption } from "./add-jump.js";

export const ladderCommand = defineCommand({
  name: "ladder",
  description: t`Add a ladder, before the first roll`,
  options: {
    bottom: markRequired(createIntegerOption(t`Where it starts`)),
    top: markRequired(createIntegerOption(t`Where it leads, higher up`)),
    note: noteOption,
  },
  run: ({ bottom, top, note }, context) => addJump("ladder", [bottom, top], note, context),
});
