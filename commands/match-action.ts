import { getCachedForecast, hasForecast } from "../src/analysis/odds.js";
import type { CommandContext } from "../src/interactions/command.js";
import type { MessageTemplate } from "../src/interactions/reply.js";
import type { GameMode } from "../src/match/core/game-mode.js";
import { requireMatchById } from "../src/match/core/guards.js";
import { type Match, type MatchEvent, requireActiveMatch, withMode } from "../src/match/mode.js";
import { updateChannel } from "../src/storage/repositories/channel.js";
import type { UnitOfWork } from "../src/storage/unit-of-work.js";
import type { UpdateOptions } from "../src/views/core/mode-view.js";
import { renderUpdate, withView } from "../src/views/mode.js";
import { withAnnouncements } from "./race/announcements.js";

type ModePlan = <M extends Match, E extends MatchEvent>(mode: GameMode<M, E>, match: M) => E[];

/** Updates the channel's match by a plan of its game mode, and announces the result. */
export async function executeMatchAction(
  context: CommandContext<string>,
  plan: ModePlan,
  { allowsOver = false, ...options }: UpdateOptions & { allowsOver?: boolean } = {},
): Promise<MessageTemplate> {
  const { unitOfWork, customIdArguments } = context;
  const update = await updateChannel(unitOfWork, (channel) =>
    withMode<MatchEvent[]>(
      (allowsOver ? requireMatchById : requireActiveMatch)(channel, customIdArguments.matchId),
      plan,
    ),
  );
  await precomputeForecast(unitOfWork, update.match);
  return withAnnouncements(renderUpdate(update, context, options), update, context);
}

/** Call it before rendering `match`, since a board's first forecast is expensive. */
export async function precomputeForecast(unitOfWork: UnitOfWork, match: Match): Promise<void> {
  const isNeeded = withView(match, (view, own) => view.needsForecast(own)) && !hasForecast(match.board);
  if (isNeeded) await unitOfWork.runExpensiveTask(() => getCachedForecast(match.board));
}
