import type { RenderInput } from "../images/render-queue.js";
import type { TileSet } from "../images/tile-names.js";
import type { CustomIdArguments } from "../match/core/guards.js";
import { type LocalizableText, t } from "../text/localizable-text.js";

export const MAX_MODAL_TEXT_LENGTH = 4000;
export const RENDER_FAILED_MESSAGE = t`I cannot draw it just now. Try again in a moment.`;

// A command's reply has `LocalizableText`. The dispatcher localizes it to `string`.

/** What a button or modal runs. `values` are those of the command's options. */
export interface CommandReference {
  commandName: string;
  customIdArguments: CustomIdArguments;
  values?: Record<string, unknown>;
}

type CustomId<TText> = TText extends string ? string : CommandReference;

export interface Button<TText = LocalizableText> {
  label: TText;
  customId: CustomId<TText>;
  buttonStyle?: "primary" | "danger";
  /** Shown before the label. */
  emoji?: string;
}

export interface Attachment<TText = LocalizableText> {
  name: string;
  type: string;
  data: Uint8Array | Exclude<TText, string>;
  /** Alt text. */
  description?: TText;
  /** Nothing else uses the `ArrayBuffer` of `data`, so it may be freed once it has been sent. */
  isDisposable?: boolean;
}

/** Empty if the message was not sent, or the adapter has no ids. */
export interface Delivery {
  messageId?: string;
  imageUrls?: string[];
}

export interface Message<TText = LocalizableText> {
  /** Markdown. */
  text: TText;
  /** `update` edits the message whose button was pressed. */
  mode: "public" | "ephemeral" | "update";
  buttons?: Button<TText>[];
  files?: Attachment<TText>[];
  /** For a Components V2 message: its text displays, and the same message with a Unicode board. */
  tiled?: { blocks: string[]; toClassic: () => Message<string> };
  /** The users to notify. */
  mentionedUserIds?: string[];
  mentionedRoleIds?: string[];
  /** Images that Discord already hosts. */
  imageUrls?: string[];
  /** For an `update`: the files of the message that it edits, which it keeps. */
  keptAttachmentIds?: string[];
  /** Runs once the message has been sent, or has failed. */
  afterDelivery?: (delivery: Delivery) => Promise<void>;
  /** For a public reply: what then replaces the ephemeral prompt or placeholder that led to it. */
  prompt?: () => TText extends string ? Message<string> : MessageTemplate;
  /**
   * Rolls back the update if the files cannot be sent, and resolves to the reply. `isRejected` means Discord refused
   * them.
   */
  onDeliveryFailure?: (isRejected: boolean) => Promise<TText extends string ? Message<string> : MessageTemplate>;
}

/** An image that has not been rendered yet. */
export interface ImageRequest {
  scene: RenderInput;
  /** The file name; `board.jpg` by default. */
  name?: string;
  /** Alt text. */
  description: LocalizableText;
  /** The reply if it cannot be rendered and sent in time. By default, the same message with a notice. */
  fallback?: () => MessageTemplate;
}

/** A message as a command makes it. */
export interface MessageTemplate extends Omit<Message, "text"> {
  text: LocalizableText | TextRenderer;
  picture?: ImageRequest;
  /** For an `update` that should drop its tiles, if that avoids posting a new message. */
  prefersUpdate?: boolean;
  keepsAttachments?: boolean;
}

export interface TextOptions {
  /** From 0 to `MAX_TRUNCATION_LEVEL`. It is raised until the text is within Discord's limits. */
  truncationLevel: number;
  /** Undefined if the message cannot have tiles. */
  tileSet?: TileSet;
}

export type TextRenderer = (options: TextOptions) => LocalizableText;

export const MAX_TRUNCATION_LEVEL = 3;
/** Surrounds a board of tiles in a text. User input cannot contain it, as `sanitizeText` removes control characters. */
export const BLOCK_SEPARATOR = "\x1e";

export function renderText({ text }: MessageTemplate, options: TextOptions): LocalizableText {
  return typeof text === "function" ? text(options) : text;
}

/** Its value is submitted as the command's `option`, unless it is empty. */
export interface ModalField<TText = LocalizableText> {
  kind: "text" | "file" | "choice" | "checkboxes";
  option: string;
  label: TText;
  hint?: TText;
  /** For checkboxes, a list separated by commas. */
  value?: string;
  choices?: readonly { value: string; label: TText }[];
  maxLength?: number;
  isRequired?: boolean;
  /** For files. The second is submitted as `option` with a 2 appended, and so on. */
  maxCount?: number;
}

export interface Modal<TText = LocalizableText> {
  mode: "modal";
  customId: CustomId<TText>;
  title: TText;
  /** Markdown, above the fields. */
  text?: TText;
  fields: ModalField<TText>[];
}

export type Reply = MessageTemplate | Modal;
export type LocalizedReply = Message<string> | Modal<string>;

export function createEphemeralReply(
  text: LocalizableText,
  extras?: Omit<MessageTemplate, "text" | "mode">,
): MessageTemplate {
  return { text, mode: "ephemeral", ...extras };
}

export function createTextAttachment(name: string, text: LocalizableText): Attachment {
  return { name, type: "text/plain", data: text };
}
