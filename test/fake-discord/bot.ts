import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context, FakeDiscord, Interaction, Message } from "./discord.js";
import type { OptionValue, User } from "./interactions.js";

/** The path of the compiled entry point. Tests and scripts run from the project root. */
export const MAIN_PATH = resolve("dist/src/cli/main.js");

/** The options that `npm start` passes to Node. */
export const NODE_FLAGS: string[] = JSON.parse(readFileSync("package.json", "utf8")).scripts.start.match(/--\S+/g);

export function getResultLines({ text }: { text: string }): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(/^-# /, ""))
    .filter((line) => /^Player \d+ (-> \d+( \((snake|ladder)\))?|wins!)$/.test(line));
}

export async function waitUntil(condition: () => unknown, timeoutMs = 20_000): Promise<void> {
  for (const deadline = Date.now() + timeoutMs; !(await condition()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Timed out after ${timeoutMs} ms waiting for ${condition.toString()}`);
  }
}

/** Waits for the final reply. A public reply to an ephemeral message's button, or after a deferral, is a follow-up. */
async function waitForReply(interaction: Interaction): Promise<Message> {
  if (interaction.callback?.type === 6) await waitUntil(() => interaction.message !== interaction.source);
  if (interaction.callback?.type === 5)
    await waitUntil(() => interaction.followUps[0] ?? !["", "Done."].includes(interaction.message!.text), 60_000);
  return interaction.followUps[0] ?? interaction.message!;
}

/** Runs `snl start` as a child process in a temporary directory, connected to a `FakeDiscord`. */
export class BotProcess {
  readonly workingDirectory = mkdtempSync(join(tmpdir(), "snl-"));
  readonly discord: FakeDiscord;
  env: NodeJS.ProcessEnv;
  output = "";
  child!: ChildProcess;
  readonly #args: string[];

  constructor(discord: FakeDiscord, env: NodeJS.ProcessEnv = {}, args = [...NODE_FLAGS, MAIN_PATH, "start"]) {
    this.discord = discord;
    this.env = env;
    this.#args = args;
  }

  get storePath(): string {
    return join(this.workingDirectory, "data", "snl.sqlite");
  }

  get isAlive(): boolean {
    return this.child?.exitCode === null && this.child.signalCode === null;
  }

  /** Starts the process. `command` is the Node executable, optionally preceded by a wrapper and its arguments. */
  spawn(command = [process.execPath]): void {
    const env = {
      PATH: process.env.PATH,
      DISCORD_TOKEN: this.discord.token,
      DISCORD_API_URL: this.discord.api,
      // Uploading the tiles takes about a second, which only the tests of tiles need to spend.
      SNL_EMOJI_TILES: "off",
      ...this.env,
    };
    this.output = "";
    this.child = spawn(command[0]!, [...command.slice(1), ...this.#args], {
      cwd: this.workingDirectory,
      env,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    for (const stream of [this.child.stdout!, this.child.stderr!]) {
      stream.on("data", (text: Buffer) => {
        this.output += text.toString();
      });
    }
  }

  async launch(command?: string[]): Promise<this> {
    this.spawn(command);
    await waitUntil(() => this.output.includes("Registered /snl") || !this.isAlive);
    if (!this.isAlive) throw new Error(`The bot did not start: ${this.output}`);
    return this;
  }

  /** Resolves with the exit code, after the process has exited and its output streams have closed. */
  async waitForExit(): Promise<number | null> {
    if (this.isAlive) await once(this.child, "close");
    return this.child.exitCode;
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.child.kill(signal);
    return this.waitForExit();
  }

  async restart(): Promise<void> {
    await this.kill();
    await this.launch();
  }

  async dispose(): Promise<void> {
    if (this.isAlive) await this.kill();
    rmSync(this.workingDirectory, { recursive: true, force: true });
  }

  async sendCommand(name: string, values?: Record<string, OptionValue>, context?: Context): Promise<Message> {
    return waitForReply(await this.discord.sendSlashCommand(name, values, context));
  }

  async pressButton(message: Message, label: string, user?: User): Promise<Message> {
    const lastMessage = /^(Approve|Reject)$/.test(label) ? [...this.discord.messages.values()].at(-1) : undefined;
    return this.#waitForVerdict(await waitForReply(await this.discord.clickButton(message, label, user)), lastMessage);
  }

  /** Presses the `label` button, and submits the modal that it opens with `values`. */
  async pressAndSubmitModal(
    message: Message,
    label: string,
    user: User,
    values?: Parameters<FakeDiscord["submit"]>[1],
  ): Promise<Message> {
    const lastMessage = /^(Approve|Reject)$/.test(label) ? [...this.discord.messages.values()].at(-1) : undefined;
    return this.#waitForVerdict(
      await waitForReply(await this.discord.submit(await this.discord.clickButton(message, label, user), values)),
      lastMessage,
    );
  }

  /** A verdict's reply is an edit. This resolves to the new message that announces it, and otherwise to `reply`. */
  async #waitForVerdict(reply: Message, lastMessage?: Message): Promise<Message> {
    if (!lastMessage || !/\*\*(Approved|Rejected)\*\*|^[✅❌]/.test(reply.text)) return reply;
    const findVerdict = (): Message | undefined =>
      this.discord.messages
        .values()
        .find(
          ({ id, text, isEphemeral }) => id > lastMessage.id && !isEphemeral && / (approved|rejected) the /.test(text),
        );
    await waitUntil(findVerdict);
    return findVerdict()!;
  }
}
