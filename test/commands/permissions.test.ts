import { expect, test } from "vitest";
import { COMMANDS } from "../../commands/index.js";
import { ASHA, BEN, CLEO, MOD, OWNER, TestChannel } from "../support/test-channel.js";

/** In ascending order of privilege. */
const USERS = { member: BEN, host: ASHA, moderator: MOD, manager: OWNER };
const PERMISSION_REFUSAL = /Only a moderator can|Only the host|takes Manage Server|A game is already going/;
const ROLE = "700000000000000001 Red";

/** Each command, with the least privileged user who may run it with those options. */
const PERMISSIONS = [
  ...[
    "roll",
    "board",
    "help",
    "join",
    "leave",
    "rules",
    "leaderboard",
    "forget",
    "export",
    "odds",
    "settings",
    "boards list",
    "boards default",
    "race done",
    "rematch",
    "recap",
    "picture",
    "tasks",
    "reroll",
    "skip",
  ].map((name) => [name, {}, "member"]),
  ["note", { square: 3 }, "member"],
  ["boards show", { name: "classic" }, "member"],
  ["new", {}, "host"],
  ["snake", { head: 30, tail: 3 }, "host"],
  ["ladder", { bottom: 3, top: 30 }, "host"],
  ["remove", { square: 4 }, "host"],
  ["note", { square: 3, text: "Sing" }, "host"],
  ["kick", { player: CLEO.id }, "host"],
  ["kick", { player: CLEO.id, undo: true }, "host"],
  ["rules", { again: true }, "host"],
  ["rules", { style: "ascii" }, "host"],
  ...["begin", "end", "undo", "import", "generate", "start", "setup", "classic"].map((name) => [name, {}, "host"]),
  ["leaderboard", { reset: true }, "moderator"],
  ...["boards save", "boards delete", "boards default"].map((name) => [name, { name: "Ours" }, "moderator"]),
  ...["race open", "race set", "race queue", "race pause", "race resume", "race log", "approve", "reject"].map(
    (name) => [name, {}, "moderator"],
  ),
  ["race team", { role: ROLE }, "moderator"],
  ["race move", { seat: 1, square: 3 }, "moderator"],
  ["race undo", { seat: 1 }, "moderator"],
  ["race done", { seat: 1 }, "moderator"],
  ["forget", { everything: true }, "manager"],
  ...[{ style: "ascii" }, { pace: "slow" }, { staff: ROLE }, { language: "de" }, { reset: true }].map((options) => [
    "settings",
    options,
    "manager",
  ]),
];

test("the table lists every command", () => {
  expect(new Set(PERMISSIONS.map(([name]) => name))).toEqual(new Set(COMMANDS.map(({ name }) => name)));
});

test.each(PERMISSIONS)("%s with %j needs at least a %s", async (name, options, minimumRole) => {
  const allowedRoles = [];
  for (const [role, user] of Object.entries(USERS)) {
    const channel = new TestChannel();
    await channel.runCommand(ASHA, "new", { hosted: true, dice: "typed" });
    for (const player of [CLEO, BEN]) await channel.runCommand(player, "join");
    if (name === "undo") {
      await channel.runCommand(ASHA, "start");
      await channel.runCommand(CLEO, "roll", { n: 3 });
    }
    const reply = await channel.sendCommand(user, name, options);
    if (!PERMISSION_REFUSAL.test(reply.text)) allowedRoles.push(role);
  }
  const roles = Object.keys(USERS);
  expect(allowedRoles).toEqual(roles.slice(roles.indexOf(minimumRole)));
});
