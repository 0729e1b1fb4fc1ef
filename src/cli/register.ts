import { REST } from "@discordjs/rest";
import { type APIApplication, Routes } from "discord.js";
import { COMMANDS } from "../../commands/index.js";
import { buildInviteUrl, registerCommand } from "../adapters/discord/register.js";
import { requireNoArguments } from "./arguments.js";
import { readConfig } from "./config.js";
import { throwStartupError } from "./discord-errors.js";

export async function runSubcommand(args: string[]): Promise<void> {
  requireNoArguments(args);
  const { token, apiUrl, guildId } = readConfig();
  const rest = new REST(apiUrl ? { api: apiUrl } : {}).setToken(token);
  const { id } = (await rest.get(Routes.currentApplication()).catch(throwStartupError)) as APIApplication;
  console.log(`Invite the bot: ${buildInviteUrl(id)}`);
  await registerCommand(rest, COMMANDS, { applicationId: id, guildId, writeLine: console.log }).catch(
    throwStartupError,
  );
}
