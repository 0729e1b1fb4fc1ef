import { Refusal } from "../engine/refusal.js";
import { ConfirmationRequiredError } from "../match/core/confirmation.js";
import { ActionableError } from "../match/core/guards.js";
import { ignoreUnreadableRecord } from "../storage/database/store.js";
import { SETTINGS } from "../storage/record-types.js";
import { redirectFromFeed } from "../storage/repositories/feeds.js";
import { readSettings } from "../storage/repositories/settings.js";
import type { UnitOfWork } from "../storage/unit-of-work.js";
import { createRawMarkdown, t } from "../text/localizable-text.js";
import type { Command, CommandContext } from "./command.js";
import { decodeCustomId } from "./custom-id.js";
import { parseOptions } from "./options.js";
import { createEphemeralReply, type Reply } from "./reply.js";
import type { InteractionInput, RequestMetadata } from "./request.js";

export function checkAvailability({ availability }: Command, { installUrl, actor }: RequestMetadata): void {
  if (installUrl && availability !== "everywhere") {
    throw new Refusal(
      t`This server has not added me, so I open no game here. Someone with Manage Server can: ${createRawMarkdown(`<${installUrl}>`)}`,
    );
  }
  if (actor.isPrivateChannel && availability === "guildOnly")
    throw new Refusal(t`That is for servers. Here you can play with \`/snl new\`.`);
}

/** Validates a request and runs its command. A refusal that offers a button becomes a reply. */
export async function runCommand(
  command: Command | undefined,
  request: RequestMetadata,
  input: InteractionInput,
  unitOfWork: UnitOfWork,
  { messenger }: Pick<CommandContext, "messenger">,
): Promise<Reply> {
  const decoded =
    input.kind === "command"
      ? { customIdArguments: {}, values: {} }
      : command && decodeCustomId(command, input.customId);
  if (!command || !decoded) throw new Refusal(t`I do not know that one. See \`/snl help\`.`);
  checkAvailability(command, request);
  const values = parseOptions(command.options, input.kind === "button" ? decoded.values : input.options);
  // Corrupt settings must not stop a match. `/snl settings` reports them.
  const settings = (await readSettings(unitOfWork).catch(ignoreUnreadableRecord)) ?? SETTINGS.defaultValue;
  unitOfWork.locales.setting = settings.language;
  const hasModeratorRole = settings.moderatorRoleId && request.actor.roles?.includes(settings.moderatorRoleId);
  const actor = hasModeratorRole ? { ...request.actor, isModerator: true } : request.actor;
  for (const precondition of command.preconditions ?? []) precondition(actor, values);
  if (command.worksInFeed && actor.isModerator) await redirectFromFeed(unitOfWork);
  try {
    return await command.run(values, {
      actor,
      unitOfWork,
      settings,
      die: unitOfWork.die,
      messenger,
      interactionType: input.kind,
      customIdArguments: decoded.customIdArguments,
      source: input.kind === "command" ? undefined : input.source,
      maxFileBytes: request.maxFileBytes,
    });
  } catch (error) {
    if (error instanceof ConfirmationRequiredError) {
      const customId = { commandName: command.name, customIdArguments: error.customIdArguments, values };
      return createEphemeralReply(error.text, { buttons: [{ label: t`Confirm`, customId, buttonStyle: "danger" }] });
    }
    if (!(error instanceof ActionableError)) throw error;
    const { label, ...customId } = error.button;
    return createEphemeralReply(error.text, { buttons: [{ label, customId, buttonStyle: "primary" }] });
  }
}
