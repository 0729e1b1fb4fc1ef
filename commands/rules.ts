import { CLASSIC } from "../src/boards/built-in.js";
import { DEFAULT_RULES, FINISHES, SIDES } from "../src/engine/rules.js";
import { defineCommand } from "../src/interactions/command.js";
import { createBooleanOption, createChoiceOption, createIntegerOption } from "../src/interactions/options.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { requireMatchById } from "../src/match/core/guards.js";
import { planRules } from "../src/match/edits.js";
import { planOptionsUpdate } from "../src/match/setup.js";
import { readChannel, updateChannel } from "../src/storage/repositories/channel.js";
import { formatInlineCode, formatSubtext, joinLines, markdown, t } from "../src/text/localizable-text.js";
import { describeRules } from "../src/views/core/board-summary.js";
import { renderBoardEdit } from "../src/views/edits.js";
import { renderUpdate } from "../src/views/mode.js";
import { paceOption, styleOption } from "./display-options.js";

export const rulesCommand = defineCommand({
  name: "rules",
  description: t`Show the rules, or change them; style and pace can change at any time`,
  options: {
    finish: createChoiceOption(t`Past the end: exact stays put, bounce counts back, pass wins`, FINISHES),
    sides: createIntegerOption(t`Sides on the die`, SIDES),
    again: createBooleanOption(t`The top value rolls again`),
    enter: createBooleanOption(t`Leaving 0 needs the top value`),
    bump: createBooleanOption(t`Landing on others sends them to 0`),
    style: styleOption,
    pace: paceOption,
    pick: createBooleanOption(t`Throw two dice, and move by one of them`),
  },
  customIdFields: ["matchId"],
  async run({ style, pace, ...changes }, context) {
    const { actor, unitOfWork } = context;
    const changesRules = Object.keys(changes).length > 0;
    if (changesRules || style || pace) {
      const update = await updateChannel(unitOfWork, (channel) => {
        requireMatchById(channel, context.customIdArguments.matchId);
        return [
          ...(changesRules ? planRules(channel, actor, changes) : []),
          ...(style || pace ? planOptionsUpdate(channel, actor, { style, pace }) : []),
        ];
      });
      return changesRules ? renderBoardEdit(update, t`Rules changed.`) : renderUpdate(update, context);
    }
    const { match } = await readChannel(unitOfWork);
    const described = describeRules(match?.board ?? { layout: CLASSIC, rules: DEFAULT_RULES });
    return createEphemeralReply(
      joinLines([
        match ? t`**This game's rules**` : t`**The usual rules**`,
        ...Object.entries(described).map(([name, description]) => markdown`${formatInlineCode(name)}: ${description}`),
        formatSubtext(t`Before the first roll, the host can change them: \`/snl rules again:true\``),
      ]),
    );
  },
});
