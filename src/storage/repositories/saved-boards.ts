import type { BoardConfig } from "../../boards/board-config.js";
import { isBuiltIn } from "../../boards/built-in.js";
import { normalizeName } from "../../boards/names.js";
import { hashToInteger } from "../../common/hash.js";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { createWrite, getRecordKey } from "../database/record.js";
import type { LoadedRecord } from "../database/store.js";
import { SAVED_BOARD, SAVED_BOARD_DEFAULTS, SAVED_BOARD_INDEX, type SavedBoard } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";

const MAX_SAVED_BOARDS = 100;

type Head = typeof SAVED_BOARD_DEFAULTS.defaultValue;
type Index = typeof SAVED_BOARD_INDEX.defaultValue;

export function getSavedBoardId(guildId: string, name: string): string {
  return `${guildId}:${hashToInteger(normalizeName(name)).toString(36)}`;
}

/** Returns the index with `added` in it, sorted by name. */
function addToIndex({ boards }: Index, added: readonly SavedBoard[]): Index {
  const rows = added.map(({ name, layout }) => ({ name, size: layout.size, jumpCount: layout.jumps.length }));
  const byKey = new Map([...boards, ...rows].map((row) => [normalizeName(row.name), row]));
  return { boards: [...byKey.keys()].sort().map((key) => byKey.get(key)!) };
}

/** Requires the guild's lock. First moves any `unmigratedBoards` to their own keys, atomically. */
async function loadHead(
  { store, scope: { guildId } }: UnitOfWork,
  resetIfCorrupt = false,
): Promise<LoadedRecord<Head>> {
  const head = await store.load(SAVED_BOARD_DEFAULTS, guildId, resetIfCorrupt);
  const { unmigratedBoards, ...value } = head.value;
  if (!unmigratedBoards) return head;
  await store.write([
    ...head.replace(value),
    createWrite(SAVED_BOARD_INDEX, guildId, addToIndex(SAVED_BOARD_INDEX.defaultValue, unmigratedBoards)),
    ...unmigratedBoards.map((board) => createWrite(SAVED_BOARD, getSavedBoardId(guildId, board.name), { board })),
  ]);
  return { ...head, value };
}

/** Must precede any other read of saved boards. It takes the guild's lock, so that a migration runs only once. */
export async function readDefaultBoardName(unitOfWork: UnitOfWork): Promise<string | undefined> {
  return (await unitOfWork.withGuildLock(() => loadHead(unitOfWork))).value.defaultName;
}

export async function listBoards(unitOfWork: UnitOfWork): Promise<Index & Head> {
  const defaultName = await readDefaultBoardName(unitOfWork);
  return { defaultName, ...(await unitOfWork.store.read(SAVED_BOARD_INDEX, unitOfWork.scope.guildId)) };
}

async function requireBoard({ store, scope }: UnitOfWork, name: string): Promise<SavedBoard> {
  const { board } = await store.read(SAVED_BOARD, getSavedBoardId(scope.guildId, name));
  if (board) return board;
  throw new Refusal(t`There is no saved board called **${name}**. See \`/snl boards list\` for the names.`);
}

export async function readBoard(unitOfWork: UnitOfWork, name: string): Promise<SavedBoard> {
  await readDefaultBoardName(unitOfWork);
  return requireBoard(unitOfWork, name);
}

/** `confirm` receives the board that would be overwritten, if any, and may throw. */
export function saveBoard(
  unitOfWork: UnitOfWork,
  name: string,
  config: BoardConfig,
  confirm: (previous?: SavedBoard) => void,
): Promise<void> {
  const { store, scope, now } = unitOfWork;
  if (isBuiltIn(normalizeName(name))) throw new Refusal(t`**${name}** is a built-in board. Pick another name.`);
  return unitOfWork.withGuildLock(async () => {
    const head = await loadHead(unitOfWork, true);
    const index = await store.load(SAVED_BOARD_INDEX, scope.guildId, true);
    const record = await store.load(SAVED_BOARD, getSavedBoardId(scope.guildId, name), true);
    const previous = record.value.board;
    confirm(previous);

    const board = {
      name,
      layout: config.layout,
      rules: config.rules,
      revision: Math.max(now, (previous?.revision ?? 0) + 1),
    };
    const updatedIndex = addToIndex(index.value, [board]);
    if (updatedIndex.boards.length > MAX_SAVED_BOARDS) {
      throw new Refusal(
        t`This server has ${MAX_SAVED_BOARDS} boards, the most it can. Use \`/snl boards delete\` first.`,
      );
    }
    const defaultName = previous && head.value.defaultName === previous.name ? name : head.value.defaultName;
    await unitOfWork.write([
      ...head.replace({ defaultName }),
      ...index.replace(updatedIndex),
      ...record.replace({ board }),
    ]);
  });
}

export function deleteBoard(
  unitOfWork: UnitOfWork,
  name: string,
  confirm: (board: SavedBoard) => void,
): Promise<SavedBoard> {
  const { store, scope } = unitOfWork;
  const id = getSavedBoardId(scope.guildId, name);
  return unitOfWork.withGuildLock(async () => {
    const head = await loadHead(unitOfWork);
    const index = await store.load(SAVED_BOARD_INDEX, scope.guildId);
    const board = await requireBoard(unitOfWork, name);
    confirm(board);
    await unitOfWork.write([
      ...head.replace(head.value.defaultName === board.name ? {} : head.value),
      ...index.replace({ boards: index.value.boards.filter((row) => row.name !== board.name) }),
      // A write cannot delete, so the board is emptied with the rest and only then removed.
      createWrite(SAVED_BOARD, id, {}),
    ]);
    await store.delete([getRecordKey(SAVED_BOARD, id)]);
    return board;
  });
}

/** An undefined `name` clears the default. Resolves to the previous and the new default. */
export function setDefaultBoard(unitOfWork: UnitOfWork, name: string | undefined): Promise<[string?, string?]> {
  return unitOfWork.withGuildLock(async () => {
    const head = await loadHead(unitOfWork);
    const defaultName = name === undefined ? undefined : (await requireBoard(unitOfWork, name)).name;
    await unitOfWork.write(head.replace({ defaultName }));
    return [head.value.defaultName, defaultName];
  });
}
