import {
  type APIComponentInLabel,
  type APIInteractionResponse,
  type APIInteractionResponseCallbackData,
  ButtonStyle,
  ComponentType,
  InteractionResponseType,
  MessageFlags,
  TextInputStyle,
} from "discord.js";
import type { Suggestion } from "../../interactions/command.js";
import type { Attachment, Button, LocalizedReply, Message, Modal, ModalField } from "../../interactions/reply.js";

export interface Payload<TBody> {
  body: TBody;
  files?: Attachment<string>[];
}

export function countFileBytes({ files = [] }: { files?: Attachment<string>[] }): number {
  return files.reduce((sum, { data }) => sum + data.length, 0);
}

const MAX_BUTTONS_PER_ROW = 5;
const BUTTON_STYLES = {
  primary: ButtonStyle.Primary,
  danger: ButtonStyle.Danger,
  plain: ButtonStyle.Secondary,
} as const;

export function encodeReply(reply: LocalizedReply): Payload<APIInteractionResponse> {
  if (reply.mode === "modal") return { body: encodeModal(reply) };
  const { body: data, files } = encodeMessage(reply);
  if (reply.mode === "update") return { body: { type: InteractionResponseType.UpdateMessage, data }, files };
  return { body: { type: InteractionResponseType.ChannelMessageWithSource, data }, files };
}

/** Edits and ephemeral replies allow these ids: they notify no one, and a disallowed mention may show as a raw id. */
function extractUserIds(text: string): string[] {
  return [...new Set(text.match(/(?<=<@)\d+(?=>)/g))];
}

/** Includes `components` and `attachments` even when empty, since an edit preserves any field that it omits. */
export function encodeMessage({
  text,
  mode,
  buttons = [],
  files = [],
  mentionedUserIds = [],
  mentionedRoleIds,
  imageUrls,
  keptAttachmentIds = [],
  tiled,
}: Message<string>): Payload<APIInteractionResponseCallbackData> {
  const encodeButton = ({ label, customId, buttonStyle, emoji }: Button<string>) =>
    ({
      type: ComponentType.Button,
      label,
      custom_id: customId,
      style: BUTTON_STYLES[buttonStyle ?? "plain"],
      emoji: emoji ? { name: emoji } : undefined,
    }) as const;
  const rows = [buttons.slice(0, MAX_BUTTONS_PER_ROW), buttons.slice(MAX_BUTTONS_PER_ROW)]
    .filter((row) => row.length > 0)
    .map((row) => ({ type: ComponentType.ActionRow as const, components: row.map(encodeButton) }));
  const allowed_mentions = {
    parse: [],
    users: mode === "public" ? mentionedUserIds : extractUserIds(text),
    roles: mentionedRoleIds,
  };
  const flags = mode === "ephemeral" ? MessageFlags.Ephemeral : undefined;
  if (tiled) {
    const displays = tiled.blocks.map((content) => ({ type: ComponentType.TextDisplay as const, content }));
    return {
      body: { allowed_mentions, components: [...displays, ...rows], flags: MessageFlags.IsComponentsV2 | (flags ?? 0) },
    };
  }
  // Clients show embeds that share a `url` as one gallery.
  const embeds = imageUrls?.map((url) => ({ url: imageUrls[0], image: { url } }));
  const attachments = files.map(({ name, description }, index) => ({ id: String(index), filename: name, description }));
  return {
    body: {
      content: text,
      allowed_mentions,
      components: rows,
      attachments: [...keptAttachmentIds.map((id) => ({ id })), ...attachments],
      embeds,
      flags,
    },
    files,
  };
}

function encodeModalField({
  kind,
  option: custom_id,
  value,
  choices = [],
  maxLength,
  isRequired = false,
  maxCount = 1,
}: ModalField<string>): APIComponentInLabel {
  if (kind === "file")
    return { type: ComponentType.FileUpload, custom_id, required: isRequired, min_values: 0, max_values: maxCount };
  if (kind === "choice") {
    const options = choices.map((choice) => ({ ...choice, default: choice.value === value }));
    return { type: ComponentType.StringSelect, custom_id, options };
  }
  if (kind === "checkboxes") {
    const options = choices.map((choice) => ({ ...choice, default: value?.split(",").includes(choice.value) }));
    return { type: ComponentType.CheckboxGroup, custom_id, options, required: false, min_values: 0 };
  }
  const style = TextInputStyle.Paragraph;
  return {
    type: ComponentType.TextInput,
    custom_id,
    style,
    required: isRequired,
    max_length: maxLength,
    value: value || undefined,
  };
}

function encodeModal({ customId, title, text, fields }: Modal<string>): APIInteractionResponse {
  const components = fields.map(
    (field) =>
      ({
        type: ComponentType.Label,
        label: field.label,
        description: field.hint,
        component: encodeModalField(field),
      }) as const,
  );
  return {
    type: InteractionResponseType.Modal,
    data: {
      custom_id: customId,
      title,
      components: [...(text ? [{ type: ComponentType.TextDisplay as const, content: text }] : []), ...components],
    },
  };
}

export function encodeSuggestions(suggestions: Suggestion<string>[]): Payload<APIInteractionResponse> {
  const choices = suggestions.map(({ label, value }) => ({ name: label, value }));
  return { body: { type: InteractionResponseType.ApplicationCommandAutocompleteResult, data: { choices } } };
}
