import {
  type APIApplicationCommandInteractionDataOption,
  type APIAttachment,
  type APIChatInputApplicationCommandInteractionData,
  type APIInteraction,
  type APIModalSubmission,
  ApplicationCommandOptionType,
  ApplicationIntegrationType,
  ChannelType,
  ComponentType,
  InteractionContextType,
  MessageFlags,
  PermissionFlagsBits,
  SnowflakeUtil,
} from "discord.js";
import type { SourceMessage } from "../../interactions/command.js";
import { BOT_USER, type ChannelOption, NO_CHOICE } from "../../interactions/options.js";
import type { RequestMetadata } from "../../interactions/request.js";
import { MAX_NAME_LENGTH } from "../../match/core/schemas.js";
import { sanitizeText, truncateText } from "../../text/user-text.js";
import { buildInviteUrl } from "./register.js";

const MANAGER_PERMISSIONS = PermissionFlagsBits.ManageGuild | PermissionFlagsBits.Administrator;
const MODERATOR_PERMISSIONS = MANAGER_PERMISSIONS | PermissionFlagsBits.ManageMessages;

const THREAD_TYPES = [ChannelType.AnnouncementThread, ChannelType.PublicThread, ChannelType.PrivateThread];

/** Timestamps come from snowflakes, so deadlines that Discord displays are correct regardless of the system clock. */
export const getSnowflakeTimestamp = (id: string): number => SnowflakeUtil.timestampFrom(id);

export function decodeRequestMetadata(interaction: APIInteraction): RequestMetadata {
  const { id, member, user = member?.user, guild_id, channel, channel_id } = interaction;
  const owners = interaction.authorizing_integration_owners;
  const channelId = channel_id ?? channel?.id;
  if (!user?.id || !channelId) throw new Error(`Interaction ${id} has no ${user?.id ? "channel" : "user"} id`);
  const isPrivateChannel =
    interaction.context === InteractionContextType.PrivateChannel || channel?.type === ChannelType.GroupDM || undefined;
  const permissions = guild_id ? BigInt(member?.permissions ?? 0) : isPrivateChannel ? 0n : MODERATOR_PERMISSIONS;
  const lacksGuildInstall = guild_id && owners && !owners[ApplicationIntegrationType.GuildInstall];
  const name = [member?.nick, user.global_name, user.username].map((text) => text && sanitizeText(text)).find(Boolean);
  return {
    id,
    channelId,
    parentId:
      channel && THREAD_TYPES.includes(channel.type) && "parent_id" in channel
        ? (channel.parent_id ?? undefined)
        : undefined,
    guildId: guild_id ?? channelId,
    maxFileBytes: interaction.attachment_size_limit,
    guildLocale: interaction.guild_locale,
    installUrl: lacksGuildInstall ? buildInviteUrl(interaction.application_id) : undefined,
    actor: {
      id: user.id,
      name: truncateText(name || "Someone", MAX_NAME_LENGTH),
      isModerator: (permissions & MODERATOR_PERMISSIONS) !== 0n,
      isManager: (permissions & MANAGER_PERMISSIONS) !== 0n,
      locale: "locale" in interaction ? interaction.locale : undefined,
      isPrivateChannel,
      roles: member?.roles,
      now: getSnowflakeTimestamp(id),
    },
  };
}

export function decodeSourceMessage(
  message: { id: string; flags?: number; attachments?: { id: string }[] },
  now: number,
): SourceMessage {
  return {
    ageMs: now - getSnowflakeTimestamp(message.id),
    isEphemeral: ((message.flags ?? 0) & MessageFlags.Ephemeral) !== 0,
    isComponentsV2: ((message.flags ?? 0) & MessageFlags.IsComponentsV2) !== 0,
    attachmentIds: message.attachments?.map(({ id }) => id),
  };
}

export interface AttachmentOption {
  optionName: string;
  attachment?: APIAttachment;
}

