import type { TileSet } from "../../images/tile-names.js";
import type { TextOptions, TextRenderer } from "../../interactions/reply.js";
import type { Seat, Style } from "../../match/core/schemas.js";
import { createRawMarkdown, type LocalizableText, type TemplateValue, t } from "../../text/localizable-text.js";
import { stripEmoji, truncateText } from "../../text/user-text.js";
import { getEmojiToken, getSeatName } from "./tokens.js";

const MINIMAL_USER_TEXT_LENGTH = 100;

/**
 * Formats a message at one truncation level. Level 1 omits older moves, level 2 also limits the board's rows, and level
 * 3 keeps only the result line, the task and whose turn it is.
 */
export class MessageFormatter {
  readonly style: Style;
  readonly tileSet?: TileSet;
  readonly isAscii: boolean;
  readonly omitsOlderMoves: boolean;
  readonly limitsBoardRows: boolean;
  readonly isMinimal: boolean;

  constructor(style: Style, { truncationLevel, tileSet }: TextOptions = { truncationLevel: 0 }) {
    this.style = style;
    this.tileSet = tileSet;
    this.isAscii = style === "ascii";
    this.omitsOlderMoves = truncationLevel > 0;
    this.limitsBoardRows = truncationLevel > 1;
    this.isMinimal = truncationLevel > 2;
  }

  /** Clients render at most ten rows of emoji. */
  get maxRows(): number {
    return this.isMinimal ? 1 : this.limitsBoardRows ? 4 : this.isAscii ? 13 : 10;
  }

  get separator(): string {
    return this.isAscii ? ", " : " · ";
  }

  formatPath(...squares: number[]): LocalizableText {
    return createRawMarkdown(squares.join(this.isAscii ? "->" : "→"));
  }

  formatName(seat: Seat, maxLength = Number.POSITIVE_INFINITY): TemplateValue {
    const name = getSeatName(seat);
    if (typeof name !== "string") return name;
    return (
      (this.omitsOlderMoves
        ? truncateText(stripEmoji(name).trim(), Math.min(maxLength, 12))
        : truncateText(name, maxLength)) || t`Player ${seat.id}`
    );
  }

  shortenUserText(text: string): string {
    return this.isMinimal ? truncateText(text, MINIMAL_USER_TEXT_LENGTH) : text;
  }

  /** The emoji and a space, where the style has emoji. */
  formatEmoji(emoji: string): LocalizableText {
    return createRawMarkdown(this.isAscii ? "" : `${emoji} `);
  }

  formatToken(player: number): LocalizableText {
    return this.formatEmoji(getEmojiToken(player));
  }
}

export function createTextRenderer(
  style: Style,
  formatText: (formatter: MessageFormatter) => LocalizableText,
): TextRenderer {
  return (options) => formatText(new MessageFormatter(style, options));
}
