import type { Command } from "./command.js";
import type { Option } from "./options.js";
import type { CommandReference } from "./reply.js";

// A button or modal runs a command again with more arguments, so no state waits in memory. Its custom id is
// `name|number.number|value|value…`, with numbers in base 36 and choices by index. Messages outlive releases, so
// options and choices are only ever appended.
const MAX_CUSTOM_ID_LENGTH = 100;

const isTextOption = (option?: Option): boolean => option?.kind === "text" || option?.kind === "role";

/** A text option is encoded last, since only its value can contain the separator. */
function getEncodedOptions({ options }: Command): [string, Option][] {
  return Object.entries(options).sort(([, a], [, b]) => Number(isTextOption(a)) - Number(isTextOption(b)));
}

/** An argument that is undefined is encoded as 0, unless no later one is defined. */
export function encodeCustomId(command: Command, { customIdArguments, values }: CommandReference): string {
  const numbers = (command.customIdFields ?? []).map((field) => customIdArguments[field]);
  numbers.length = numbers.findLastIndex((number) => number !== undefined) + 1;
  const prefix = `${command.name}|${numbers.map((number = 0) => number.toString(36)).join(".") || 0}`;
  if (!values) return prefix;
  const customId = [prefix, ...encodeValues(command, values)].join("|");
  if (customId.length <= MAX_CUSTOM_ID_LENGTH) return customId;
  // A user option is only ever someone to mention, so it is omitted to fit the longest text.
  const essential = Object.entries(values).filter(([name]) => command.options[name]?.kind !== "user");
  return [prefix, ...encodeValues(command, Object.fromEntries(essential))].join("|");
}

function encodeValues(command: Command, values: Record<string, unknown>): string[] {
  return getEncodedOptions(command).map(([name, option]) => {
    const value = values[name] as string | number | boolean | undefined;
    if (value === undefined) return "";
    if (option.encode) return option.encode(value);
    return String(option.choices?.indexOf(String(value)) ?? (typeof value === "string" ? value : Number(value)));
  });
}

export function getCommandName(customId: string): string {
  return customId.split("|", 1)[0]!;
}

/** Returns `undefined` if `customId` is malformed. `values` are raw, as for `parseOptions`. */
export function decodeCustomId(command: Command, customId: string): Required<CommandReference> | undefined {
  const [commandName = "", digits = "", ...encoded] = customId.split("|");
  const numbers = digits.split(".").map((number) => Number.parseInt(number, 36));
  if (numbers.some(Number.isNaN)) return undefined;
  const customIdArguments: Record<string, number | undefined> = {};
  for (const [index, field] of command.customIdFields?.entries() ?? []) customIdArguments[field] = numbers[index];
  const values: Record<string, unknown> = {};
  const options = getEncodedOptions(command);
  // A button that predates an option has fewer values, and its text is still the last.
  const textIndex = isTextOption(options.at(-1)?.[1]) ? Math.min(options.length, encoded.length) - 1 : encoded.length;
  for (const [index, [name, option]] of options.entries()) {
    const text = isTextOption(option) ? encoded.slice(textIndex).join("|") : index < textIndex && encoded[index];
    if (text) values[name] = option.choices?.[Number(text)] ?? text;
  }
  return { commandName, customIdArguments, values };
}
