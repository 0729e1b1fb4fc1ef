import { Refusal } from "../engine/refusal.js";
import { formatDisjunction, formatInlineCode, type LocalizableText, t } from "../text/localizable-text.js";
import { countCodePoints, sanitizeText, truncateText } from "../text/user-text.js";

/** The space that is left for it in a confirmation's custom id. */
const MAX_ROLE_NAME_LENGTH = 28;

/** An option, declared once: registration, types, buttons, the terminal and the docs all read this. */
export interface Option<T = unknown> {
  kind: "integer" | "boolean" | "choice" | "text" | "user" | "role" | "channel" | "file";
  description: LocalizableText;
  required?: boolean;
  range?: { min: number; max: number };
  choices?: readonly string[];
  maxLength?: number;
  /** For a file. It throws a `Refusal`, before or while the file is fetched. */
  checkSize?: (bytes: number) => void;
  isReposted?: boolean;
  /** Encodes a value for a custom id, in a form that `parse` accepts. */
  encode?(value: T): string;
  /** Takes Discord's value or its typed form, and returns the value or throws a `Refusal`. */
  parse(raw: unknown, name: string): T;
}

export type Options = Record<string, Option>;

export type OptionValues<O extends Options> = {
  [K in keyof O]: ReturnType<O[K]["parse"]> | (O[K] extends { required: true } ? never : undefined);
};

function throwRefusal(reason: LocalizableText): never {
  throw new Refusal(reason);
}

export function markRequired<T>(option: Option<T>): Option<T> & { required: true } {
  return { ...option, required: true };
}

export function createIntegerOption(description: LocalizableText, range?: Option["range"]): Option<number> {
  const { min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER } = range ?? {};
  return {
    kind: "integer",
    description,
    range,
    parse(raw, name) {
      const value = /^[-+]?\d+$/.test(String(raw)) ? Number(raw) : Number.NaN;
      if (value >= min && value <= max) return value;
      return throwRefusal(
        range
          ? t`Give ${formatInlineCode(name)} as a whole number from ${min} to ${max}.`
          : t`Give ${formatInlineCode(name)} as a whole number.`,
      );
    },
  };
}

export function createBooleanOption(description: LocalizableText): Option<boolean> {
  return {
    kind: "boolean",
    description,
    parse(raw, name) {
      if (/^(true|yes|on|1)$/i.test(String(raw))) return true;
      return /^(false|no|off|0)$/i.test(String(raw))
        ? false
        : throwRefusal(t`Give ${formatInlineCode(name)} as true or false.`);
    },
  };
}

export function createChoiceOption<const T extends string>(
  description: LocalizableText,
  choices: readonly T[],
): Option<T> {
  return {
    kind: "choice",
    description,
    choices,
    parse: (raw, name) =>
      choices.find((choice) => choice.toLowerCase() === String(raw).toLowerCase()) ??
      throwRefusal(t`Give ${formatInlineCode(name)} as ${formatDisjunction(choices)}.`),
  };
}

/** What an adapter passes for a multiple choice with nothing chosen. */
export const NO_CHOICE = "none";

/** The raw value is a list separated by commas or spaces. Only a modal can submit it. */
export function createMultipleChoiceOption<const T extends string>(
  description: LocalizableText,
  choices: readonly T[],
): Option<T[]> {
  const singleChoice = createChoiceOption(description, [...choices, NO_CHOICE]);
  return {
    kind: "choice",
    description,
    parse: (raw, name) =>
      (String(raw).match(/[^\s,]+/g) ?? [])
        .map((word) => singleChoice.parse(word, name))
        .filter((word): word is T => word !== NO_CHOICE),
  };
}

/** One sanitized line of user text. */
export function createStringOption(description: LocalizableText, maxLength: number): Option<string> {
  return {
    kind: "text",
    description,
    maxLength,
    parse(raw, name) {
      const value = sanitizeText(String(raw));
      return value && countCodePoints(value) <= maxLength
        ? value
        : throwRefusal(t`Give ${formatInlineCode(name)} as 1 to ${maxLength} characters.`);
    },
  };
}

/** Text exactly as it was given. */
export function createRawStringOption(description: LocalizableText): Option<string> {
  return { kind: "text", description, parse: String };
}

/** What an adapter passes for a user option that names a bot. */
export const BOT_USER = Symbol("bot user");

/** The value is the user's id. */
export function createUserOption(description: LocalizableText): Option<string> {
  return {
    kind: "user",
    description,
    parse: (raw, name) =>
      raw === BOT_USER
        ? throwRefusal(t`That is a bot, and bots cannot play. Give ${formatInlineCode(name)} as a person.`)
        : String(raw),
  };
}

/** The adapter passes the role's id, a space and its name. */
export function createRoleOption(description: LocalizableText): Option<{ id: string; name: string }> {
  return {
    kind: "role",
    description,
    parse(raw) {
      const [id = "", ...name] = String(raw).split(" ");
      return { id, name: truncateText(sanitizeText(name.join(" ")), 100) };
    },
    encode: ({ id, name }) => `${id} ${truncateText(name, MAX_ROLE_NAME_LENGTH)}`,
  };
}

export interface ChannelOption {
  id: string;
  /** For a thread. */
  parentId?: string;
  /** It is in the request's guild, and the user can see it and post in it. */
  canUserPost: boolean;
  missingBotPermissions: string[];
}

/** The adapter passes a `ChannelOption`. Only one that has passed its checks is encoded, as its id alone. */
export function createChannelOption(description: LocalizableText): Option<ChannelOption> {
  return {
    kind: "channel",
    description,
    parse: (raw) =>
      typeof raw === "string" ? { id: raw, canUserPost: true, missingBotPermissions: [] } : (raw as ChannelOption),
    encode: ({ id }) => id,
  };
}

export function parseOptions(options: Options, rawValues: Record<string, unknown>): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [name, option] of Object.entries(options)) {
    if (rawValues[name] !== undefined) values[name] = option.parse(rawValues[name], name);
    else if (option.required) throwRefusal(t`Give ${formatInlineCode(name)} too (${option.description}).`);
  }
  return values;
}
