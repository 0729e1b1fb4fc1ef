import { defineCommand } from "../src/interactions/command.js";
import { createIntegerOption, markRequired } from "../src/interactions/options.js";
import { t } from "../src/text/localizable-text.js";
import { addJump, noteOption } from "./add-jump.js";

export const snakeCommand = defineCommand({
  name: "snake",
  description: t`Add a snake, before the first roll`,
  options: {
    head: markRequired(createIntegerOption(t`Where it bites`)),
    tail: markRequired(createIntegerOption(t`Where it drops you, lower down`)),
    note: noteOption,
  },
  run: ({ head, tail, note }, context) => addJump("snake", [head, tail], note, context),
});
