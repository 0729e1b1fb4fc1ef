import { ASHA, BEN, MOD, SECOND_MS, TestChannel } from "./test-channel.js";

/** A 20-square board with tasks on 3, 5 and 20, one ladder and one snake. */
export const TASK_BOARD = "size,20\nfrom,to,note\n3,,Sing\n5,,Dance\n6,17,\n19,2,\n20,,Bow";
export const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

export const createTeam = (number, name) => ({ id: String(700000000000000000n + BigInt(number)), name });
export const [RED, BLUE] = [createTeam(1, "Red"), createTeam(2, "Blue")];
export const toRoleOption = ({ id, name }) => `${id} ${name}`;
export const withRoles = (user, ...teams) => ({ ...user, roles: teams.map(({ id }) => id) });

/** Opens and starts a race, with `entrants` (users or teams) seated in order. */
export async function startRace(entrants = [ASHA, BEN], options = {}, board = TASK_BOARD, channel = new TestChannel()) {
  await channel.runCommand(MOD, "race open", options);
  channel.lobby = await channel.runCommand(MOD, "import", { text: board });
  for (const entrant of entrants) {
    if ("isModerator" in entrant) await channel.runCommand(entrant, "join");
    else await channel.runCommand(MOD, "race team", { role: toRoleOption(entrant) });
  }
  channel.startMessage = await channel.pressButton(MOD, channel.lobby, "Start");
  return channel;
}

/** Rolls `value` after advancing the clock past the roll debounce interval. */
export function rollAfterDelay(channel, user, value) {
  channel.advanceClock(5 * SECOND_MS);
  return channel.rollDice(user, value);
}
