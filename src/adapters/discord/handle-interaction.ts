import type { REST } from "@discordjs/rest";
import { type APIInteraction, type APIMessage, ApplicationCommandType, InteractionType } from "discord.js";
import type { Dispatcher, Logger } from "../../interactions/dispatcher.js";
import type { InteractionInput } from "../../interactions/request.js";
import type { InteractionApi } from "./api.js";
import { createChannelMessenger } from "./channel-messenger.js";
import {
  decodeCommandInvocation,
  decodeModalSubmission,
  decodeRequestMetadata,
  decodeSourceMessage,
} from "./decode.js";
import { COMMAND_NAME } from "./definition.js";
import type { EmojiTiles } from "./emoji-tiles.js";
import { InteractionResponder } from "./interaction-responder.js";
import { getPendingUploads, handleUploads } from "./upload.js";

export interface HandlerDependencies {
  api: InteractionApi;
  rest: REST;
  dispatcher: Dispatcher;
  log: Logger;
  apiUrl?: string;
  /** `undefined` until /snl is registered. */
  commandId?: string;
  tiles?: EmojiTiles;
}

/** Responds to `interaction`. Ignores the application's other commands, and their buttons and modals. */
export async function handleInteraction(
  interaction: APIInteraction,
  ageMs: number,
  dependencies: HandlerDependencies,
): Promise<void> {
  const responder = new InteractionResponder(dependencies, interaction, ageMs);
  try {
    await routeInteraction(interaction, ageMs, responder, dependencies);
  } finally {
    await responder.finish();
  }
}

function routeInteraction(
  interaction: APIInteraction,
  ageMs: number,
  responder: InteractionResponder,
  dependencies: HandlerDependencies,
): Promise<void> | void {
  const { api, rest, log, dispatcher, commandId, tiles } = dependencies;
  const request = Object.assign(decodeRequestMetadata(interaction), {
    ageMs,
    commandId,
    messenger: createChannelMessenger(rest, log, (message) => responder.followUp(message)),
    tileSet: tiles,
    bandwidthEstimator: api.bandwidthEstimator,
  });
  request.earlierUploads = getPendingUploads(request.guildId);
  const source = interaction.message && decodeSourceMessage(interaction.message, request.actor.now);
  const dispatchAndReply = async (input: InteractionInput): Promise<void> =>
    await responder.reply(await dispatcher.handleInteraction(request, input), source);

  if (interaction.type === InteractionType.MessageComponent) {
    const { data, message } = interaction;
    if (!dispatcher.handlesCustomId(data.custom_id) || isFromAnotherCommand(message)) return;
    return dispatchAndReply({ kind: "button", customId: data.custom_id, source });
  }
  if (interaction.type === InteractionType.ModalSubmit) {
    if (!dispatcher.handlesCustomId(interaction.data.custom_id)) return;
    const { options, uploads } = decodeModalSubmission(interaction.data);
    const input = { kind: "modal", customId: interaction.data.custom_id, options } as const;
    return uploads.length > 0
      ? handleUploads(uploads, input, request, responder, dependencies)
      : dispatchAndReply({ ...input, source });
  }
  if (interaction.data?.type !== ApplicationCommandType.ChatInput || interaction.data.name !== COMMAND_NAME) return;

  const { name, options, focused = "", uploads } = decodeCommandInvocation(interaction.data, interaction.guild_id);
  if (interaction.type === InteractionType.ApplicationCommandAutocomplete) {
    const query = String(options[focused] as string);
    return dispatcher.suggest(request, name, focused, query).then((suggestions) => responder.suggest(suggestions));
  }
  const input = { kind: "command", name, options } as const;
  return uploads.length > 0 ? handleUploads(uploads, input, request, responder, dependencies) : dispatchAndReply(input);
}

function isFromAnotherCommand({ interaction }: APIMessage): boolean {
  return interaction !== undefined && interaction.name.split(" ")[0] !== COMMAND_NAME;
}
