/** Maps squares to rows of alternating direction, starting at the bottom left. */
export class Grid {
  readonly size: number;
  readonly columns: number;
  readonly rows: number;

  /** Near-square, at most `maxColumns` wide, with one extra column if that leaves fewer gaps in the top row. */
  constructor(size: number, maxColumns = Number.POSITIVE_INFINITY) {
    const side = Math.ceil(Math.sqrt(size));
    const countGaps = (columns: number): number => Math.ceil(size / columns) * columns - size;
    const isWider = countGaps(side + 1) < countGaps(side) && side + 1 <= 1.5 * Math.ceil(size / (side + 1));
    this.size = size;
    this.columns = Math.min(maxColumns, isWider ? side + 1 : side);
    this.rows = Math.ceil(size / this.columns);
  }

  getCell(square: number): { row: number; column: number } {
    const row = Math.floor((square - 1) / this.columns);
    const offset = (square - 1) % this.columns;
    return { row, column: row % 2 === 0 ? offset : this.columns - 1 - offset };
  }

  /** Returns a number above `size` for a gap in the top row. */
  getSquare(row: number, column: number): number {
    return row * this.columns + (row % 2 === 0 ? column + 1 : this.columns - column);
  }

  /** Returns the squares of `row` from left to right. */
  getRowSquares(row: number): number[] {
    const squares: number[] = [];
    for (let column = 0; column < this.columns; column++) squares.push(this.getSquare(row, column));
    return squares;
  }
}
