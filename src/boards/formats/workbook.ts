import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { Refusal } from "../../engine/refusal.js";
import { formatConjunction, t } from "../../text/localizable-text.js";
import type { ColumnChoices } from "./columns.js";
import { formatQuotedExcerpt, MAX_LINES, NO_HEADER_MESSAGE, type ParsedItem } from "./parsed-item.js";
import { findHeaderIndex, parseSheet } from "./sheet.js";
import { MAX_COLUMNS } from "./table.js";

const MAX_UNCOMPRESSED_MIB = 8;
const INVALID_WORKBOOK_MESSAGE = t`I cannot open that as a workbook. Save it as .xlsx or as CSV (UTF-8).`;

/** read-excel-file reads an error cell as an empty one, so this retypes those cells as text. */
function preserveErrorCells(file: Uint8Array): Uint8Array {
  let totalBytes = 0;
  // No entry is decompressed beyond the size that it declares.
  const entries = unzipSync(file, {
    filter: ({ originalSize }) => (totalBytes += originalSize) <= MAX_UNCOMPRESSED_MIB * 2 ** 20,
  });
  if (totalBytes > MAX_UNCOMPRESSED_MIB * 2 ** 20)
    throw new Refusal(
      t`That workbook unpacks to over ${MAX_UNCOMPRESSED_MIB} MiB. Save just the board's sheet, as CSV.`,
    );
  for (const [path, xml] of Object.entries(entries))
    if (path.includes("worksheets/"))
      entries[path] = strToU8(strFromU8(xml).replace(/(<(?:\w+:)?c\s[^>]*\bt=)["']e["']/g, '$1"str"'));
  return zipSync(entries, { level: 0 });
}

async function readSheets(file: Uint8Array): Promise<{ sheet: string; data: unknown[][] }[]> {
  try {
    return await readXlsxFile(new Blob([preserveErrorCells(file) as Uint8Array<ArrayBuffer>]));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(INVALID_WORKBOOK_MESSAGE);
  }
}

/** Parses the only sheet of the .xlsx `file` that has a known header or, failing that, the longest with any header. */
export async function parseWorkbook(file: Uint8Array, choices: ColumnChoices): Promise<ParsedItem[]> {
  const formatCell = (cell: unknown): string =>
    cell instanceof Date ? cell.toISOString().slice(0, 10) : `${(cell as string | null) ?? ""}`;
  const sheets = (await readSheets(file)).map(({ sheet, data }) => ({
    sheet,
    rows: data.slice(0, MAX_LINES + 1).map((cells) => cells.slice(0, MAX_COLUMNS).map(formatCell)),
  }));
  const findBoards = (acceptsUnknown: boolean): typeof sheets =>
    sheets.filter(({ rows }) => findHeaderIndex(rows, choices, acceptsUnknown) >= 0);
  const boards = findBoards(false);
  if (boards.length > 1)
    throw new Refusal(
      t`That workbook has boards on ${formatConjunction(boards.map(({ sheet }) => formatQuotedExcerpt(sheet)))}. Keep one of them.`,
    );
  const board = boards[0] ?? findBoards(true).sort((a, b) => b.rows.length - a.rows.length)[0];
  if (!board) throw new Refusal(NO_HEADER_MESSAGE);
  if (board.rows.length > MAX_LINES) throw new Refusal(t`A sheet may have at most ${MAX_LINES} rows.`);
  const rows = board.rows.map((cells, index) => ({ line: index + 1, cells }));
  const otherSheets = sheets.flatMap(({ sheet }) => (sheet === board.sheet ? [] : [{ line: 0, skipped: sheet }]));
  return [...parseSheet(rows, findHeaderIndex(board.rows, choices, true), choices), ...otherSheets];
}
