import { formatInlineCode, t } from "../../text/localizable-text.js";
import { isCustom } from "../core/board-history.js";
import { CORE_ENTRY_SCHEMAS, createEvent } from "../core/events.js";
import { type GameMode, getEventKinds } from "../core/game-mode.js";
import { planStart } from "../core/plans.js";
import { TURN_ENTRY_SCHEMAS, type TurnEvent } from "./events.js";
import { planTurnKick, planTurnKickUndo, planTurnLeave, planTurnUserErasure } from "./leave-and-kick.js";
import { checkTurnReplacement, planTurnEnd, requireTurnMatchNotOver } from "./lifecycle.js";
import { planTurnStart } from "./pick.js";
import { reduceTurnMatch } from "./reducer.js";
import { planTurnRoll } from "./rolls.js";
import { computeScores } from "./scores.js";
import { checkSeatCount, countOccupiedSeats, planTurnJoin } from "./seats.js";
import type { TurnMatch } from "./state.js";
import { planRollUndo } from "./undo.js";

export const TURN_MODE: GameMode<TurnMatch, TurnEvent> = {
  eventKinds: getEventKinds<TurnEvent["kind"]>([...CORE_ENTRY_SCHEMAS, ...TURN_ENTRY_SCHEMAS]),
  spansThreads: false,
  retainsLog: false,
  reduceEvent: reduceTurnMatch,
  planJoin: planTurnJoin,
  planRoll: planTurnRoll,
  planRollUndo,
  planStart,
  planLeave: planTurnLeave,
  planKick: planTurnKick,
  planKickUndo: planTurnKickUndo,
  planEnd: planTurnEnd,
  planOptionsUpdate: ({ options }, actor, { style = options.style, pace = options.pace }) => [
    createEvent(actor, { kind: "optionsUpdated", style, pace }),
  ],
  planUserErasure: planTurnUserErasure,
  requireNotOver: requireTurnMatchNotOver,
  checkRules: (match, rules) => checkSeatCount(countOccupiedSeats(match), rules),
  describeFrozenBoard({ board }) {
    const command = formatInlineCode(isCustom(board) ? "/snl new board:last" : "/snl new");
    return t`The first roll froze the board and the rules. To change them, start again with ${command}.`;
  },
  checkReplacement: checkTurnReplacement,
  redactState(match, redact) {
    const { latestRequest } = match.state;
    const userId = (latestRequest.userId && redact({ id: latestRequest.userId, name: "" }).id) || undefined;
    return { ...match, state: { ...match.state, latestRequest: { ...latestRequest, userId } } };
  },
  computeScores,
  planConsequences: (_, match, { timestamp, actor }, die) => planTurnStart(match, { timestamp, actor }, die),
};
