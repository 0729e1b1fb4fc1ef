import { isDeepStrictEqual } from "node:util";
import type { BoardConfig } from "../boards/board-config.js";
import { checkPlayable } from "../boards/reachability.js";
import { formatStopConflict, getJumpKind, type JumpKind, validateJump, validateSquare } from "../engine/board.js";
import { findJumpFrom, isStop, type Jump, type Layout, toLayout, withNote, withStops } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import type { Rules } from "../engine/rules.js";
import { formatDisjunction, formatInlineCode, type LocalizableText, t } from "../text/localizable-text.js";
import { planBoardChange } from "./core/board-history.js";
import { type BoardChange, type CoreEvent, createEvent } from "./core/events.js";
import { requireHostOrModerator, requireMatch } from "./core/guards.js";
import type { Actor } from "./core/schemas.js";
import { type ChannelState, isUnplayed } from "./core/state.js";
import { type Match, requireActiveMatch, withMode } from "./mode.js";

type Channel = ChannelState<Match>;

export function requireEditableMatch(channel: Channel, actor: Actor): Match {
  const match = requireActiveMatch(channel);
  requireHostOrModerator(match, actor);
  if (isUnplayed(match)) return match;
  throw new Refusal(withMode(match, (mode, own) => mode.describeFrozenBoard(own)));
}

export function planJump(channel: Channel, actor: Actor, kind: JumpKind, jump: Jump, note?: string): CoreEvent[] {
  const match = requireMatch(channel);
  const [from, to] = jump;
  const startsBlank = match.board.origin === "implicitDefault" && isUnplayed(match);
  const layout = startsBlank ? toLayout([]) : match.board.layout;
  const existingEnd = findJumpFrom(layout, from)?.[1];
  if (note && existingEnd === to && getJumpKind(from, to) === kind) return planNote(channel, actor, from, note);
  requireEditableMatch(channel, actor);
  const problem = validateJump(kind, from, to, layout.size);
  if (problem) throw new Refusal(suggestReversedJump(kind, jump, layout.size) ?? problem);
  if (existingEnd !== undefined) {
    const command = formatInlineCode(`/snl remove square:${from}`);
    throw new Refusal(
      getJumpKind(from, existingEnd) === "snake"
        ? t`Square ${from} already has a snake to ${existingEnd}. Take it off first with ${command}.`
        : t`Square ${from} already has a ladder to ${existingEnd}. Take it off first with ${command}.`,
    );
  }
  if (isStop(layout, from)) throw new Refusal(formatStopConflict(from));
  const { jumps } = toLayout([...layout.jumps, jump]);
  return planManualEdit(channel, actor, withNote({ ...layout, jumps }, from, note ?? layout.notes[from]));
}

/** Returns advice for a jump whose only fault is its direction. */
function suggestReversedJump(kind: JumpKind, [from, to]: Jump, size: number): LocalizableText | undefined {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  if (validateJump("ladder", low, high, size) || getJumpKind(from, to) === kind) return undefined;
  const ladder = formatInlineCode(`/snl ladder bottom:${low} top:${high}`);
  const snake = high === size ? [] : [formatInlineCode(`/snl snake head:${high} tail:${low}`)];
  return kind === "snake"
    ? t`A snake goes down. Try ${formatDisjunction([...snake, ladder])}.`
    : t`A ladder goes up. Try ${formatDisjunction([ladder, ...snake])}.`;
}

export function requireNote(layout: Layout, square: number): string {
  const note = layout.notes[square];
  if (note) return note;
  throw new Refusal(
    validateSquare(square, layout.size) ?? t`Square ${square} has no note. Give \`text\` to put one there.`,
  );
}

/** Removes the square's note if `note` is undefined. Notes move no token, so the first roll does not freeze them. */
export function planNote(channel: Channel, actor: Actor, square: number, note?: string): CoreEvent[] {
  const match = requireMatch(channel);
  const { layout, rules } = match.board;
  requireHostOrModerator(match, actor);
  const problem = validateSquare(square, layout.size);
  if (problem) throw new Refusal(problem);
  const removedNote = note ? undefined : requireNote(layout, square);
  const [isEdited, isProtected] = [match.board.isEdited || isUnplayed(match), isProtectedEdit(match, actor)];
  const board = { layout: withNote(layout, square, note), rules, origin: "custom", isEdited, isProtected } as const;
  const event = createEvent(actor, {
    kind: "boardEdited",
    square,
    note,
    removedNote,
    boardChange: planBoardChange(channel, board, true),
  });
  withMode(match, (mode, own) => mode.checkNoteEdit?.(own, actor, event));
  return [event];
}

