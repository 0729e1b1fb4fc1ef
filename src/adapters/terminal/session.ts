import { randomUUID } from "node:crypto";
import { Refusal } from "../../engine/refusal.js";
import type { Command } from "../../interactions/command.js";
import { getCommandName } from "../../interactions/custom-id.js";
import type { Dispatcher } from "../../interactions/dispatcher.js";
import type { Messenger } from "../../interactions/messenger.js";
import type { LocalizedReply, Message } from "../../interactions/reply.js";
import type { InteractionInput, RequestMetadata } from "../../interactions/request.js";
import { MAX_NAME_LENGTH } from "../../match/core/schemas.js";
import { renderMarkdown } from "../../text/render.js";
import { sanitizeText, truncateText } from "../../text/user-text.js";
import { readInput } from "./files.js";
import { ModalPrompt } from "./modal-prompt.js";
import { parseCommandLine } from "./parse-line.js";
import { renderTerminalMessage } from "./render.js";
import { stripControlCharacters } from "./sanitize.js";

/** Encodes `name` in hex, so that a user has the same id in every session on a persistent store. */
const encodeId = (name: string): string => Buffer.from(name.toLowerCase()).toString("hex").padStart(20, "0");

/** Simulates one channel from input lines. The first user to act is its moderator. */
export class TerminalSession {
  readonly #dispatcher: Dispatcher;
  readonly #commands: readonly Command[];
  readonly #namesById = new Map<string, string>();
  /** The latest button with each label. `ownerId` is set for a button on an ephemeral message. */
  readonly #buttonsByLabel = new Map<string, { customId: string; ownerId?: string }>();
  #userName = "Guest";
  #moderatorId?: string;
  #modal?: ModalPrompt;
  /** The latest Roll button was that of a die under `pick`, so a number picks that die. */
  #showsDice = false;
  /** Collects the messages of the request being handled. */
  #output?: string[];
  readonly #roleIdsByUser = new Map<string, string[]>();

  constructor(dispatcher: Dispatcher, commands: readonly Command[]) {
    this.#dispatcher = dispatcher;
    this.#commands = commands;
  }

  get prompt(): string {
    return this.#modal ? "… " : `${this.#userName}> `;
  }

  /** Renders the match in a persistent store, or creates one against a computer if there is none. */
  async openMatch(): Promise<string> {
    const reply = await this.#dispatchInput({ kind: "command", name: "board", options: {} });
    return reply.mode === "public" ? this.#renderReply(reply) : this.handleLine("new computers:1");
  }

  /** Handles one input line, and resolves to the text to print. */
  async handleLine(rawLine: string): Promise<string> {
    const line = rawLine.trim();
    const modal = this.#modal;
    if (modal?.consumeLine(line)) return "";
    if (modal) return (!modal.isMissingRequiredField && modal.fieldPrompt) || this.submitModal();

    const [name, ...roles] = sanitizeText(/^as\s+@?(.+)/i.exec(line)?.[1] ?? "").split(" @");
    if (name) {
      this.#userName = truncateText(name, MAX_NAME_LENGTH);
      const roleIds = roles.map((role) => this.#registerName(role));
      if (roleIds.length > 0) this.#roleIdsByUser.set(encodeId(this.#userName), roleIds);
      return "";
    }
    const dieValue = this.#showsDice && /^\[?(\d+)\b/.exec(line)?.[1];
    if (dieValue) return this.#handleInput(() => this.#parseCommand(`roll n:${dieValue}`));
    return this.#handleInput(async () => this.#parseButtonPress(line) ?? this.#parseCommand(line || "roll"));
  }

  /** Submits the open modal, if any. */
  async submitModal(): Promise<string> {
    const modal = this.#modal;
    this.#modal = undefined;
    if (!modal) return "";
    if (modal.isMissingRequiredField) return "Nothing changed.\n\n";
    const { customId, values } = modal;
    return this.#handleInput(() => this.#resolveOptions({ kind: "modal", customId, options: { ...values } }));
  }

  async #handleInput(getInput: () => Promise<InteractionInput>): Promise<string> {
    try {
      this.#output = [];
      const reply = await this.#dispatchInput(await getInput());
      this.#output.push(this.#renderReply(reply));
      if (reply.mode !== "modal") await reply.afterDelivery?.({});
      return this.#output.join("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return this.#renderReply({ text: renderMarkdown(error.text), mode: "ephemeral" });
    } finally {
      this.#output = undefined;
    }
  }

