import { createEphemeralReply, type MessageTemplate } from "../../interactions/reply.js";
import { getSeat } from "../../match/core/state.js";
import type { MatchSnapshot } from "../../match/turns/replay.js";
import type { TurnMatch } from "../../match/turns/state.js";
import {
  createRawMarkdown,
  formatSubtext,
  joinLines,
  joinSentences,
  joinText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { MessageFormatter } from "../core/message-formatter.js";
import { formatMovePath } from "../core/moves.js";
import { formatSeatDisplayName } from "./roll-messages.js";
import { formatPercent } from "./standings.js";

/** The number of distinct token colors. */
const MAX_SERIES = 8;

/** Returns the index of the roll, other than the last, that helped the winner most; without one, the largest change. */
function findTurningPoint(
  snapshots: MatchSnapshot[],
  getValues: (snapshot: MatchSnapshot) => Map<number, number>,
  winnerSeatId?: number,
): number {
  const changes = snapshots.map((snapshot, index) => {
    const seat = winnerSeatId ?? snapshot.roll?.player ?? 0;
    const before = index > 0 && getValues(snapshots[index - 1]!);
    // A change in the number of seats also changes the probabilities, but is not a turning point.
    if (!before || before.size !== getValues(snapshot).size || (index === snapshots.length - 1 && index > 1)) return -1;
    const delta = (getValues(snapshot).get(seat) ?? 0) - (before.get(seat) ?? 0);
    return winnerSeatId ? delta : Math.abs(delta);
  });
  return Math.max(1, changes.indexOf(changes.reduce((a, b) => Math.max(a, b))));
}

export function renderRecap(match: TurnMatch, snapshots: MatchSnapshot[]): MessageTemplate {
  const formatter = new MessageFormatter("emoji");
  const hasProbabilities =
    snapshots.slice(0, -1).every(({ probabilities }) => probabilities) &&
    snapshots.some(({ squares }) => squares.size > 1);
  const getValues = (snapshot: MatchSnapshot): Map<number, number> =>
    (hasProbabilities && snapshot.probabilities) || snapshot.squares;
  const winner = match.stage === "won" && hasProbabilities ? match.state.turnIndex + 1 : undefined;
  const rollIndex = findTurningPoint(snapshots, getValues, winner);
  const roll = snapshots[rollIndex]!.roll!;

  const played = match.seats.filter(({ id }) => snapshots.some(({ squares }) => squares.has(id)));
  const rendered = played.sort((a, b) => b.position - a.position).slice(0, MAX_SERIES);
  const series = rendered.map(({ id }) => ({
    player: id,
    values: snapshots.map((snapshot) => getValues(snapshot).get(id)),
  }));
  const name = (id: number) =>
    markdown`${formatter.formatToken(id)}**${formatSeatDisplayName(getSeat(match, id), formatter)}**`;
  const subject = winner ?? roll.player;
  const [before, after] = [rollIndex - 1, rollIndex].map((index) =>
    createRawMarkdown(formatPercent(getValues(snapshots[index]!).get(subject) ?? 0)),
  );
  const title = hasProbabilities
    ? t`Each player's chance of winning, roll by roll`
    : t`Each player's square, roll by roll`;
  const turn = t`The turning point was roll ${rollIndex} of ${snapshots.length - 1}, when ${name(roll.player)} rolled ${roll.value}: ${formatMovePath(match.board, roll, formatter)}.`;
  const text = joinLines([
    markdown`**${title}**`,
    formatSubtext(
      joinText(
        rendered.map(({ id }) => name(id)),
        " · ",
      ),
    ),
    hasProbabilities ? joinSentences(turn, t`That took ${name(subject)} from ${before!} to ${after!}.`) : turn,
  ]);
  const scene = {
    series,
    top: hasProbabilities ? 1 : match.board.layout.size,
    turningPoint: rollIndex,
    marked: subject,
  };
  return createEphemeralReply(text, {
    picture: { name: "recap.jpg", scene, description: joinSentences(markdown`${title}.`, turn) },
  });
}
