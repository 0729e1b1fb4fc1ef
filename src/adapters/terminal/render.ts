import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Message } from "../../interactions/reply.js";
import { escapeMarkdown, stripMarkdown } from "../../text/user-text.js";
import { stripControlCharacters } from "./sanitize.js";

const SECONDS_PER_UNIT = Object.entries({ day: 86_400, hour: 3600, minute: 60, second: 1 });

let outputDirectory: string | undefined;
let savedFileCount = 0;

function formatTimeFromNow(epochSeconds: number): string {
  const seconds = Math.floor(epochSeconds - Date.now() / 1000);
  const [unit, unitSeconds] = SECONDS_PER_UNIT.find(([, unitSeconds]) => Math.abs(seconds) >= 2 * unitSeconds) ?? [];
  if (!unitSeconds) return "now";
  return new Intl.RelativeTimeFormat("en").format(Math.round(seconds / unitSeconds), unit as "day");
}

/** Renders a message as text. Writes its `files` to a temporary directory, so that no user file is overwritten. */
export function renderTerminalMessage(
  { text, buttons = [], files = [] }: Message<string>,
  getDisplayName: (userId: string) => string,
): string {
  const resolved = text
    .replaceAll("<#terminal>", "this terminal")
    .replace(/<#(\w+)>/g, (_, id: string) => `#${escapeMarkdown(getDisplayName(id))}`)
    .replace(/<@&?(\w+)>|<t:(\d+):R>/g, (_, id?: string, timestamp?: string) =>
      id ? escapeMarkdown(getDisplayName(id)) : formatTimeFromNow(Number(timestamp)),
    );
  const lines = [stripControlCharacters(stripMarkdown(resolved))];
  for (const { name, data } of files) {
    outputDirectory ??= mkdtempSync(join(tmpdir(), "snl-"));
    const path = join(outputDirectory, `${++savedFileCount}-${name}`);
    writeFileSync(path, data);
    lines.push(`Saved ${path}`);
  }
  if (buttons.length > 0) lines.push(buttons.map(({ label }) => `[${label}]`).join(" "));
  return `${lines.join("\n")}\n\n`;
}
