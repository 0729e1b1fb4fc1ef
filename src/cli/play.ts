import { createInterface } from "node:readline";
import { COMMANDS } from "../../commands/index.js";
import { TerminalSession } from "../adapters/terminal/session.js";
import { Dispatcher, type Logger } from "../interactions/dispatcher.js";
import { createKeyv } from "../storage/database/database.js";
import { openForWriting } from "../storage/database/open.js";
import { Store } from "../storage/database/store.js";
import { parseStoreUrl } from "../storage/database/store-url.js";
import { parseArguments } from "./arguments.js";

const GREETING = `Enter rolls. Type a button's label to press it, or a command such as /snl help.
"as Ben" plays as someone else, and "quit" leaves.
`;

const logToStderr = (details: object, message: string): void => console.error(message, details);
const log: Logger = { info: logToStderr, warn: logToStderr, error: logToStderr };

export async function runSubcommand(args: string[]): Promise<void> {
  const { store: url } = parseArguments(args, [], { store: { type: "string" } }).values;
  const database = url === undefined ? undefined : await openForWriting(parseStoreUrl(url, "--store"));
  const store = new Store(database ?? { keyv: createKeyv() });
  const session = new TerminalSession(new Dispatcher(COMMANDS, store, log), COMMANDS);
  const { stdin, stdout } = process;

  if (stdin.isTTY) console.log(`${GREETING}\n${await session.openMatch()}`);
  const lineReader = createInterface({
    input: stdin,
    output: stdin.isTTY ? stdout : undefined,
    crlfDelay: Number.POSITIVE_INFINITY,
  });
  let isClosed = false;
  lineReader.once("close", () => {
    isClosed = true;
  });
  const showPrompt = (): void => {
    if (!stdin.isTTY || isClosed) return;
    lineReader.setPrompt(session.prompt);
    lineReader.prompt();
  };

  showPrompt();
  for await (const line of lineReader) {
    if (/^\s*(quit|exit)\s*$/i.test(line)) break;
    stdout.write(await session.handleLine(line));
    if (/\bhelp\s*$/i.test(line)) console.log(GREETING);
    showPrompt();
  }
  // On a TTY, quitting with a modal open cancels it. On a pipe, the end of input submits it.
  if (!stdin.isTTY) stdout.write(await session.submitModal());
  await database?.close();
}
