import { CLASSIC } from "../boards/built-in.js";
import { checkPlayable } from "../boards/reachability.js";
import { type Jump, toLayout } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import { TOGGLE_RULES } from "../engine/rules.js";
import { t } from "../text/localizable-text.js";
import { markChosenBoard, planBoardChange } from "./core/board-history.js";
import { createEvent } from "./core/events.js";
import type { DisplayOptions } from "./core/game-mode.js";
import { requireHostOrModerator, requireMatchById } from "./core/guards.js";
import type { Actor, MatchBoard } from "./core/schemas.js";
import type { ChannelState } from "./core/state.js";
import { planEdit, planManualEdit, requireEditableMatch } from "./edits.js";
import { type Match, type MatchEvent, requireActiveMatch, withMode } from "./mode.js";
import { checkSeatCount, countOccupiedSeats, isVacant } from "./turns/seats.js";
import type { TurnMatch } from "./turns/state.js";

/** Style and pace move no token, so they can change at any time. */
export function planOptionsUpdate(channel: ChannelState<Match>, actor: Actor, options: DisplayOptions): MatchEvent[] {
  const match = requireActiveMatch(channel);
  requireHostOrModerator(match, actor);
  return withMode<MatchEvent[]>(match, (mode, own) => mode.planOptionsUpdate(own, actor, options));
}

/** Only a turn match has a Setup button, so `matchId` names one. */
export function requireSetupMatch(channel: ChannelState<Match>, actor: Actor, matchId?: number): TurnMatch {
  requireMatchById(channel, matchId);
  return requireEditableMatch(channel, actor) as TurnMatch;
}

export function getComputerSeatIds({ seats }: TurnMatch): number[] {
  return seats.flatMap(({ id, holder, isInactive }) => (holder.kind === "computer" && !isInactive ? id : []));
}

/** Whatever is undefined stays as it is. */
interface SetupChoices {
  board?: MatchBoard;
  computerCount?: number;
  enabledRules?: readonly (typeof TOGGLE_RULES)[number][];
}

/** Changes an unplayed match without unseating any user. */
export function planSetup(
  channel: ChannelState<Match>,
  actor: Actor,
  options: DisplayOptions,
  { board, computerCount, enabledRules }: SetupChoices,
): MatchEvent[] {
  const match = requireSetupMatch(channel, actor);
  const computerIds = getComputerSeatIds(match);
  const addedCount = (computerCount ?? computerIds.length) - computerIds.length;
  const { layout } = board ?? match.board;
  const rules = { ...(board ?? match.board).rules };
  // A rule that the match did not have was shown unticked, which is no reason to take it from a newly chosen board.
  for (const name of enabledRules ? TOGGLE_RULES : [])
    rules[name] = enabledRules!.includes(name) || (rules[name] && !match.board.rules[name]);
  checkPlayable(layout, rules);
  checkSeatCount(countOccupiedSeats(match) + addedCount, rules);

  const newIds = Array.from({ length: addedCount }, (_, index) => match.seats.length + 1 + index);
  const addedIds = [...match.seats.filter(isVacant).map(({ id }) => id), ...newIds].slice(0, newIds.length);
  const boardChange = board && planBoardChange(channel, markChosenBoard({ ...board, rules }, actor));
  const changesOnlyRules = !board && TOGGLE_RULES.some((name) => rules[name] !== match.board.rules[name]);
  return [
    ...planOptionsUpdate(channel, actor, options),
    ...(boardChange ? [createEvent(actor, { kind: "boardEdited", boardChange })] : []),
    ...(changesOnlyRules
      ? planEdit(channel, actor, { board: { ...match.board, rules }, boardHistory: channel.boardHistory })
      : []),
    ...addedIds.map((seatId) => createEvent(actor, { kind: "seated", seatId, holder: { kind: "computer" } })),
    ...computerIds
      .slice(computerIds.length + addedCount)
      .map((seatId) => createEvent(actor, { kind: "left", seatId, user: { id: "", name: "" } })),
  ];
}

/** Moves the only jump of a new board onto the classic board, replacing any jump from the same square. */
export function planAddJumpToClassic(channel: ChannelState<Match>, actor: Actor, jump: Jump): MatchEvent[] {
  const { size, jumps, notes, stops } = requireEditableMatch(channel, actor).board.layout;
  if (stops || size !== CLASSIC.size || jumps.join() !== jump.join()) {
    throw new Refusal(t`The board has changed since then. For the classic one, use \`/snl new board:classic\`.`);
  }
  return planManualEdit(
    channel,
    actor,
    toLayout([...CLASSIC.jumps.filter(([from]) => from !== jump[0]), jump], size, notes),
  );
}
