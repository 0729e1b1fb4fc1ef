// Schemas of the payloads that Discord accepts, from its API documentation. They also reject unknown fields.
import { Locale } from "discord.js";
import { z } from "zod";

export const EPHEMERAL = 1 << 6;
export const COMPONENTS_V2 = 1 << 15;

const hasUniqueValues = (values: unknown[]): boolean => new Set(values).size === values.length;
const snowflake = z.string().regex(/^\d{17,20}$/);
// zod counts code points; UTF-16 code units are the stricter interpretation of Discord's length limits.
const createTextSchema = (min: number, max: number) =>
  z
    .string()
    .refine(
      (value) => value.length >= min && value.length <= max && !/\p{Surrogate}/u.test(value),
      `must be ${min} to ${max} characters`,
    );

const button = z.strictObject({
  type: z.literal(2),
  style: z.int().min(1).max(4),
  label: createTextSchema(1, 80),
  emoji: z.strictObject({ name: z.emoji() }).optional(),
  custom_id: createTextSchema(1, 100),
});

/** A client stops formatting a text after this many emoji, mentions, bold spans and other nodes. */
const MAX_MARKUP_NODES = 199;
const MARKUP_NODE = /```[^]*?```|`[^`\n]+`|\\.|<(?:[@#\/]|a?:|t:)[^>]+>|\p{RGI_Emoji}|(?<!\S)\*\*|^(?:-#|#+|>) /gmv;

const createMarkdownSchema = (maxLength: number) =>
  createTextSchema(1, maxLength)
    .refine((content) => content.trim() !== "", "is blank")
    .refine(
      (content) => (content.match(MARKUP_NODE) ?? []).filter((node) => node[0] !== "\\").length <= MAX_MARKUP_NODES,
      "has too much markup",
    );

const actionRow = z.strictObject({ type: z.literal(1), components: z.array(button).min(1).max(5) });
const hasUniqueCustomIds = (rows: { type: number; components?: { custom_id: string }[] }[]): boolean =>
  hasUniqueValues(rows.flatMap((row) => row.components?.map((item) => item.custom_id) ?? []));
// Required here, although Discord allows omitting it: without it, every user mention sends a notification.
const allowedMentions = z.strictObject({
  parse: z.array(z.never()),
  users: z.array(snowflake).max(100),
  roles: z.array(snowflake).optional(),
});

const classicMessage = z.strictObject({
  content: createMarkdownSchema(2000),
  allowed_mentions: allowedMentions,
  components: z.array(actionRow).max(5).refine(hasUniqueCustomIds, "must have unique custom_id values"),
  attachments: z
    .array(
      z.strictObject({
        id: z.string(),
        filename: createTextSchema(1, 1024).optional(),
        description: createTextSchema(0, 1024).optional(),
      }),
    )
    .max(10),
  embeds: z
    .array(z.strictObject({ url: z.url(), image: z.strictObject({ url: z.url() }) }))
    .max(10)
    .optional(),
  flags: z.literal(EPHEMERAL).optional(),
});

/** An edit keeps the fields that it omits. */
export const messageEdit = classicMessage.omit({ attachments: true });

const componentsV2Message = z.strictObject({
  allowed_mentions: allowedMentions,
  components: z
    .array(
      z.discriminatedUnion("type", [
        z.strictObject({ type: z.literal(10), content: createMarkdownSchema(4000) }),
        actionRow,
      ]),
    )
    .refine(hasUniqueCustomIds, "must have unique custom_id values")
    .refine(
      (parts) => parts.map((part) => (part.type === 10 ? part.content : "")).join("").length <= 4000,
      "has over 4000 characters",
    ),
  flags: z.literal([COMPONENTS_V2, COMPONENTS_V2 | EPHEMERAL]),
});

export const message = z.union([classicMessage, componentsV2Message]);

export const emoji = z.strictObject({
  name: z.string().regex(/^\w{2,32}$/),
  image: z
    .string()
    .startsWith("data:image/png;base64,")
    .max(256 * 1024),
});

const textInput = z.strictObject({
  type: z.literal(4),
  custom_id: createTextSchema(1, 100),
  style: z.literal([1, 2]),
  required: z.boolean(),
  max_length: z.int().min(1).max(4000).optional(),
  value: createTextSchema(1, 4000).optional(),
});

const fileUpload = z.strictObject({
  type: z.literal(19),
  custom_id: createTextSchema(1, 100),
  required: z.boolean(),
  min_values: z.int().min(0).max(10),
  max_values: z.int().min(1).max(10),
});

const select = z.strictObject({
  type: z.literal(3),
  custom_id: createTextSchema(1, 100),
  options: z
    .array(z.strictObject({ label: createTextSchema(1, 100), value: createTextSchema(1, 100), default: z.boolean() }))
    .min(1)
    .max(25),
});

const checkboxGroup = z.strictObject({
  type: z.literal(22),
  custom_id: createTextSchema(1, 100),
  options: z
    .array(z.strictObject({ value: createTextSchema(1, 100), label: createTextSchema(1, 100), default: z.boolean() }))
    .min(1)
    .max(10),
  required: z.literal(false),
  min_values: z.literal(0),
});

const modal = z.strictObject({
  custom_id: createTextSchema(1, 100),
  title: createTextSchema(1, 45),
  components: z
    .array(
      z.strictObject({ type: z.literal(10), content: createMarkdownSchema(4000) }).or(
        z.strictObject({
          type: z.literal(18),
          label: createTextSchema(1, 45),
          description: createTextSchema(1, 100).optional(),
          component: z.discriminatedUnion("type", [textInput, fileUpload, select, checkboxGroup]),
        }),
      ),
    )
    .min(1)
    .max(5),
});

export const callback = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal(4), data: message }),
  z.strictObject({ type: z.literal(5), data: z.strictObject({ flags: z.literal(EPHEMERAL).optional() }) }),
  z.strictObject({ type: z.literal(6) }),
  z.strictObject({
    type: z.literal(7),
    data: message.refine(({ flags = 0 }) => !(flags & EPHEMERAL), "an update cannot be ephemeral"),
  }),
  z.strictObject({
    type: z.literal(8),
    data: z.strictObject({
      choices: z
        .array(z.strictObject({ name: createTextSchema(1, 100), value: z.union([createTextSchema(1, 100), z.int()]) }))
        .max(25),
    }),
  }),
  z.strictObject({ type: z.literal(9), data: modal }),
]);

/** Allowed callback types by interaction type: command (2), component (3), autocomplete (4) and modal submit (5). */
export const ALLOWED_CALLBACKS: Record<number, number[]> = {
  2: [4, 5, 9],
  3: [4, 5, 6, 7, 9],
  4: [8],
  5: [4, 5, 6, 7],
};

export interface CommandNode {
  name: string;
  description: string;
  description_localizations?: Record<string, string>;
  type?: number;
  required?: boolean;
  min_value?: number;
  max_value?: number;
  max_length?: number;
  autocomplete?: boolean;
  choices?: { name: string; value: string }[];
  options?: CommandNode[];
}

const nameFields = {
  name: z.string().regex(/^[-_a-z\d]{1,32}$/),
  description: createTextSchema(1, 100),
  description_localizations: z
    .record(
      z.string().refine((locale) => Object.values<string>(Locale).includes(locale)),
      createTextSchema(1, 100),
    )
    .optional(),
};
const createOptionListSchema = <T extends CommandNode>(item: z.ZodType<T>) =>
  z
    .array(item)
    .max(25)
    .refine((items) => hasUniqueValues(items.map(({ name }) => name)), "must have unique names")
    .refine(
      (items) => items.every((item, index) => !item.required || index === 0 || items[index - 1]?.required),
      "must list required options before optional ones",
    );

const option = z
  .strictObject({
    ...nameFields,
    type: z.literal([3, 4, 5, 6, 7, 8, 11]),
    channel_types: z.array(z.int()).optional(),
    required: z.boolean().optional(),
    min_value: z.int().optional(),
    max_value: z.int().optional(),
    max_length: z.int().min(1).max(6000).optional(),
    autocomplete: z.boolean().optional(),
    choices: z
      .array(z.strictObject({ name: createTextSchema(1, 100), value: createTextSchema(1, 100) }))
      .max(25)
      .optional(),
  })
  .refine(({ autocomplete, choices }) => !(autocomplete && choices), "has both autocomplete and choices");
const subcommand = z.strictObject({ ...nameFields, type: z.literal(1), options: createOptionListSchema(option) });
const group = z.strictObject({ ...nameFields, type: z.literal(2), options: createOptionListSchema(subcommand) });

/** Returns a command's size as Discord counts it, using only the longest translation of each field. */
function getCommandSize({
  name,
  description,
  description_localizations = {},
  choices = [],
  options = [],
}: CommandNode): number {
  const [longest] = [description, ...Object.values(description_localizations)].sort((a, b) => b.length - a.length);
  const ownSize = [name, longest, ...choices.flatMap((choice) => [choice.name, choice.value])].join("").length;
  return options.reduce((sum, child) => sum + getCommandSize(child), ownSize);
}

export const guildCommand = z
  .strictObject({ ...nameFields, options: createOptionListSchema(z.discriminatedUnion("type", [subcommand, group])) })
  .refine((command) => getCommandSize(command) <= 8000, "is over 8000 characters");

export const globalCommand = guildCommand.safeExtend({
  contexts: z.array(z.literal([0, 1, 2])).optional(),
  integration_types: z.array(z.literal([0, 1])).optional(),
});

export type MessageBody = Partial<
  Omit<z.infer<typeof classicMessage>, "components" | "flags"> & { flags: number } & Pick<
      z.infer<typeof componentsV2Message>,
      "components"
    >
>;
export type Callback = z.infer<typeof callback>;
