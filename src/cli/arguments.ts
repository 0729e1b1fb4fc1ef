import { type ParseArgsConfig, parseArgs } from "node:util";
import { Refusal } from "../engine/refusal.js";

type FlagOptions = NonNullable<ParseArgsConfig["options"]>;
type ParsedArguments<F extends FlagOptions> = ReturnType<typeof parseArgs<{ options: F; allowPositionals: true }>>;

/** `names` lists the positionals, such as `FILE` or `[USER]`. An extra one is never echoed: it may be a secret. */
export function parseArguments<const F extends FlagOptions>(
  args: string[],
  names: string[],
  options: F,
): ParsedArguments<F> {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    const missingName = names[parsed.positionals.length];
    if (missingName && !missingName.startsWith("[")) throw new Error(`${missingName} is missing`);
    if (parsed.positionals.length <= names.length) return parsed;
    const hint = "store" in options ? ", and a store's URL goes after --store" : "";
    throw new Error(`This takes ${names.join(" ") || "no argument"}${names.length > 0 ? " and no more" : ""}${hint}`);
  } catch (error) {
    const cause = (error as Error).message.replace(/^Unknown option '(?!--?[a-z-]{1,12}').*/s, "Unknown option");
    throw new Refusal(`${cause.split(/\.\s/)[0]}. See snl --help.`);
  }
}

export function requireNoArguments(args: string[]): void {
  parseArguments(args, [], {});
}
