import type {
  APIApplicationCommandBasicOption,
  APIApplicationCommandOption,
  APIApplicationCommandSubcommandOption,
  LocalizationMap,
  RESTPostAPIChatInputApplicationCommandsJSONBody,
} from "discord.js";
import { ChannelType, Locale, ApplicationCommandOptionType as OptionType } from "discord.js";
import type { Command } from "../../interactions/command.js";
import { LIMITS, renderTruncatedText } from "../../interactions/localize.js";
import type { Option } from "../../interactions/options.js";
import { ENGLISH } from "../../text/language.js";
import { findCatalogName, readLanguage } from "../../text/locales.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";

export const COMMAND_NAME = "snl";

const GROUP_DESCRIPTIONS = { boards: t`This server's saved boards`, race: t`Run an event over days or weeks` };

const OPTION_TYPES: Record<Option["kind"], OptionType> = {
  integer: OptionType.Integer,
  boolean: OptionType.Boolean,
  choice: OptionType.String,
  text: OptionType.String,
  user: OptionType.User,
  role: OptionType.Role,
  channel: OptionType.Channel,
  file: OptionType.Attachment,
};

const FEED_CHANNEL_TYPES = [
  ChannelType.GuildText,
  ChannelType.GuildAnnouncement,
  ChannelType.PublicThread,
  ChannelType.PrivateThread,
];

type LocalizedDescription = { description: string; description_localizations: LocalizationMap };

/** Builds the registration body for `/snl`. The catalogs are read for this call only and are not cached. */
export function buildCommandDefinition(commands: readonly Command[]): RESTPostAPIChatInputApplicationCommandsJSONBody {
  const languages = Object.values(Locale).flatMap((locale) => {
    const name = findCatalogName(locale);
    return name ? [{ locale, language: readLanguage(name) }] : [];
  });
  const localizeDescription = (text: LocalizableText): LocalizedDescription => ({
    description: renderTruncatedText(LIMITS.line, text, ENGLISH),
    description_localizations: Object.fromEntries(
      languages.map(({ locale, language }) => [locale, renderTruncatedText(LIMITS.line, text, language)]),
    ),
  });
  const buildSubcommands = (matchesName: (name: string) => boolean): APIApplicationCommandSubcommandOption[] =>
    commands
      .filter(({ name, isComponentOnly }) => !isComponentOnly && matchesName(name))
      .map((command) => buildSubcommand(command, localizeDescription));

  const options: APIApplicationCommandOption[] = buildSubcommands((name) => !name.includes(" "));
  for (const [group, description] of Object.entries(GROUP_DESCRIPTIONS)) {
    options.push({
      type: OptionType.SubcommandGroup,
      name: group,
      ...localizeDescription(description),
      options: buildSubcommands((name) => name.startsWith(`${group} `)),
    });
  }
  return { name: COMMAND_NAME, ...localizeDescription(t`Play Snakes and Ladders`), options };
}

function buildSubcommand(
  { name, description, options, suggest }: Command,
  localizeDescription: (text: LocalizableText) => LocalizedDescription,
): APIApplicationCommandSubcommandOption {
  return {
    type: OptionType.Subcommand,
    name: name.split(" ").at(-1)!,
    ...localizeDescription(description),
    options: Object.entries(options).map(
      ([optionName, { kind, description, required, range, choices, maxLength }]) =>
        ({
          type: OPTION_TYPES[kind],
          name: optionName,
          ...localizeDescription(description),
          required,
          min_value: range?.min,
          max_value: range?.max,
          // Discord does not document an emoji's length, so allow 2 per character; the option checks the exact limit.
          max_length: maxLength && 2 * maxLength,
          choices: choices?.map((value) => ({ name: value, value })),
          channel_types: kind === "channel" ? FEED_CHANNEL_TYPES : undefined,
          autocomplete: suggest?.[optionName] && true,
        }) as APIApplicationCommandBasicOption,
    ),
  };
}
