import type { TileSet } from "../images/tile-names.js";
import type { Language } from "../text/language.js";
import { formatSubtext, type LocalizableText, omitEmoji, t } from "../text/localizable-text.js";
import { renderMarkdown, renderPlainText } from "../text/render.js";
import { hasMoreEmojiThan, stripMarkdown } from "../text/user-text.js";
import type { SourceMessage } from "./command.js";
import {
  type Attachment,
  BLOCK_SEPARATOR,
  type CommandReference,
  MAX_TRUNCATION_LEVEL,
  type Message,
  type MessageTemplate,
  type Modal,
  renderText,
} from "./reply.js";

/** Discord's limits, in UTF-16 code units. Longer text is truncated, since Discord would reject the whole reply. */
export const LIMITS = { message: 2000, componentsV2: 4000, altText: 1024, button: 80, title: 45, line: 100 };
/** Discord's clients stop drawing a message at about 200. */
export const MAX_EMOJI = 150;

const DONE_REPLY: MessageTemplate = { text: t`Done.`, mode: "ephemeral" };
const DELIVERY_FAILED_REPLY: MessageTemplate = {
  text: t`I could not send my reply to Discord. Check with \`/snl board\`, or try again.`,
  mode: "ephemeral",
};

export interface LocaleContext {
  /** The languages of ephemeral and of public replies. */
  caller: Language;
  channel: Language;
  /** Replaces command names with clickable mentions. */
  linkCommands(markdown: string): string;
  encodeCustomId: (reference: CommandReference) => string;
  tileSet?: TileSet;
  source?: SourceMessage;
}

export function renderTruncatedText(maxLength: number, source: LocalizableText, language: Language): string {
  const text = renderPlainText(source, language);
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

export function localizeModal(modal: Modal, { caller: language, encodeCustomId }: LocaleContext): Modal<string> {
  const fields = modal.fields.map((field) => ({
    ...field,
    label: renderTruncatedText(LIMITS.title, field.label, language),
    hint: field.hint && renderTruncatedText(LIMITS.line, field.hint, language),
    choices: field.choices?.map(({ value, label }) => ({
      value,
      label: renderTruncatedText(LIMITS.line, label, language),
    })),
  }));
  return {
    ...modal,
    customId: encodeCustomId(modal.customId),
    title: renderTruncatedText(LIMITS.title, modal.title, language),
    text: modal.text && renderMarkdown(omitEmoji(modal.text), language),
    fields,
  };
}

/** Each text display has its own limit on emoji, which a board of ten rows cannot reach. */
function isWithinLimits(blocks: readonly string[]): boolean {
  const length = blocks.reduce((sum, block) => sum + block.length, 0);
  return (
    length <= (blocks.length > 1 ? LIMITS.componentsV2 : LIMITS.message) &&
    !blocks.some((block, index) => index !== 1 && hasMoreEmojiThan(MAX_EMOJI, block))
  );
}

/** Returns the text as one block or, around a board of tiles, as three. */
function renderBlocks(
  template: MessageTemplate,
  context: LocaleContext,
  language: Language,
  tileSet?: TileSet,
): string[] {
  for (let truncationLevel = 0; ; truncationLevel++) {
    const text = renderText(template, { truncationLevel, tileSet });
    const blocks = context
      .linkCommands(renderMarkdown(truncationLevel > 0 ? omitEmoji(text) : text, language))
      .split(BLOCK_SEPARATOR);
    if (typeof template.text !== "function" || isWithinLimits(blocks)) return blocks;
    if (truncationLevel === MAX_TRUNCATION_LEVEL)
      return blocks.length > 1 ? renderBlocks(template, context, language) : blocks;
  }
}

/** Returns the message in its readers' language, and within Discord's limits. */
export function localizeMessage(template: MessageTemplate, context: LocaleContext): Message<string> {
  const { buttons, files = [], prompt, onDeliveryFailure } = template;
  const language = template.mode === "ephemeral" ? context.caller : context.channel;
  const isSourceV2 = context.source?.isComponentsV2 ?? false;
  // Discord's documentation disagrees on whether a Components V2 message can have files.
  const isClassic = files.length > 0 || (template.prefersUpdate && template.mode === "update" && !isSourceV2);
  const blocks = renderBlocks(template, context, language, isClassic ? undefined : context.tileSet);
  const isV2 = blocks.length > 1;
  // A Components V2 message can never become a classic one, so no update changes a message's kind.
  const mode = template.mode === "update" && isV2 !== isSourceV2 ? "public" : template.mode;
  const toClassic = (): Message<string> => localizeMessage(template, { ...context, tileSet: undefined });
  const message = {
    text: isV2 ? blocks[0]! + blocks[1]! + blocks[2]! : blocks[0]!,
    mode,
    buttons: buttons?.map(({ label, customId, buttonStyle, emoji }) => ({
      label: renderTruncatedText(LIMITS.button, label, language),
      customId: context.encodeCustomId(customId),
      buttonStyle,
      emoji,
    })),
    files: files.map((file) => localizeAttachment(file, language)),
    tiled: isV2 ? { blocks: blocks.map((block) => block.trim()).filter(Boolean), toClassic } : undefined,
    mentionedUserIds: mode === "public" ? template.mentionedUserIds : undefined,
    mentionedRoleIds: mode === "public" ? template.mentionedRoleIds : undefined,
    imageUrls: template.imageUrls,
    keptAttachmentIds: template.keepsAttachments && mode === "update" ? context.source?.attachmentIds : undefined,
    afterDelivery: template.afterDelivery,
    prompt: () => localizeMessage(prompt?.() ?? DONE_REPLY, context),
    onDeliveryFailure: async (isRejected: boolean) =>
      localizeMessage((await onDeliveryFailure?.(isRejected)) ?? DELIVERY_FAILED_REPLY, context),
  };
  return isV2 || message.text.length <= LIMITS.message ? message : truncateMessage(message, language);
}

function localizeAttachment({ data, description, ...rest }: Attachment, language: Language): Attachment<string> {
  return {
    ...rest,
    data: data instanceof Uint8Array ? data : Buffer.from(renderPlainText(data, language)),
    description: description && renderTruncatedText(LIMITS.altText, description, language),
  };
}

/** Truncates the text at the end of a line, and attaches the full text. */
function truncateMessage(message: Message<string>, language: Language): Message<string> {
  const { text, files = [] } = message;
  const ending = `\n${renderMarkdown(formatSubtext(t`The rest is in the file.`), language)}`;
  const truncated = text.slice(0, Math.max(0, text.lastIndexOf("\n", LIMITS.message - ending.length)));
  const fullText = { name: "everything.txt", type: "text/plain", data: Buffer.from(stripMarkdown(text)) } as const;
  return { ...message, text: truncated + ending, files: [...files, fullText] };
}
