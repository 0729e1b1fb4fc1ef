import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../commands/index.js";
import { parseCommandLine } from "../src/adapters/terminal/parse-line.js";
import { parseBoard } from "../src/boards/parse.js";
import { parseOptions } from "../src/interactions/options.js";
import { renderPlainText } from "../src/text/render.js";
import { NODE_FLAGS } from "./fake-discord/bot.js";
import { runCli } from "./support/processes.js";
import { ASHA, TestChannel } from "./support/test-channel.js";

const readText = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const findCaptures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const readCodeBlocks = (path, language) =>
  findCaptures(readText(path), new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"));
const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const SLASH_COMMANDS = COMMANDS.filter(({ isComponentOnly }) => !isComponentOnly);

test("the command reference matches the command definitions", async () => {
  const describeValues = ({ kind, range, choices, maxLength }) =>
    choices?.map((choice) => `\`${choice}\``).join(", ") ??
    (range
      ? `${range.min} to ${range.max}`
      : maxLength
        ? `up to ${maxLength} characters`
        : {
            integer: "a number",
            boolean: "true or false",
            user: "a person",
            role: "a role",
            file: "a file",
            text: "text",
          }[kind]);
  const sections = SLASH_COMMANDS.map(({ name, description, options }) => {
    const rows = Object.entries(options).map(
      ([key, option]) =>
        `| \`${key}\`${option.required ? ", required" : ""} | ${describeValues(option)} | ${renderPlainText(option.description)} |\n`,
    );
    return `## /snl ${name}\n\n${renderPlainText(description)}.\n${rows.length > 0 ? `\n| Option | Takes | Meaning |\n|---|---|---|\n${rows.join("")}` : ""}`;
  });
  const intro =
    "# Command reference\n\n[Playing](playing.md) and [Building boards](boards.md) explain these, and say who may use each.\n";
  await expect([intro, ...sections].join("\n")).toMatchFileSnapshot("../docs/commands.md");
});

test("help mentions every command", async () => {
  const { text } = await new TestChannel().sendCommand(ASHA, "help");
  expect(
    SLASH_COMMANDS.map(({ name }) => name.split(" ")[0]).filter(
      (name) => name !== "help" && !text.includes(`/snl ${name}`),
    ),
  ).toEqual([]);
});

test.each(["Dockerfile", "scripts/snl.service", "docs/hosting.md"])("%s has the heap limits of npm start", (path) => {
  expect([...new Set(readText(path).match(/--max-[\w-]+=\d+/g))]).toEqual(NODE_FLAGS);
});

test("the README's example produces the documented reply", () => {
  const [input, reply] = readCodeBlocks("README.md", "text");
  expect(runCli(["play"], `as Asha\n${input}`).text).toContain(reply);
});

test("the library example prints the output in its comments", () => {
  const [code] = readCodeBlocks("docs/terminal.md", "js");
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", code], { encoding: "utf8", env: {} });
  expect(output.trim().split("\n")).toEqual(findCaptures(code, /\/\/ (.*)/g));
});

test("all import examples parse to the same board", () => {
  const boards = readCodeBlocks("docs/boards.md", "board").map((text) =>
    parseBoard(text)
      .layout.jumps.map(([from, to]) => `${from}-${to}`)
      .join(),
  );
  expect(new Set(boards)).toEqual(new Set(["4-14,16-6"]));
});

test.each(PAGES)("in %s, the commands, scripts and links exist", (page) => {
  const text = readText(page);
  for (const line of findCaptures(text, /`(\/snl [^`]*:[^`]+)`/g)) {
    const { command, options } = parseCommandLine(line, COMMANDS);
    expect(Object.keys(parseOptions(command.options, options)), line).toEqual(
      expect.arrayContaining(findCaptures(line, /(\w+):/g)),
    );
  }
  expect(Object.keys(JSON.parse(readText("package.json")).scripts)).toEqual(
    expect.arrayContaining(findCaptures(text, /npm run (\w+)/g)),
  );
  for (const link of findCaptures(text, /(?:\]\(|src=")(?!https:)([^)"]+)/g)) {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    expect(existsSync(target), link).toBe(true);
    if (anchor)
      expect(
        findCaptures(readText(target), /^#+ (.*)/gm).map((title) => title.toLowerCase().replaceAll(" ", "-")),
      ).toContain(anchor);
  }
});

test("imports follow the layer order of the architecture page", () => {
  const directories = findCaptures(readText("docs/architecture.md"), /^\| `(src\/\w+|commands)` \|/gm);
  const getLayerIndex = (path) =>
    directories.findIndex((directory) => `${relative(".", path).replaceAll(sep, "/")}/`.startsWith(`${directory}/`));
  expect(directories).toHaveLength(readdirSync("src").length);
  for (const directory of directories) {
    for (const file of readdirSync(directory, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
      const path = join(directory, file);
      for (const imported of findCaptures(readText(path), /(?:from |import\()"(\.[^"]+)"/g)) {
        expect(getLayerIndex(join(dirname(path), imported)), `${path} imports ${imported}`).toBeLessThanOrEqual(
          getLayerIndex(path),
        );
      }
    }
  }
});
