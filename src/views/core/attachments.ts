import type { BoardConfig } from "../../boards/board-config.js";
import { formatBoardCsv } from "../../boards/formats/export.js";
import type { Layout } from "../../engine/layout.js";
import type { Attachment, ImageRequest } from "../../interactions/reply.js";
import type { Roll, Seat } from "../../match/core/schemas.js";
import { formatSubtext, joinSentences, t } from "../../text/localizable-text.js";
import { formatBoardSummary } from "./board-summary.js";
import { groupSeatsBySquare } from "./tokens.js";

/** Limited by the length of alt text. */
const MAX_DESCRIBED_SEATS = 50;

/** Accompanies the CSV of a board that was evicted from the history. */
export const BOARD_HISTORY_FULL_NOTICE = formatSubtext(
  t`This channel keeps two hand-made boards. The one before those is in the file.`,
);

export function createBoardImageRequest(
  layout: Layout,
  seats: readonly Seat[] = [],
  moves: readonly Roll[] = [],
): ImageRequest {
  const positions = seats
    .filter((seat) => !seat.isInactive)
    .slice(0, MAX_DESCRIBED_SEATS)
    .map(({ id, position }) => t`Player ${id} is on ${position}.`);
  return {
    scene: { layout, occupants: groupSeatsBySquare(seats), moves },
    description: joinSentences(t`A Snakes and Ladders board with ${formatBoardSummary(layout)}.`, ...positions),
  };
}

/** The byte-order mark is what makes Excel read the notes as UTF-8. */
export function createBoardCsvAttachment({ layout, rules }: BoardConfig): Attachment {
  return { name: "board.csv", type: "text/csv", data: Buffer.from(`\ufeff${formatBoardCsv(layout, rules)}`) };
}