export interface CommandInvocation {
  name: string;
  options: Record<string, unknown>;
  /** The name of the focused option, in an autocomplete interaction. */
  focused?: string;
  uploads: AttachmentOption[];
}

interface ResolvedChannel {
  type: ChannelType;
  guild_id?: string;
  parent_id?: string | null;
  permissions?: string;
  app_permissions?: string;
}

function decodeChannelOption(id: string, channel: ResolvedChannel | undefined, guildId?: string): ChannelOption {
  const { ViewChannel, SendMessages, SendMessagesInThreads, EmbedLinks, Administrator } = PermissionFlagsBits;
  const isThread = channel !== undefined && THREAD_TYPES.includes(channel.type);
  const toPost = {
    "View Channel": ViewChannel,
    ...(isThread ? { "Send Messages in Threads": SendMessagesInThreads } : { "Send Messages": SendMessages }),
  };
  const findMissing = (permissions: string, required: Record<string, bigint | undefined>): string[] =>
    Object.keys(required).filter((name) => (BigInt(permissions) & (required[name]! | Administrator)) === 0n);
  return {
    id,
    parentId: (isThread && channel.parent_id) || undefined,
    canUserPost:
      (channel?.guild_id ?? guildId) === guildId && findMissing(channel?.permissions ?? "0", toPost).length === 0,
    missingBotPermissions: channel?.app_permissions
      ? findMissing(channel.app_permissions, { ...toPost, "Embed Links": EmbedLinks })
      : [],
  };
}

export function decodeCommandInvocation(
  data: Pick<APIChatInputApplicationCommandInteractionData, "resolved"> & { options?: unknown[] },
  guildId?: string,
): CommandInvocation {
  const invocation: CommandInvocation = { name: "", options: {}, uploads: [] };
  const collectOptions = (options: unknown[] = []): void => {
    for (const option of options as APIApplicationCommandInteractionDataOption[]) {
      if (!("value" in option)) {
        invocation.name = `${invocation.name} ${option.name}`.trim();
        collectOptions(option.options);
      } else if (option.type === ApplicationCommandOptionType.Attachment) {
        invocation.uploads.push({ optionName: option.name, attachment: data.resolved?.attachments?.[option.value] });
      } else if (option.type === ApplicationCommandOptionType.Channel) {
        invocation.options[option.name] = decodeChannelOption(
          option.value,
          data.resolved?.channels?.[option.value],
          guildId,
        );
      } else if (option.type === ApplicationCommandOptionType.Role) {
        invocation.options[option.name] = `${option.value} ${data.resolved?.roles?.[option.value]?.name ?? ""}`;
      } else if (option.type === ApplicationCommandOptionType.User && data.resolved?.users?.[option.value]?.bot) {
        invocation.options[option.name] = BOT_USER;
      } else {
        invocation.options[option.name] = option.value;
        if ("focused" in option && option.focused) invocation.focused = option.name;
      }
    }
  };
  collectOptions(data.options);
  return invocation;
}

type ModalSubmission = Pick<CommandInvocation, "options" | "uploads">;

export function decodeModalSubmission({ components, resolved }: APIModalSubmission): ModalSubmission {
  const submission: ModalSubmission = { options: {}, uploads: [] };
  for (const field of components.flatMap((item) => (item.type === ComponentType.Label ? [item.component] : []))) {
    const value =
      field.type === ComponentType.CheckboxGroup
        ? field.values.join() || NO_CHOICE
        : "values" in field
          ? field.values[0]
          : field.value;
    if (!value || String(value).trim() === "") continue;
    if (field.type !== ComponentType.FileUpload) submission.options[field.custom_id] = value;
    else {
      const getName = (index: number): string => `${field.custom_id}${index > 0 ? index + 1 : ""}`;
      submission.uploads.push(
        ...field.values.map((id, index) => ({ optionName: getName(index), attachment: resolved?.attachments?.[id] })),
      );
    }
  }
  return submission;
}
