import { strToU8, zipSync } from "fflate";

/** Creates a minimal .xlsx file. `sheets` maps each sheet name to its rows; `extraFiles` adds ZIP entries. */
export function createWorkbook(sheets, extraFiles = {}) {
  const formatCell = (value, column, row) =>
    `<c r="${"ABCDEFGHI"[column]}${row}"${/^#.*!$/.test(value) ? ` t="e"><v>${value}</v>` : typeof value === "string" ? ` t="inlineStr"><is><t>${value}</t></is>` : `><v>${value}</v>`}</c>`;
  const formatRows = (rows) =>
    rows.map(
      (cells, index) =>
        `<row r="${index + 1}">${cells.map((value, column) => formatCell(value, column, index + 1)).join("")}</row>`,
    );
  const mapSheets = (formatSheet) =>
    Object.entries(sheets).map(([name, rows], index) => formatSheet(index + 1, name, rows));
  const relationshipsUri = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const files = [
    [
      "xl/workbook.xml",
      `<workbook xmlns:r="${relationshipsUri}"><sheets>${mapSheets((id, name) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`).join("")}</sheets></workbook>`,
    ],
    [
      "xl/_rels/workbook.xml.rels",
      `<Relationships>${mapSheets((id) => `<Relationship Id="r${id}" Type="${relationshipsUri}/worksheet" Target="worksheets/sheet${id}.xml"/>`).join("")}</Relationships>`,
    ],
    ...mapSheets((id, _, rows) => [
      `xl/worksheets/sheet${id}.xml`,
      `<worksheet><sheetData>${formatRows(rows).join("")}</sheetData></worksheet>`,
    ]),
  ];
  return zipSync({ ...Object.fromEntries(files.map(([path, xml]) => [path, strToU8(xml)])), ...extraFiles });
}

/** The jumps that every entry of `PLAIN_FORMATS` and `MULTILINE_FORMATS` parses to. */
export const JUMPS = [
  [5, 25],
  [12, 44],
  [33, 8],
  [60, 91],
  [95, 71],
];

export const JUMPS_WITH_NOTES = [
  [5, 25, "Crème brûlée"],
  [12, 44, "Won 2 games, then 3"],
  [33, 8, "Overslept"],
  [60, 91],
  [95, 71, "Nearly"],
];

export const PLAIN_FORMATS = {
  "one to a line": "5 -> 25\n12 to 44\n\n33 → 8\n60-91\n95 – 71\n",
  "bare numbers": "5 25\n12\t44\n33,8\n60,91\n95 71",
  colons: "33:8,95:71,5:25,12:44,60:91\n",
  commands: "ladder 5 25\nLadder 12 44\nSNAKE 33 8\nladder 60 91\nsnake 95 71\n",
  "slash commands":
    "/snl ladder bottom:5 top:25\n/snl ladder top:44 bottom:12\n/snl snake tail:8 head:33\n/snl ladder 60 91\n/snl snake 95 71",
  labels: "Snakes: 33-8, 95-71\nLadders: 5-25, 12-44, 60-91\n",
  sentences: "Ladder from 5 to 25 and 12 to 44, snake from 33 down to 8. Ladder 60-91, snake 95-71",
  "a dictionary": "{5: 25, 12: 44, 33: 8, 60: 91, 95: 71}",
  "Python source": "snakes = {33: 8, 95: 71}\nladders = [(5, 25), (12, 44), (60, 91)]\n",
  "JSON pairs": "[[5, 25], [12, 44], [33, 8], [60, 91], [95, 71]]",
  "JSON maps": '{"snakes": {"33": 8, "95": 71}, "ladders": {"5": 25, "12": "44", "60": 91}}',
  "JSON objects": `{
    "name": "Round 7",
    "snakes": [{ "tail": "8", "head": "33" }, { "head": 95, "tail": 71 }],
    "ladders": [{ "start": 5, "end": 25 }, { "top": 44, "bottom": 12 }, { "to": 91, "from": 60 },]
  }`,
  "wrapped JSON": '{"size": 100, "board": {"jumps": ["5-25", "12-44", [33, 8], [60, 91], {"from": 95, "to": 71}]}}',
};

/** Formats that cannot be flattened to one line. */
export const MULTILINE_FORMATS = {
  "loose pairs": "5, 25\n12;44\n33 | 8\n60/91\n(95, 71)",
  "titles, headings and comments":
    "Round 7\nMade 2030-01-02\n\n# ours\nLadders\n1. 5 -> 25\n2. 12 -> 44 // long\n3. 60 -> 91\nSnakes:\n- 33 -> 8\n- 95 -> 71\n",
  "columns in another order":
    "id\tType\tEnd\tStart square\n1\tladder\t25\t5\n2\tladder\t44.0\t12\n3\tsnake\t8\t33\n4\t\t91\t60\n5\tSnake\t71\t95\n",
  "columns side by side": "Snake head,Snake tail,Ladder bottom,Ladder top\n33,8,5,25\n95,71,12,44\n,,60,91\n",
};

export const FORMATS_WITH_NOTES = {
  "a sheet": 'from,to,note\n5,25,Crème brûlée\n12,44,"Won 2 games, then 3"\n33,8,Overslept\n60,91,\n95,71,Nearly\n',
  "a spreadsheet's export":
    "\ufeffClub board;;\r\n;;\r\nFrom;To;Note\r\n5;25;Crème brûlée\r\n12;44;Won 2 games, then 3\r\n;;\r\n33;8;Overslept\r\n60;91;\r\n95;71;Nearly\r\n",
};

export const BOARD_WITH_FIVE_ERRORS = "33 8\n33 50\n100 4\n70 170\nsnake 6 60\n17\n";
