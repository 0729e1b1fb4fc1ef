import { Refusal } from "../src/engine/refusal.js";
import { applyIfGiven, createManagerPrecondition, defineCommand } from "../src/interactions/command.js";
import { createBooleanOption, createChoiceOption, createRoleOption } from "../src/interactions/options.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import type { GuildSettings } from "../src/storage/record-types.js";
import { readSettings, updateSettings } from "../src/storage/repositories/settings.js";
import { TRANSLATED_LOCALES } from "../src/text/locales.js";
import {
  formatInlineCode,
  formatRoleMention,
  formatSubtext,
  joinLines,
  type LocalizableText,
  markdown,
  t,
} from "../src/text/localizable-text.js";
import { paceOption, styleOption } from "./display-options.js";

const requireManager = createManagerPrecondition(t`Changing the settings takes Manage Server. Ask someone who has it.`);

export const settingsCommand = defineCommand({
  name: "settings",
  description: t`Show this server's defaults, or change them with Manage Server`,
  options: {
    style: styleOption,
    pace: paceOption,
    staff: createRoleOption(t`Anyone with this role is a moderator`),
    language: createChoiceOption(t`The language of public replies`, ["en-US", ...TRANSLATED_LOCALES]),
    reset: createBooleanOption(t`Go back to the usual settings`),
  },
  availability: "guildOnly",
  preconditions: [applyIfGiven(["style", "pace", "staff", "language", "reset"], requireManager)],
  async run({ reset, staff, ...changes }, { unitOfWork }) {
    if (!reset && !staff && Object.keys(changes).length === 0) {
      const advice = formatSubtext(t`With Manage Server you can change them: \`/snl settings style:picture\``);
      return createEphemeralReply(
        joinLines([t`**This server's settings**`, ...formatSettings(await readSettings(unitOfWork)), advice]),
      );
    }
    if (staff?.id === unitOfWork.scope.guildId)
      throw new Refusal(t`Everyone has that role. Pick one that is just the staff's.`);
    const updated = await updateSettings(unitOfWork, (existing) => ({
      ...(reset ? {} : existing),
      ...changes,
      ...(staff && { moderatorRoleId: staff.id }),
    }));
    return createEphemeralReply(joinLines([t`Saved.`, t`**This server's settings**`, ...formatSettings(updated)]));
  },
});

function formatSettings({
  style = "emoji",
  pace = "live",
  moderatorRoleId,
  language,
}: GuildSettings): LocalizableText[] {
  return [
    markdown`${formatInlineCode("style")}: ${style}`,
    markdown`${formatInlineCode("pace")}: ${pace}`,
    markdown`${formatInlineCode("staff")}: ${moderatorRoleId ? formatRoleMention(moderatorRoleId) : t`only those with Manage Messages`}`,
    markdown`${formatInlineCode("language")}: ${language ?? t`as Discord has it`}`,
  ];
}
