import type { REST } from "@discordjs/rest";
import { type APIMessage, RESTJSONErrorCodes, Routes } from "discord.js";
import type { Logger } from "../../interactions/dispatcher.js";
import { type Messenger, MissingPermissionsError } from "../../interactions/messenger.js";
import type { Message } from "../../interactions/reply.js";
import { encodeMessage } from "./encode.js";

/** Posts and edits by the channel routes, which use the bot's token and permissions. It waits out rate limits. */
export function createChannelMessenger(
  rest: Pick<REST, "post" | "patch">,
  log: Logger,
  followUp: Messenger<Message<string>>["followUp"],
): Messenger<Message<string>> {
  const throwFailure = (channelId: string, err: unknown): never => {
    log.warn({ err, channelId }, "Could not post or edit a message in a channel");
    const { code } = err as { code?: unknown };
    if (code === RESTJSONErrorCodes.MissingAccess) throw new MissingPermissionsError(["View Channel"], { cause: err });
    throw code === RESTJSONErrorCodes.MissingPermissions
      ? new MissingPermissionsError(["Send Messages", "Embed Links"], { cause: err })
      : err;
  };
  return {
    followUp,
    post: (channelId, message) =>
      rest.post(Routes.channelMessages(channelId), { body: encodeMessage(message).body }).then(
        (posted) => (posted as APIMessage).id,
        (error: unknown) => throwFailure(channelId, error),
      ),
    edit(channelId, messageId, message) {
      const { content, components, allowed_mentions } = encodeMessage({ ...message, mode: "update" }).body;
      return rest
        .patch(Routes.channelMessage(channelId, messageId), { body: { content, components, allowed_mentions } })
        .then(
          () => true,
          (error: unknown) =>
            (error as { code?: unknown }).code !== RESTJSONErrorCodes.UnknownMessage && throwFailure(channelId, error),
        );
    },
  };
}
