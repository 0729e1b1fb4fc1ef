import { normalizeName } from "../../src/boards/names.js";
import type { Suggestion } from "../../src/interactions/command.js";
import {
  createChannelOption,
  createChoiceOption,
  createIntegerOption,
  type OptionValues,
} from "../../src/interactions/options.js";
import type { Seat } from "../../src/match/core/schemas.js";
import { isRace, type RaceSettings, TASK_MODES } from "../../src/match/race/state.js";
import { readChannel } from "../../src/storage/repositories/channel.js";
import { redirectFromFeed } from "../../src/storage/repositories/feeds.js";
import type { UnitOfWork } from "../../src/storage/unit-of-work.js";
import { t } from "../../src/text/localizable-text.js";
import { getSeatName } from "../../src/views/core/tokens.js";

export const RACE_SETTING_OPTIONS = {
  every: createIntegerOption(t`One roll in this many hours; 0 for no wait`, { min: 0, max: 168 }),
  tasks: createChoiceOption(t`trust takes a player's word; review needs a moderator's`, TASK_MODES),
  days: createIntegerOption(t`Days from Start to the deadline; 0 for none`, { min: 0, max: 365 }),
};

/** These follow `style` in `/snl race open`, since a custom id encodes options by position. */
export const RACE_EXTRA_OPTIONS = {
  rerolls: createIntegerOption(t`Times that each seat may roll again instead of doing a task`, { min: 0, max: 20 }),
  skips: createIntegerOption(t`Tasks that each seat may skip`, { min: 0, max: 20 }),
  feed: createChannelOption(t`A channel that gathers the claims and finishes`),
};

/** Omits the options that were not given, so that they do not overwrite a setting. */
export function toRaceSettings({
  every,
  tasks,
  days,
  rerolls,
  skips,
}: OptionValues<typeof RACE_SETTING_OPTIONS & typeof RACE_EXTRA_OPTIONS>): RaceSettings {
  const settings = {
    cooldownHours: every,
    taskMode: tasks,
    durationDays: days,
    rerollLimit: rerolls,
    skipLimit: skips,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export const seatOption = createIntegerOption(t`A player's number; type a name to find it`);

export async function suggestSeats(query: string, unitOfWork: UnitOfWork): Promise<Suggestion[]> {
  await redirectFromFeed(unitOfWork);
  const { match } = await readChannel(unitOfWork);
  const key = normalizeName(query);
  const isMatch = ({ id, holder }: Seat): boolean =>
    String(id) === key || ("name" in holder && normalizeName(holder.name).includes(key));
  return (isRace(match) ? match.seats : [])
    .filter((seat) => !seat.isInactive && isMatch(seat))
    .map((seat) => ({ label: t`Player ${seat.id}: ${getSeatName(seat)}, on ${seat.position}`, value: seat.id }));
}
