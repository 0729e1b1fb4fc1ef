import type { CommandContext } from "../interactions/command.js";
import type { MessageTemplate } from "../interactions/reply.js";
import type { Match } from "../match/mode.js";
import type { MatchUpdate } from "../storage/repositories/channel.js";
import type { ModeView, UpdateOptions } from "./core/mode-view.js";
import { RACE_VIEW } from "./race/mode.js";
import { TURN_VIEW } from "./turns/mode.js";

/** The only place where views are selected by game mode. */
export function withView<R>(match: Match, callback: <M extends Match>(view: ModeView<M>, match: M) => R): R {
  switch (match.mode) {
    case "turns":
      return callback(TURN_VIEW, match);
    case "race":
      return callback(RACE_VIEW, match);
    default:
      return match satisfies never;
  }
}

export function renderUpdate(
  update: MatchUpdate,
  context: CommandContext,
  options: UpdateOptions = {},
): MessageTemplate {
  // `reduceChannel` has rejected any event of another mode.
  return withView(update.match, (view, match) =>
    view.renderUpdate(update as MatchUpdate<typeof match>, context, options),
  );
}
