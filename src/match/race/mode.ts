import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { CORE_ENTRY_SCHEMAS, createEvent } from "../core/events.js";
import { type GameMode, getEventKinds } from "../core/game-mode.js";
import { planKickUndo, planStart } from "../core/plans.js";
import { planRaceJoin, planRaceLeave, planRaceRoll } from "./actions.js";
import { RACE_ENTRY_SCHEMAS, type RaceEvent } from "./events.js";
import { planFinishes } from "./feed.js";
import { checkRaceRules, requireCooldownOrTasks, requireOwnTaskUnchanged, requireRaceNotOver } from "./guards.js";
import { planRaceEnd, planRaceKick } from "./moderation.js";
import { getRaceDeadline, isFinishPremature } from "./queries.js";
import { reduceRace } from "./reducer.js";
import { type RaceMatch, redactProgress } from "./state.js";

export const RACE_MODE: GameMode<RaceMatch, RaceEvent> = {
  eventKinds: getEventKinds<RaceEvent["kind"]>([...CORE_ENTRY_SCHEMAS, ...RACE_ENTRY_SCHEMAS]),
  spansThreads: true,
  retainsLog: true,
  reduceEvent: reduceRace,
  planJoin: planRaceJoin,
  planRoll: planRaceRoll,
  planRollUndo() {
    throw new Refusal(t`In a race, a moderator takes a roll back with \`/snl race undo\`.`);
  },
  planStart(match, actor) {
    const events = planStart(match, actor);
    requireCooldownOrTasks(match);
    return events;
  },
  planLeave: planRaceLeave,
  planKick: planRaceKick,
  planKickUndo(match, actor, userId) {
    requireRaceNotOver(match, true);
    return planKickUndo(match, actor, userId);
  },
  planEnd: planRaceEnd,
  planOptionsUpdate({ options }, actor, { style = options.style, pace }) {
    if (pace) throw new Refusal(t`A race has no \`pace\`. Set the wait between rolls with \`/snl race set every:24\`.`);
    return [createEvent(actor, { kind: "optionsUpdated", style })];
  },
  requireNotOver: requireRaceNotOver,
  checkRules: (_, rules) => checkRaceRules(rules),
  checkNoteEdit: requireOwnTaskUnchanged,
  describeFrozenBoard: () => t`Start froze the race's jumps and rules. You can still change a task with \`/snl note\`.`,
  checkReplacement(_, { isModerator }) {
    if (isModerator) return t`Replace the race in this channel? Everyone's progress in it will be lost.`;
    throw new Refusal(t`A race is on here, which only a moderator can replace. Use \`/snl new\` in another channel.`);
  },
  redactState: (match, redact) => ({
    ...match,
    state: {
      ...match.state,
      seatProgress: match.state.seatProgress.map((progress) => redactProgress(progress, redact)),
    },
  }),
  getDeadline: (match) => (match.stage === "playing" ? getRaceDeadline(match) : undefined),
  planConsequences: (before, after) => (before ? planFinishes(before, after) : []),
  shouldAwaitUpload: isFinishPremature,
};
