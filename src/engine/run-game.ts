import { Board } from "./board.js";
import { Game } from "./game.js";
import { Refusal } from "./refusal.js";

/** A line, `"roll 4"`, or its tokens, `["roll", "4"]`. */
export type Instruction = string | readonly (string | number)[];

const COMMAND_PARAMETERS = new Map([
  ["new", ["PLAYERS"]],
  ["snake", ["HEAD", "TAIL"]],
  ["ladder", ["BOTTOM", "TOP"]],
  ["roll", ["VALUE"]],
]);

/** Replays `instructions` and returns one result line per roll. Throws a `Refusal` with the line number on error. */
export function runGame(instructions: Iterable<Instruction>): string[] {
  if (typeof instructions === "string") throw new Refusal("Give runGame a list of lines, not one string.");
  const results: string[] = [];
  let game: Game | undefined;
  let lineNumber = 0;

  for (const instruction of instructions) {
    lineNumber++;
    const line = (Array.isArray(instruction) ? instruction.join(" ") : String(instruction)).trim();
    if (line === "") continue;
    try {
      const { command, first, second } = parseInstruction(line);
      if (command === "new") game = new Game(new Board(), first);
      else if (!game) throw new Refusal('There is no game yet. Begin with "new PLAYERS".');
      else if (command === "snake") game.board.addSnake(first, second);
      else if (command === "ladder") game.board.addLadder(first, second);
      else results.push(game.roll(first).line);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`Line ${lineNumber} (${JSON.stringify(line.slice(0, 40))}): ${error.message}`);
    }
  }
  return results;
}

function parseInstruction(line: string): { command: string; first: number; second: number } {
  const [command = "", ...args] = line.toLowerCase().split(/\s+/);
  const parameters = COMMAND_PARAMETERS.get(command);
  if (!parameters) throw new Refusal("Use new, snake, ladder or roll.");
  if (args.length !== parameters.length || !args.every((arg) => /^\d+$/.test(arg))) {
    throw new Refusal(`Write "${command} ${parameters.join(" ")}", with positive whole numbers.`);
  }
  // Clamped, so that a value that overflows a double is still a valid roll past square 100.
  const [first = 0, second = 0] = args.map((arg) => Math.min(Number(arg), Number.MAX_VALUE));
  return { command, first, second };
}
