import type { MessageTemplate } from "./reply.js";

/** Sends messages besides the reply. Each method rejects if its message was not sent. */
export interface Messenger<TMessage = MessageTemplate> {
  /** Needs the bot's permissions in `channelId`. Resolves to the message's id. */
  post(channelId: string, message: TMessage): Promise<string>;
  /** Keeps the message's files and images. Resolves to `false` if the message has been deleted. */
  edit(channelId: string, messageId: string, message: TMessage): Promise<boolean>;
  /** Posts in the request's channel, and needs no permission. */
  followUp(message: TMessage): Promise<unknown>;
}

/** The bot lacks `permissions` in a channel, by their names in Discord. */
export class MissingPermissionsError extends Error {
  readonly permissions: string[];

  constructor(permissions: string[], options?: ErrorOptions) {
    super(`The bot lacks these permissions: ${permissions.join(", ")}`, options);
    this.permissions = permissions;
  }
}
