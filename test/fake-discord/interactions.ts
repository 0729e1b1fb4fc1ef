// Builders for the interaction payloads that Discord sends.
import type { CommandNode } from "./contract.js";

export const APP_ID = "100000000000000001";
export const GUILD_ID = "200000000000000001";

export const MEMBER = (1n << 10n) | (1n << 11n);
export const MODERATOR = MEMBER | (1n << 13n);
export const MANAGER = MEMBER | (1n << 5n);

export interface User {
  id: string;
  username: string;
  permissions?: bigint;
  roles?: string[];
  locale?: string;
  bot?: boolean;
}

export interface Role {
  id: string;
  name: string;
}

export interface Channel {
  id: string;
  type: number;
  guild_id?: string;
  parent_id?: string;
  guild_locale?: string;
  /** In a channel without the bot, the user whose user install provides the app. */
  installedBy?: User;
  /** As an option's value: the permissions of the user and of the bot in it. */
  permissions?: string;
  app_permissions?: string;
}

export interface Upload {
  url: string;
  size: number;
}

export type OptionValue = string | number | boolean | User | Role | Channel | Upload;

export function createRole(number: number, name = `role${number}`): Role {
  return { id: String(700000000000000000n + BigInt(number)), name };
}

export function createThread(number: number, parent: Channel): Channel {
  return { ...createTextChannel(number, parent.guild_id), type: 11, parent_id: parent.id };
}

export function createUser(number: number, username = `user${number}`, permissions = MEMBER): User {
  return { id: String(400000000000000000n + BigInt(number)), username, permissions };
}

export function createTextChannel(number: number, guildId = GUILD_ID): Channel {
  return { id: String(300000000000000000n + BigInt(number)), type: 0, guild_id: guildId };
}

export function toUserPayload({ id, username, bot }: User): object {
  return { id, username, bot, global_name: null, discriminator: "0", avatar: null };
}

export function createContextPayload({ guild_locale = "en-US", installedBy, ...channel }: Channel, user: User): object {
  const channelFields = { channel, channel_id: channel.id, locale: user.locale ?? "en-US", entitlements: [] };
  // `app_permissions` is 0, because an interaction response needs no permissions.
  const owners = installedBy ? { 1: installedBy.id } : { 0: channel.guild_id ?? "0" };
  const appFields = { app_permissions: "0", authorizing_integration_owners: owners };
  if (!channel.guild_id)
    return { ...channelFields, ...appFields, context: installedBy ? 2 : 1, user: toUserPayload(user) };
  const member = {
    user: toUserPayload(user),
    nick: null,
    roles: user.roles ?? [],
    flags: 0,
    joined_at: "2024-01-01T00:00:00.000Z",
    permissions: String(user.permissions ?? MEMBER),
  };
  return { ...channelFields, ...appFields, context: 0, guild_id: channel.guild_id, guild_locale, member };
}

/** Builds the `data` of a command interaction. Throws if Discord's client would not allow `name` with `values`. */
export function createCommandData(
  command: CommandNode,
  name: string,
  values: Record<string, OptionValue>,
  focused?: string,
): object {
  const getChildNode = (parent: CommandNode, optionName: string): CommandNode => {
    const childNode = parent.options?.find((option) => option.name === optionName);
    if (!childNode) throw new Error(`/snl ${name}: "${optionName}" is not registered`);
    return childNode;
  };
  const path = name.split(" ");
  const definition = path.reduce(getChildNode, command);
  const missing = definition.options?.find((option) => option.required && !focused && !(option.name in values));
  if (missing) throw new Error(`/snl ${name} requires option "${missing.name}"`);

  const resolved = {
    users: {} as Record<string, object>,
    roles: {} as Record<string, object>,
    channels: {} as Record<string, object>,
    attachments: {} as Record<string, object>,
  };
  const options = Object.entries(values).map(([key, value], index) => {
    const {
      type,
      min_value = -Infinity,
      max_value = Infinity,
      max_length = 6000,
      choices,
    } = getChildNode(definition, key);
    if (typeof value === "object") {
      const id = "id" in value ? value.id : `50000000000000000${index}`;
      if ("username" in value) resolved.users[id] = toUserPayload(value);
      else if ("name" in value) resolved.roles[id] = value;
      else if ("type" in value) resolved.channels[id] = { permissions: String(MEMBER), ...value };
      else resolved.attachments[id] = { id, filename: "board", proxy_url: value.url, ...value };
      return { name: key, type, value: id };
    }
    const isOutOfRange =
      typeof value === "number" ? value < min_value || value > max_value : String(value).length > max_length;
    if (isOutOfRange || choices?.every((choice) => choice.value !== value))
      throw new Error(`Discord would not send ${key}:${value}`);
    // A string option is a single-line input, so newlines become spaces.
    return {
      name: key,
      type,
      value: typeof value === "string" ? value.replace(/\r?\n/g, " ") : value,
      focused: key === focused || undefined,
    };
  });
  const nested = path.reduceRight<object[]>(
    (inner, segment, index) => [{ name: segment, type: index === path.length - 1 ? 1 : 2, options: inner }],
    options,
  );
  return { id: "600000000000000001", name: command.name, type: 1, options: nested, resolved };
}
