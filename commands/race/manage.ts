import { Refusal } from "../../src/engine/refusal.js";
import { type Command, type CommandContext, defineCommand } from "../../src/interactions/command.js";
import {
  createBooleanOption,
  createIntegerOption,
  createRoleOption,
  markRequired,
} from "../../src/interactions/options.js";
import type { MessageTemplate } from "../../src/interactions/reply.js";
import { findEvent } from "../../src/match/core/events.js";
import { requireModerator } from "../../src/match/core/guards.js";
import type { ChannelState } from "../../src/match/core/state.js";
import { createRaceEvent, type RaceEntry, type RaceEvent } from "../../src/match/race/events.js";
import { requireRace, requireRaceNotOver } from "../../src/match/race/guards.js";
import {
  getUndoableEventIndex,
  planMove,
  planPause,
  planRaceSettingsUpdate,
  planUndo,
} from "../../src/match/race/moderation.js";
import type { RaceMatch } from "../../src/match/race/state.js";
import { planTeamAddition, planTeamReassignment, planTeamRemoval } from "../../src/match/race/teams.js";
import { readChannel, updateChannel } from "../../src/storage/repositories/channel.js";
import { readEntry } from "../../src/storage/repositories/event-log.js";
import { type LocalizableText, t } from "../../src/text/localizable-text.js";
import { renderUpdate } from "../../src/views/mode.js";
import { editClaimMessage, withAnnouncements } from "./announcements.js";
import { updateRaceWithFeed } from "./feed-setup.js";
import { RACE_EXTRA_OPTIONS, RACE_SETTING_OPTIONS, seatOption, suggestSeats, toRaceSettings } from "./options.js";

async function executeRaceAction(
  context: CommandContext,
  plan: (match: RaceMatch) => RaceEvent[],
  allowsWon = false,
): Promise<MessageTemplate> {
  const update = await updateChannel(context.unitOfWork, (channel) => plan(requireActiveRace(channel, allowsWon)));
  const restoredClaim = findEvent(update.events, "undone")?.previousState.progress.claim;
  const afterDelivery = restoredClaim && (() => editClaimMessage(update, context, restoredClaim));
  return withAnnouncements({ ...renderUpdate(update, context), afterDelivery }, update, context);
}

function requireActiveRace(channel: ChannelState, allowsWon: boolean): RaceMatch {
  const match = requireRace(channel);
  requireRaceNotOver(match, allowsWon);
  return match;
}

export const raceSetCommand = defineCommand({
  name: "race set",
  description: t`Change the race's settings`,
  options: { ...RACE_SETTING_OPTIONS, ...RACE_EXTRA_OPTIONS, nofeed: createBooleanOption(t`Remove the feed`) },
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  async run({ nofeed, ...values }, context) {
    const { actor } = context;
    if (nofeed && values.feed) throw new Refusal(t`Give \`feed\` or \`nofeed\`, not both.`);
    if (!nofeed && Object.keys(values).length === 0)
      throw new Refusal(t`Give a setting to change, such as \`every\`. Use \`/snl board\` to see what they are now.`);
    const update = await updateRaceWithFeed(context, values.feed, (channel) => {
      const match = requireActiveRace(channel, false);
      if (nofeed && !match.state.feed) throw new Refusal(t`This race has no feed.`);
      return [
        ...planRaceSettingsUpdate(match, actor, toRaceSettings(values)),
        ...(nofeed ? [createRaceEvent(actor, { kind: "feedChanged" })] : []),
      ];
    });
    return withAnnouncements(renderUpdate(update, context), update, context);
  },
});

export const raceTeamCommand = defineCommand({
  name: "race team",
  description: t`Add a team that belongs to a role`,
  options: {
    role: createRoleOption(t`Anyone with it plays for the team`),
    remove: createBooleanOption(t`Take the team out; it keeps its square`),
    seat: { ...seatOption, description: t`A team's seat, to hand to the role or to take out` },
  },
  suggest: { seat: suggestSeats },
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  customIdFields: ["confirmation"],
  run({ role, remove, seat }, context) {
    const { actor, unitOfWork } = context;
    const { confirmation } = context.customIdArguments;
    if (role?.id === unitOfWork.scope.guildId)
      throw new Refusal(t`Everyone has that role. Pick one that is just the team's.`);
    if (remove && (role || seat !== undefined))
      return executeRaceAction(context, (match) => planTeamRemoval(match, actor, role, seat));
    if (!role) throw new Refusal(t`Give \`role\`, or \`seat\` with \`remove:true\`.`);
    return executeRaceAction(
      context,
      (match) =>
        seat === undefined
          ? planTeamAddition(match, actor, role, confirmation)
          : planTeamReassignment(match, actor, role, seat),
      true,
    );
  },
});

export const raceMoveCommand = defineCommand({
  name: "race move",
  description: t`Put a token on a square, taking no jump`,
  options: { seat: markRequired(seatOption), square: markRequired(createIntegerOption(t`Which square`)) },
  suggest: { seat: suggestSeats },
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  run: ({ seat, square }, context) =>
    executeRaceAction(context, (match) => planMove(match, context.actor, seat, square), true),
});

export const raceUndoCommand = defineCommand({
  name: "race undo",
  description: t`Take back a seat's latest roll, move or verdict`,
  options: { seat: markRequired(seatOption) },
  suggest: { seat: suggestSeats },
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  async run({ seat }, context) {
    const { actor, unitOfWork } = context;
    const channel = await readChannel(unitOfWork);
    const eventIndex = getUndoableEventIndex(requireActiveRace(channel, true), actor, seat);
    const entry = (await readEntry(unitOfWork.store, channel, eventIndex)) as RaceEntry | undefined;
    return executeRaceAction(context, (match) => planUndo(match, actor, seat, eventIndex, entry), true);
  },
});

function createPauseCommand(name: string, description: LocalizableText, isPaused: boolean): Command {
  return defineCommand({
    name,
    description,
    options: {},
    availability: "guildOnly",
    worksInFeed: true,
    preconditions: [requireModerator],
    run: (_, context) => executeRaceAction(context, (match) => planPause(match, context.actor, isPaused)),
  });
}

export const racePauseCommand = createPauseCommand("race pause", t`Stop rolls and claims for now`, true);
export const raceResumeCommand = createPauseCommand("race resume", t`Let rolls and claims go on`, false);
