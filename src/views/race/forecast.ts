import { computeMeanGameLength, toChain } from "../../analysis/chain.js";
import type { Analysis } from "../../analysis/odds.js";
import { computeFirstFinishQuantiles } from "../../analysis/race.js";
import { isOver } from "../../match/core/state.js";
import {
  getCooldownEnd,
  getPeriodIndex,
  getSeatProgress,
  hasTasksEnabled,
  resolveRaceSettings,
} from "../../match/race/queries.js";
import type { RaceMatch } from "../../match/race/state.js";
import {
  formatDecimal,
  formatSubtext,
  joinParagraphs,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { truncateText } from "../../text/user-text.js";
import { formatHouseRules, formatTurns } from "../core/board-summary.js";

const MAX_LISTED_TASKS = 3;

export function describeForecast(
  match: RaceMatch,
  { meanTasks, tasks, detail }: Analysis,
  now: number,
): LocalizableText {
  const { layout, rules } = match.board;
  const rolls = formatTurns(computeMeanGameLength(toChain(layout, rules), "rolls"));
  const formatTask = ({ square, times }: Analysis["tasks"][number]): LocalizableText => {
    const task = truncateText(layout.notes[square]!, 20);
    return markdown`**${square}** “${task}” · ${formatDecimal(times, 2)}`;
  };
  const rarestTasks = tasks.slice(Math.max(MAX_LISTED_TASKS, tasks.length - MAX_LISTED_TASKS)).reverse();
  const hasTasks = hasTasksEnabled(match);
  return joinParagraphs(
    [
      t`**The forecast**`,
      ...formatHouseRules(match.board),
      hasTasks
        ? t`From start to finish, a seat can expect **${rolls}** rolls and **${formatTurns(meanTasks)}** tasks.`
        : t`From start to finish, a seat can expect **${rolls}** rolls.`,
    ],
    match.state.settings.rerollLimit || match.state.settings.skipLimit
      ? [formatSubtext(t`This assumes that no reroll or skip is used.`)]
      : [],
    detail ? describeFirstFinish(match, now) : [],
    hasTasks
      ? [
          t`**Most common tasks**, with the visits expected per seat`,
          ...tasks.slice(0, MAX_LISTED_TASKS).map(formatTask),
        ]
      : [],
    hasTasks && rarestTasks.length > 0 ? [t`**Rarest tasks**`, ...rarestTasks.map(formatTask)] : [],
  );
}

function describeFirstFinish(match: RaceMatch, now: number): LocalizableText[] {
  const { layout, rules } = match.board;
  const { cooldownHours, durationDays } = resolveRaceSettings(match);
  const seats = match.seats.filter(({ isInactive }) => !isInactive);
  if (
    cooldownHours === 0 ||
    isOver(match) ||
    seats.some((seat) => getSeatProgress(match, seat).finish || seat.position === layout.size)
  )
    return [];
  const tokens = seats.map((seat) => ({ square: seat.position, delay: getCooldownEnd(match, seat, now) ? 1 : 0 }));
  const periods = computeFirstFinishQuantiles(
    layout,
    rules,
    tokens.length > 0 ? tokens : [{ square: 0, delay: 0 }],
    [0.5, 0.9],
  );
  const [medianDay, percentile90Day] = periods.map((count) =>
    Math.ceil(((getPeriodIndex(match, now) + count) * cooldownHours) / 24),
  );
  if (!medianDay || !percentile90Day) return [];
  return [
    t`With ${Math.max(1, seats.length)} {seat|seats}, one will have finished by **day ${medianDay}** with even chances, and by **day ${percentile90Day}** nine times in ten.`,
    ...(durationDays > 0 && durationDays < percentile90Day
      ? [t`The deadline is day ${durationDays}, so the race may end with no finisher.`]
      : []),
    formatSubtext(t`Days count from Start, and everyone is taken to roll each time.`),
  ];
}
