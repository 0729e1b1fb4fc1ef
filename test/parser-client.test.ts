import { expect, test } from "vitest";
import { parseBoard } from "../src/boards/parse.js";
import { BoardParserClient } from "../src/boards/parser-client.js";
import { ASHA, openMatch } from "./support/test-channel.js";

const NESTED_JSON = `${"[".repeat(998)}"a",${"1,".repeat(31_700)}${"]".repeat(998)}`;

test.each([
  ["a deep, long list", NESTED_JSON],
  ["a set of deeply nested lists", `${"[".repeat(960)}${`["a",${"1,".repeat(900)}],`.repeat(30)}${"]".repeat(960)}`],
  ["a sheet on one line", `from,to ${"1,2 ".repeat(16_000)}`],
])("%s is rejected by the size limit before its items are parsed", (_, text) => {
  expect(() => parseBoard(text)).toThrow(/at most \d+/);
});

test("parsing a file does not block another channel", async () => {
  const channel = await openMatch([ASHA]);
  const otherChannel = await openMatch([ASHA], {}, channel.createSibling("2", "elsewhere"));
  const order = [];
  await Promise.all([
    channel.sendCommand(ASHA, "import", { file: Buffer.from(NESTED_JSON) }).then(() => order.push("import")),
    otherChannel.sendCommand(ASHA, "odds").then(() => order.push("odds")),
  ]);
  expect(order).toEqual(["odds", "import"]);
});

test.each([
  ["time", { timeoutMs: 200, maxHeapMib: 2000 }],
  ["memory", { timeoutMs: 50_000, maxHeapMib: 24 }],
])("a file that exceeds the %s limit is rejected, and the next file is parsed", async (_, limits) => {
  const parser = new BoardParserClient(limits);
  await expect(parser.parse("4 14\n".repeat(20_000_000), "a")).rejects.toThrow(/too much for me/);
  expect(await parser.parse("4 14", "a")).toEqual(parseBoard("4 14"));
});

test("one guild's queued files delay another guild's by at most one file", async () => {
  const parser = new BoardParserClient();
  const order = [];
  await Promise.all(
    ["a", "a", "a", "b"].map((guildId) => parser.parse("4 14", guildId).then(() => order.push(guildId))),
  );
  expect(order).toEqual(["a", "b", "a", "a"]);
});