  /** Skips a label that is also a command name (Roll, Join): unlike a button, the command is never stale. */
  #parseButtonPress(line: string): InteractionInput | undefined {
    const label = line.replace(/^\[| \(.*|\]$/g, "").toLowerCase();
    const button = this.#commands.some(({ name, isComponentOnly }) => name === label && !isComponentOnly)
      ? undefined
      : this.#buttonsByLabel.get(label);
    if (!button || (button.ownerId && button.ownerId !== encodeId(this.#userName))) return undefined;
    const source = { ageMs: 0, isEphemeral: button.ownerId !== undefined };
    return { kind: "button", customId: button.customId, source };
  }

  async #parseCommand(line: string): Promise<InteractionInput> {
    const { command, options } = parseCommandLine(line.replace(/^\[([\w ]+)\]$/, "$1"), this.#commands);
    return this.#resolveOptions({ kind: "command", name: command.name, options });
  }

  /** Converts the names and paths in `input.options` to the ids and file contents that Discord would supply. */
  async #resolveOptions(input: Extract<InteractionInput, { options: unknown }>): Promise<InteractionInput> {
    for (const [name, value] of Object.entries(input.options) as [string, string][]) {
      const { kind, checkSize } = this.#dispatcher.getOption(input, name)!;
      const label = sanitizeText(value).replace(/^@/, "");
      if (kind === "user") input.options[name] = this.#registerName(label);
      if (kind === "channel") input.options[name] = this.#registerName(label.replace(/^#/, ""));
      if (kind === "role")
        input.options[name] = `${label === "everyone" ? "terminal" : this.#registerName(label)} ${label}`;
      if (input.kind === "command" && kind === "integer" && /\p{L}/u.test(value)) {
        const suggestions = await this.#dispatcher.suggest(this.#createRequest(), input.name, name, value);
        if (suggestions.length === 1) input.options[name] = suggestions[0]!.value;
      }
      if (kind === "file") input.options[name] = await readInput(value === "-" ? "./-" : value, checkSize);
    }
    return input;
  }

  #registerName(name: string): string {
    const id = encodeId(name);
    if (!this.#namesById.has(id)) this.#namesById.set(id, name);
    return id;
  }

  #dispatchInput(input: InteractionInput): Promise<LocalizedReply> {
    return this.#dispatcher.handleInteraction(this.#createRequest(), input);
  }

  #createRequest(): RequestMetadata {
    const id = this.#registerName(this.#userName);
    this.#moderatorId ??= id;
    const [isModerator, roles] = [id === this.#moderatorId, this.#roleIdsByUser.get(id)];
    const actor = { id, name: this.#userName, isModerator, isManager: isModerator, roles, now: Date.now() };
    const print = async (message: Message<string>, prefix = ""): Promise<string> => {
      const text = prefix + this.#renderReply(message);
      if (this.#output) this.#output.push(text);
      else process.stdout.write(text);
      return randomUUID();
    };
    const messenger: Messenger<Message<string>> = {
      followUp: print,
      post: (channelId, message) =>
        print(message, channelId === "terminal" ? "" : `In #${this.#getName(channelId)}:\n`),
      edit: async () => true,
    };
    return { id: randomUUID(), channelId: "terminal", guildId: "terminal", actor, messenger };
  }

  #getName(id: string): string {
    return this.#namesById.get(id) ?? sanitizeText(Buffer.from(id, "hex").toString());
  }

  #renderReply(reply: LocalizedReply): string {
    if (reply.mode === "modal") {
      this.#modal = new ModalPrompt(reply);
      const introduction = reply.text
        ? renderTerminalMessage({ text: reply.text, mode: "ephemeral" }, (id) => this.#getName(id)).slice(0, -1)
        : "";
      return introduction + stripControlCharacters(this.#modal.fieldPrompt!);
    }
    this.#recordButtons(reply);
    return renderTerminalMessage(reply, (id) => this.#getName(id));
  }

  #recordButtons({ buttons = [] }: Message<string>): void {
    for (const { label, customId } of buttons) {
      if (getCommandName(customId) === "roll") this.#showsDice = /^\d/.test(label);
      const ownerId = label === "Confirm" ? encodeId(this.#userName) : undefined;
      this.#buttonsByLabel.set(label.toLowerCase().replace(/ \(.*/, ""), { customId, ownerId });
    }
  }
}