/** A stop moves tokens, so the first roll freezes it. With `note`, this also sets the square's note. */
export function planStop(channel: Channel, actor: Actor, square: number, isAdded: boolean, note?: string): CoreEvent[] {
  const { layout } = requireEditableMatch(channel, actor).board;
  const problem =
    validateSquare(square, layout.size) ?? (isAdded && findJumpFrom(layout, square) && formatStopConflict(square));
  if (problem) throw new Refusal(problem);
  if (!isAdded && !isStop(layout, square)) throw new Refusal(t`Square ${square} is not a stop.`);
  const others = layout.stops?.filter((stop) => stop !== square) ?? [];
  return planManualEdit(
    channel,
    actor,
    withNote(withStops(layout, isAdded ? [...others, square] : others), square, note ?? layout.notes[square]),
  );
}

export function planJumpRemoval(channel: Channel, actor: Actor, square: number): CoreEvent[] {
  const { layout } = requireEditableMatch(channel, actor).board;
  if (findJumpFrom(layout, square)) {
    const jumps = layout.jumps.filter(([from]) => from !== square);
    return planManualEdit(channel, actor, withNote({ ...layout, jumps }, square, undefined));
  }
  const incoming = layout.jumps.find(([, to]) => to === square);
  throw new Refusal(
    incoming
      ? t`No snake or ladder starts on ${square}. One ends there: try ${formatInlineCode(`/snl remove square:${incoming[0]}`)}.`
      : t`No snake or ladder starts on ${square}. See them all with \`/snl board\`.`,
  );
}

export function planReplacement(
  channel: Channel,
  actor: Actor,
  layout: Layout,
  origin: "generated" | "custom",
  changes: Partial<Rules> = {},
): CoreEvent[] {
  const rules = mergeRules(requireEditableMatch(channel, actor), changes);
  return planEdit(channel, actor, planBoardChange(channel, { layout, rules, origin }));
}

export function planRules(channel: Channel, actor: Actor, changes: Partial<Rules>): CoreEvent[] {
  const match = requireEditableMatch(channel, actor);
  return planEdit(channel, actor, {
    board: { ...match.board, rules: mergeRules(match, changes) },
    boardHistory: channel.boardHistory,
  });
}

function mergeRules(match: Match, changes: Partial<Rules>): Rules {
  const rules = { ...match.board.rules, ...changes };
  withMode(match, (mode, own) => mode.checkRules(own, rules));
  return rules;
}

export function planManualEdit(channel: Channel, actor: Actor, layout: Layout): CoreEvent[] {
  const { rules } = requireMatch(channel).board;
  return planEdit(channel, actor, planBoardChange(channel, { layout, rules, origin: "custom" }, true));
}

export function planEdit(channel: Channel, actor: Actor, { board, ...change }: BoardChange): CoreEvent[] {
  checkPlayable(board.layout, board.rules);
  const isProtected = board.origin === "custom" ? isProtectedEdit(requireMatch(channel), actor) : undefined;
  return [
    createEvent(actor, {
      kind: "boardEdited",
      boardChange: { ...change, board: { ...board, isEdited: true, isProtected } },
    }),
  ];
}

function isProtectedEdit({ board }: Match, actor: Actor): true | undefined {
  return actor.isModerator || board.isProtected || undefined;
}

/** Once the channel's board has been saved as `saved`, replacing its match loses nothing. */
export function planBoardSaved({ match }: Channel, actor: Actor, saved: BoardConfig): CoreEvent[] {
  const isSame = match && isDeepStrictEqual([match.board.layout, match.board.rules], [saved.layout, saved.rules]);
  return isSame && match.board.isProtected ? [createEvent(actor, { kind: "boardSaved" })] : [];
}
