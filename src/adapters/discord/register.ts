import { setTimeout as sleep } from "node:timers/promises";
import type { REST } from "@discordjs/rest";
import {
  type APIApplication,
  type APIApplicationCommand,
  ApplicationCommandType,
  ApplicationIntegrationType,
  InteractionContextType,
  RESTJSONErrorCodes,
  Routes,
} from "discord.js";
import type { Command } from "../../interactions/command.js";
import { buildCommandDefinition, COMMAND_NAME } from "./definition.js";

const AUTHORIZE_URL = "https://discord.com/oauth2/authorize?client_id=";
const INSTALL_POLL_INTERVAL_MS = 2000;

export interface RegistrationOptions {
  applicationId: string;
  /** If set, /snl is registered in this guild only. */
  guildId?: string;
  writeLine: (line: string) => void;
}

/** The URL requests no permissions, since every message is an interaction response. */
export function buildInviteUrl(applicationId: string): string {
  return `${AUTHORIZE_URL}${applicationId}&scope=bot+applications.commands&permissions=0`;
}

/** Deletes a global /snl from an earlier run, which Discord would list alongside the guild command. */
async function deleteGlobalCommand(rest: Pick<REST, "get" | "delete">, applicationId: string): Promise<void> {
  const commands = (await rest.get(Routes.applicationCommands(applicationId))) as APIApplicationCommand[];
  const command = commands.find(({ name, type }) => name === COMMAND_NAME && type === ApplicationCommandType.ChatInput);
  if (command) await rest.delete(Routes.applicationCommand(applicationId, command.id));
}

/** Creates or updates `/snl` and resolves to its id. A `POST` preserves the application's other commands. */
export async function registerCommand(
  rest: Pick<REST, "get" | "post" | "delete">,
  commands: readonly Command[],
  { applicationId, guildId, writeLine }: RegistrationOptions,
): Promise<string> {
  const definition = buildCommandDefinition(commands);
  if (!guildId) {
    // Discord rejects a command that lists an integration type which the application has not enabled.
    const { integration_types_config: enabledTypes } = (await rest.get(Routes.currentApplication())) as APIApplication;
    const isUserInstallable = enabledTypes?.[ApplicationIntegrationType.UserInstall] !== undefined;
    const body = {
      ...definition,
      contexts: [
        InteractionContextType.Guild,
        InteractionContextType.BotDM,
        ...(isUserInstallable ? [InteractionContextType.PrivateChannel] : []),
      ],
      integration_types: [
        ApplicationIntegrationType.GuildInstall,
        ...(isUserInstallable ? [ApplicationIntegrationType.UserInstall] : []),
      ],
    };
    const { id } = (await rest.post(Routes.applicationCommands(applicationId), { body })) as APIApplicationCommand;
    if (isUserInstallable)
      writeLine(
        `Or add it to your account, to play in any DM: ${AUTHORIZE_URL}${applicationId}&scope=applications.commands&integration_type=1`,
      );
    writeLine("Registered /snl. Type /snl new in a channel to play.");
    return id;
  }

  for (let attempt = 0; ; attempt++) {
    try {
      const route = Routes.applicationGuildCommands(applicationId, guildId);
      const { id } = (await rest.post(route, { body: definition })) as APIApplicationCommand;
      await deleteGlobalCommand(rest, applicationId);
      writeLine(`Registered /snl in server ${guildId}. Type /snl new there to play.`);
      return id;
    } catch (error) {
      const { code } = error as { code?: unknown };
      if (code !== RESTJSONErrorCodes.MissingAccess && code !== RESTJSONErrorCodes.UnknownGuild) throw error;
      if (attempt === 0)
        writeLine(`The bot is not in server ${guildId} yet. Waiting for you to invite it with the link above…`);
      await sleep(INSTALL_POLL_INTERVAL_MS);
    }
  }
}
