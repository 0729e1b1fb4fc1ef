import { type Analysis, type JumpEffect, MAX_FORECAST_TURNS } from "../../analysis/odds.js";
import type { BoardConfig } from "../../boards/board-config.js";
import { createRawMarkdown, joinParagraphs, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import { formatPercent } from "../turns/standings.js";
import { formatHouseRules, formatTurns } from "./board-summary.js";
import { getJumpEmoji } from "./tokens.js";

const CHART = { rows: 8, width: 15 };
const MAX_EFFECTS = 4;

export function describeAnalysis(
  { meanTurns, shortestTurns, meanTasks, tasks, detail }: Analysis,
  config: BoardConfig,
  players: number,
): LocalizableText {
  const { bump } = config.rules;
  const heading = [
    bump ? t`**Turns for one player to finish**, not counting bumps` : t`**Turns for one player to finish**`,
    ...formatHouseRules(config),
    ...(config.rules.pick ? [t`These odds assume that the better die is always picked.`] : []),
  ];
  const mean = formatTurns(meanTurns);
  if (!detail) {
    return joinParagraphs(
      [...heading, t`Shortest **${shortestTurns}**, mean **${mean}**`],
      [t`That is over ${formatTurns(MAX_FORECAST_TURNS)} turns, too long to chart. Take a snake off, or add a ladder.`],
    );
  }
  const rolls = formatTurns(detail.rolls);
  const summary = [
    ...heading,
    t`Shortest **${shortestTurns}**, median **${detail.medianTurns}**, mean **${mean}**`,
    createRawMarkdown(["```", ...formatHistogram(detail.lengths), "```"].join("\n")),
    bump
      ? t`With ${players} {player|players}, expect **${rolls}** rolls before bumps.`
      : t`With ${players} {player|players}, expect **${rolls}** rolls in all.`,
    ...(tasks.length > 0 ? [t`One token can expect **${formatTurns(meanTasks)}** tasks on the way.`] : []),
  ];
  const effects = detail.effects.slice(0, MAX_EFFECTS).map(formatJumpEffect);
  return joinParagraphs(summary, effects.length > 0 ? [t`**Jumps that matter most**`, ...effects] : []);
}

function formatJumpEffect({ jump: [from, to], turns }: JumpEffect): LocalizableText {
  const jump = markdown`${createRawMarkdown(getJumpEmoji(from, to))} ${from}→${to}`;
  if (!Number.isFinite(turns)) return t`${jump} is the only way on`;
  const size = formatTurns(Math.abs(turns));
  return turns < 0 ? t`${jump} saves ${size} turns` : t`${jump} adds ${size} turns`;
}

/** Returns the distribution of match lengths in round buckets, with the tail as the last row. */
function formatHistogram(lengths: readonly number[]): string[] {
  const bucketSize =
    [1, 2, 5, 10, 15, 20, 25, 50, 100, 200, 250].find((turns) => turns * (CHART.rows + 1) >= lengths.length) ?? 500;
  const rows: [label: string, fraction: number][] = [];
  let remainingShare = 1;
  let end = 0;
  for (; end + bucketSize <= lengths.length && rows.length < CHART.rows; end += bucketSize) {
    const fraction = lengths.slice(end, end + bucketSize).reduce((sum, probability) => sum + probability);
    rows.push([bucketSize === 1 ? `${end + 1}` : `${end + 1}-${end + bucketSize}`, fraction]);
    remainingShare -= fraction;
  }
  rows.push([`${end + 1}+`, Math.max(0, remainingShare)]);

  const maxShare = Math.max(...rows.map(([, fraction]) => fraction));
  const labelWidth = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, fraction]) => {
    const bar = "█".repeat(Math.round((fraction / maxShare) * CHART.width));
    return `${label.padStart(labelWidth)} ${(fraction > 0 ? formatPercent(fraction) : "0%").padStart(4)} ${bar}`.trimEnd();
  });
}
