import { getCachedMeanTurns } from "../../analysis/odds.js";
import type { BoardConfig } from "../../boards/board-config.js";
import { formatQuotedExcerpt } from "../../boards/formats/parsed-item.js";
import { SIZES } from "../../engine/board.js";
import { filterJumpsByKind, getSquaresWithNotes, getTask, isStationaryMove, type Layout } from "../../engine/layout.js";
import { DEFAULT_RULES, type Rules } from "../../engine/rules.js";
import type { MatchBoard, Roll } from "../../match/core/schemas.js";
import {
  createRawMarkdown,
  formatConjunction,
  formatDecimal,
  formatInteger,
  formatUserNote,
  joinText,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { truncateText } from "../../text/user-text.js";
import type { MessageFormatter } from "./message-formatter.js";
import { TASK_EMOJI } from "./tokens.js";

const MAX_LISTED_SKIPPED_ITEMS = 8;

/** Returns a description of each rule, by the option that sets it. */
export function describeRules({ rules, layout: { size } }: BoardConfig): Record<keyof Rules, LocalizableText> {
  const { finish, sides, again, enter, bump, pick } = rules;
  const finishes = {
    exact: t`land on ${size} exactly`,
    bounce: t`a roll past ${size} bounces back`,
    pass: t`${size} or more wins`,
  };
  return {
    finish: finishes[finish],
    sides: t`the die has ${sides} sides`,
    again: again ? t`${sides} rolls again` : t`one roll a turn`,
    enter: enter ? t`roll ${sides} to start` : t`any roll starts`,
    bump: bump ? t`landing on others sends them to 0` : t`tokens share squares`,
    pick: pick ? t`throw two dice and pick one` : t`throw one die`,
  };
}

/** Returns one line for the rules that differ from the defaults, if any do. */
export function formatHouseRules(config: BoardConfig): LocalizableText[] {
  const nonDefaultRules = Object.entries(describeRules(config)).flatMap(([key, description]) =>
    config.rules[key as keyof Rules] === DEFAULT_RULES[key as keyof Rules] ? [] : [description],
  );
  return nonDefaultRules.length > 0 ? [t`House rules: ${joinText(nonDefaultRules, "; ")}.`] : [];
}

export function formatJumpList(layout: Layout, formatter: MessageFormatter): LocalizableText[] {
  if (layout.jumps.length === 0) return [t`No snakes or ladders yet.`];
  if (formatter.limitsBoardRows) return [t`\`/snl export\` lists all ${layout.jumps.length} jumps.`];
  return (["ladder", "snake"] as const).flatMap((kind) => {
    const jumps = filterJumpsByKind(layout, kind).map(([from, to]) => formatter.formatPath(from, to));
    const list = joinText(jumps, ", ");
    if (jumps.length === 0) return [];
    if (kind === "snake") return formatter.isAscii ? t`Snakes: ${list}` : markdown`🐍 ${list}`;
    return formatter.isAscii ? t`Ladders: ${list}` : markdown`🪜 ${list}`;
  });
}

export function formatBoardSummary(layout: Layout, includesSize = layout.size !== SIZES.default): LocalizableText {
  const snakeCount = filterJumpsByKind(layout, "snake").length;
  const notes = getSquaresWithNotes(layout).length;
  return formatConjunction([
    ...(includesSize ? [t`${layout.size} squares`] : []),
    t`${layout.jumps.length - snakeCount} {ladder|ladders}`,
    t`${snakeCount} {snake|snakes}`,
    ...(layout.stops ? [t`${layout.stops.length} {stop|stops}`] : []),
    ...(notes > 0 ? [t`${notes} {note|notes}`] : []),
  ]);
}

export function formatSkippedItems(skipped: readonly string[]): LocalizableText[] {
  const omittedCount = skipped.length - MAX_LISTED_SKIPPED_ITEMS;
  const listed = [
    ...skipped.slice(0, MAX_LISTED_SKIPPED_ITEMS).map(formatQuotedExcerpt),
    ...(omittedCount > 0 ? [t`${omittedCount} more`] : []),
  ];
  return listed.length > 0 ? [t`Skipped: ${formatConjunction(listed)}`] : [];
}

export function formatNote(note: string, mark: LocalizableText = markdown``): LocalizableText {
  return markdown`> ${mark}“${formatUserNote(note)}”`;
}

/** Returns the note of the jump that `roll` takes, and the task on the square where it ends. */
export function formatTriggeredNotes(layout: Layout, roll: Roll, formatter: MessageFormatter): LocalizableText[] {
  const jumpNote = roll.to !== roll.landed && layout.notes[roll.landed];
  const task = !isStationaryMove(roll.from, roll) && getTask(layout, roll.to);
  return [
    ...(jumpNote ? [formatNote(task && formatter.isMinimal ? truncateText(jumpNote, 40) : jumpNote)] : []),
    ...(task ? [formatNote(task, formatter.formatEmoji(TASK_EMOJI))] : []),
  ];
}

export function formatBoardTitle({ name, origin }: MatchBoard): LocalizableText {
  if (name) return t`the **${name}** board`;
  return origin === "generated" ? t`a random board` : t`a custom board`;
}

export function formatTurns(turns: number): LocalizableText {
  if (turns >= 1e9) return createRawMarkdown(turns.toExponential(1).replace("+", ""));
  return turns >= 1000 ? formatInteger(turns) : formatDecimal(turns);
}

/** The mean turns for one player, preceded by those of `before` and an arrow. */
export function formatMeanTurns(after: BoardConfig, before?: BoardConfig): LocalizableText {
  const means = joinText(
    [before, after].flatMap((config) => (config ? [formatTurns(getCachedMeanTurns(config))] : [])),
    " → ",
  );
  const { size } = after.layout;
  const length = after.rules.bump ? t`Average: ${means} turns, not counting bumps` : t`Average: ${means} turns`;
  const qualified = after.rules.pick ? markdown`${length} (${t`best play`})` : length;
  return size === SIZES.default ? qualified : markdown`${t`${size} squares`}. ${qualified}`;
}
