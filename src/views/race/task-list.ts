import { findJumpFrom, isStop, type Layout } from "../../engine/layout.js";
import { createEphemeralReply, type MessageTemplate } from "../../interactions/reply.js";
import type { RaceMatch } from "../../match/race/state.js";
import { formatUserNote, joinLines, joinText, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import { renderMarkdown } from "../../text/render.js";
import { countEmoji } from "../../text/user-text.js";
import { createMatchButton } from "../core/buttons.js";
import { createTextRenderer, MessageFormatter } from "../core/message-formatter.js";
import { getJumpEmoji } from "../core/tokens.js";

/** A page fits a phone's screen, and is within Discord's limits whatever its notes. */
const PAGE_LIMITS = { lineCount: 12, length: 1500, emojiCount: 60 };

function formatSquare(layout: Layout, square: number, formatter: MessageFormatter): LocalizableText | undefined {
  const to = findJumpFrom(layout, square)?.[1];
  const note = layout.notes[square];
  const parts = [
    ...(to === undefined
      ? []
      : [
          markdown`${formatter.formatEmoji(getJumpEmoji(square, to))}${to < square ? t`down to ${to}` : t`up to ${to}`}`,
        ]),
    ...(isStop(layout, square) ? [markdown`${formatter.formatEmoji("🛑")}${t`stop`}`] : []),
    ...(note ? [markdown`“${formatUserNote(note)}”`] : []),
  ];
  return parts.length > 0 ? markdown`**${square}** ${joinText(parts, formatter.separator)}` : undefined;
}

/** Returns as many of `squares` as fit on one page. */
function takePage(layout: Layout, squares: readonly number[], formatter: MessageFormatter): number[] {
  let text = "";
  return squares.slice(0, PAGE_LIMITS.lineCount).filter((square, index) => {
    text += renderMarkdown(formatSquare(layout, square, formatter)!);
    return index === 0 || (text.length <= PAGE_LIMITS.length && countEmoji(text) <= PAGE_LIMITS.emojiCount);
  });
}

/** Lists the tasks, jumps and stops from `firstSquare` on. `ownSquare` is the caller's. */
export function renderTaskList(match: RaceMatch, firstSquare: number, ownSquare?: number): MessageTemplate {
  const { layout } = match.board;
  const measurer = new MessageFormatter(match.options.style);
  const squares = Array.from({ length: layout.size }, (_, index) => index + 1).filter((square) =>
    formatSquare(layout, square, measurer),
  );
  if (squares.length === 0) return createEphemeralReply(t`This board has no tasks, snakes or ladders yet.`);
  const start = Math.min(squares.filter((square) => square < firstSquare).length, squares.length - 1);
  const page = takePage(layout, squares.slice(start), measurer);
  const [previous, next] = [
    takePage(layout, squares.slice(0, start).reverse(), measurer).at(-1),
    squares[start + page.length],
  ];
  const formatText = (formatter: MessageFormatter): LocalizableText =>
    joinLines([
      t`**Squares ${page[0]!} to ${page.at(-1)!}** of ${layout.size}`,
      ...page.map(
        (square) =>
          markdown`${formatSquare(layout, square, formatter)!}${square === ownSquare ? markdown` ← ${t`**you are here**`}` : ""}`,
      ),
    ]);
  const buttons = [
    ...(previous ? [createMatchButton(match, t`Previous`, "tasks", false, { square: previous })] : []),
    ...(next ? [createMatchButton(match, t`Next`, "tasks", false, { square: next })] : []),
  ];
  return { text: createTextRenderer(match.options.style, formatText), mode: "ephemeral", buttons };
}
