import { Refusal } from "../../engine/refusal.js";
import type { Command } from "../../interactions/command.js";
import { ENGLISH } from "../../text/language.js";
import { redactSecrets } from "./sanitize.js";

export interface ParsedCommand {
  command: Command;
  options: Record<string, string>;
}

/** Parses a line such as `/snl snake head:14 tail:7`. `/snl` is optional, as are the names of options in order. */
export function parseCommandLine(line: string, commands: readonly Command[]): ParsedCommand {
  const text = line.replace(/^\/?(snl\b)?\s*/i, "") || "help";
  const slashCommands = commands.filter(({ isComponentOnly }) => !isComponentOnly);
  for (const command of slashCommands) {
    const nameMatch = new RegExp(`^${command.name.replace(" ", "\\s+")}(?=\\s|$)`, "i").exec(text);
    if (nameMatch) return { command, options: parseOptions(text.slice(nameMatch[0].length), command) };
  }
  const firstWord = text.split(/\s/)[0]!;
  const groupCommands = slashCommands
    .filter(({ name }) => name.startsWith(`${firstWord.toLowerCase()} `))
    .map(({ name }) => name);
  if (groupCommands.length > 0) throw new Refusal(`Type ${ENGLISH.formatList(groupCommands, "disjunction")}.`);
  throw new Refusal(`There is no command or button "${redactSecrets(firstWord)}" here. Type help for the commands.`);
}

function parseOptions(text: string, { name, options }: Command): Record<string, string> {
  const optionNames = Object.keys(options);
  const usage = [name, ...optionNames.map((option) => `${option}:…`)].join(" ");
  const usageError = new Refusal(`Write it like this: /snl ${usage}`);
  const [positionalText = "", ...namedParts] =
    optionNames.length > 0 ? text.split(new RegExp(`\\s(${optionNames.join("|")}):`, "i")) : [text];
  const values: Record<string, string> = {};
  for (let index = 0; index < namedParts.length; index += 2) {
    const option = namedParts[index]!.toLowerCase();
    if (option in values) throw usageError;
    values[option] = namedParts[index + 1]!;
  }

  let remainder = positionalText.trim();
  for (const option of optionNames.filter((candidate) => !(candidate in values))) {
    if (remainder === "") break;
    const { kind } = options[option]!;
    // Free-text values extend to the end of the line.
    values[option] = ["text", "user", "role"].includes(kind) ? remainder : remainder.split(/\s/)[0]!;
    remainder = remainder.slice(values[option].length).trim();
  }

  const hasUnknownOptionName = ([option, value]: [string, string]): boolean =>
    !["text", "file", "user", "role"].includes(options[option]!.kind) && /[a-z]:/i.test(value);
  if (remainder !== "" || Object.entries(values).some(hasUnknownOptionName)) throw usageError;
  return Object.fromEntries(
    Object.entries(values).map(([option, value]) => [option, value.trim().replace(/^"(.*)"$/, "$1")]),
  );
}
