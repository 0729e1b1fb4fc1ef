import { readInput } from "../adapters/terminal/files.js";
import { decodeText, splitLines } from "../common/decode.js";
import { Refusal } from "../engine/refusal.js";
import { runGame } from "../engine/run-game.js";
import { parseArguments } from "./arguments.js";

const MAX_INPUT_MIB = 64;

function checkInputSize(byteCount: number): void {
  if (byteCount > MAX_INPUT_MIB * 2 ** 20)
    throw new Refusal(`That is over ${MAX_INPUT_MIB} MiB. Split it at a "new" line.`);
}

export async function runSubcommand(args: string[]): Promise<void> {
  const [path = ""] = parseArguments(args, ["FILE"], {}).positionals;
  const results = runGame(splitLines(decodeText(await readInput(path, checkInputSize))));
  if (results.length > 0) console.log(results.join("\n"));
}
