import type { BoardConfig } from "../../boards/board-config.js";
import { memoizeByIdentity } from "../../common/memoize.js";
import { START } from "../../engine/board.js";
import { Grid } from "../../engine/grid.js";
import { getMarkedTaskSquares, type Layout } from "../../engine/layout.js";
import { getTile, getTileNames, type Tile, type TileSet } from "../../images/tile-names.js";
import { BLOCK_SEPARATOR } from "../../interactions/reply.js";
import {
  createRawMarkdown,
  formatSubtext,
  joinParagraphs,
  joinSentences,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { formatHouseRules, formatJumpList } from "./board-summary.js";
import {
  type BoardTheme,
  createAsciiTheme,
  createTileTheme,
  createUnicodeTheme,
  formatAsciiSquare,
} from "./board-themes.js";
import type { MessageFormatter } from "./message-formatter.js";

export interface GridView {
  layout: Layout;
  occupants: ReadonlyMap<number, readonly number[]>;
  /** The square to keep in view, if the board has more than `maxRows` rows. */
  focusSquare: number;
  maxRows: number;
  /** A seat whose own token shows even on a shared square. */
  highlightedSeat?: number;
  /** Explain the symbols of an ASCII board. */
  showsLegend?: boolean;
  hasProbabilities?: boolean;
}

/** A board in one theme, without tokens. Only the rows that have a token are rendered again. */
interface BoardTemplate {
  theme: BoardTheme;
  grid: Grid;
  rows: { squares: number[]; cells: string[]; text: string }[];
}

function createTemplate({ size }: Layout, theme: BoardTheme): BoardTemplate {
  const grid = new Grid(size, theme.maxColumns);
  const rows = Array.from({ length: grid.rows }, (_, row) => {
    const squares = grid.getRowSquares(row);
    const cells = squares.map(theme.formatSquare);
    return { squares, cells, text: theme.formatRow(cells, squares) };
  });
  return { theme, grid, rows };
}

const getUnicodeTemplate = memoizeByIdentity((layout: Layout) => createTemplate(layout, createUnicodeTheme(layout)));
const getAsciiTemplate = memoizeByIdentity((layout: Layout) => createTemplate(layout, createAsciiTheme(layout)));
const tileTemplates = new WeakMap<Layout, BoardTemplate & { emoji: object }>();

/** Returns `undefined`, and requests the tiles, if any is missing. */
function getTileTemplate(layout: Layout, tileSet: TileSet | undefined): BoardTemplate | undefined {
  if (!tileSet) return undefined;
  const emoji = tileSet.getEmoji();
  if (tileTemplates.get(layout)?.emoji !== emoji) {
    const missingNames = getTileNames(layout).filter((name) => !emoji.has(name));
    if (missingNames.length > 0) {
      tileSet.requestTiles(missingNames);
      return undefined;
    }
    tileTemplates.set(layout, { ...createTemplate(layout, createTileTheme(layout, emoji)), emoji });
  }
  return tileTemplates.get(layout);
}

/** In ASCII, `footer` shares the board's code block. */
export function renderTextBoard(
  { style, tileSet }: MessageFormatter,
  view: GridView,
  footer: LocalizableText[] = [],
): LocalizableText[] {
  if (style === "picture") return [];
  if (style === "ascii") {
    const rows = createRawMarkdown(renderRows(getAsciiTemplate(view.layout), view));
    return [
      markdown`\`\`\`\n${joinParagraphs([rows], view.showsLegend ? [...formatAsciiLegend(view), ...(view.hasProbabilities ? [t`% is the chance of winning`] : [])] : [], footer)}\n\`\`\``,
    ];
  }
  const tiles = getTileTemplate(view.layout, tileSet);
  const rows = renderRows(tiles ?? getUnicodeTemplate(view.layout), view);
  return [createRawMarkdown(tiles ? BLOCK_SEPARATOR + rows + BLOCK_SEPARATOR : rows)];
}

/** The house rules, and for an emoji board the key to its tiles or, without tiles, the list of its jumps. */
export function formatBoardDetails(board: BoardConfig, formatter: MessageFormatter): LocalizableText[] {
  const { layout } = board;
  if (formatter.style !== "emoji") return formatHouseRules(board);
  if (!getTileTemplate(layout, formatter.tileSet))
    return [...formatJumpList(layout, formatter), ...formatHouseRules(board)];
  const key = [
    ...(layout.jumps.length > 0 ? [t`Red is a snake and green a ladder, numbered by where it leads.`] : []),
    ...(getMarkedTaskSquares(layout).length > 0 ? [t`Blue is a task.`] : []),
    ...(layout.stops ? [t`Yellow is a stop.`] : []),
  ];
  return [...(key.length > 0 ? [formatSubtext(joinSentences(...key))] : []), ...formatHouseRules(board)];
}

function renderRows(
  { theme, grid, rows }: BoardTemplate,
  { occupants, highlightedSeat = 0, focusSquare, maxRows }: GridView,
): string {
  const occupiedRows = new Map<number, string[]>();
  for (const [square, players] of occupants) {
    if (square === START) continue;
    const { row, column } = grid.getCell(square);
    const player = players.includes(highlightedSeat) ? highlightedSeat : players.length === 1 && players[0];
    occupiedRows.getOrInsertComputed(row, () => rows[row]!.cells.slice())[column] = player
      ? theme.formatToken(player)
      : theme.sharedSquare;
  }
  const rowCount = Math.min(grid.rows, maxRows);
  // Two thirds of the rows are ahead of the token.
  const firstRow = Math.max(
    0,
    Math.min(grid.rows - rowCount, grid.getCell(focusSquare).row - Math.floor(rowCount / 3)),
  );
  // Concatenates, because `join` would copy the board once more.
  let text = "";
  for (let row = firstRow + rowCount - 1; row >= firstRow; row--) {
    const cells = occupiedRows.get(row);
    text += (text && "\n") + (cells ? theme.formatRow(cells, rows[row]!.squares) : rows[row]!.text);
  }
  return text;
}

/** Explains each kind of square by the nearest one ahead. */
function formatAsciiLegend({ layout, occupants, focusSquare }: GridView): LocalizableText[] {
  const squares = Array.from(
    { length: layout.size - 1 },
    (_, index) => ((focusSquare + index) % (layout.size - 1)) + 1,
  );
  const explain = (
    kind: Tile["kind"],
    describe: (symbol: LocalizableText, number: number) => LocalizableText,
    isWin = false,
  ): LocalizableText[] => {
    const square = squares.find(
      (each) => getTile(layout, each).kind === kind && isWin === (getTile(layout, each).number === layout.size),
    );
    return square
      ? [describe(createRawMarkdown(formatAsciiSquare(layout, square)), getTile(layout, square).number)]
      : [];
  };
  const isShared = [...occupants].some(([square, players]) => square > 0 && players.length > 1);
  return [
    ...explain("snake", (symbol, to) => t`${symbol} is a snake down to ${to}`),
    ...[false, true].flatMap((isWin) => explain("ladder", (symbol, to) => t`${symbol} is a ladder up to ${to}`, isWin)),
    ...explain("task", () => t`* is a task`),
    ...explain("stop", () => t`! is a stop`),
    ...(isShared ? [t`[+] is a shared square`] : []),
  ];
}
