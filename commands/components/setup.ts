import { BUILT_IN_BOARDS, isBuiltIn } from "../../src/boards/built-in.js";
import { TOGGLE_RULES } from "../../src/engine/rules.js";
import { boardOption, resolveBoardOption } from "../../src/interactions/board-option.js";
import { defineCommand } from "../../src/interactions/command.js";
import { createChoiceOption, createIntegerOption, createMultipleChoiceOption } from "../../src/interactions/options.js";
import type { Modal, ModalField } from "../../src/interactions/reply.js";
import { getLastCustomBoard } from "../../src/match/core/board-history.js";
import { requireMatchById } from "../../src/match/core/guards.js";
import { PACES, STYLES } from "../../src/match/core/schemas.js";
import { getComputerSeatIds, planAddJumpToClassic, planSetup, requireSetupMatch } from "../../src/match/setup.js";
import { MAX_COMPUTERS } from "../../src/match/turns/seats.js";
import type { TurnMatch } from "../../src/match/turns/state.js";
import { readChannel, updateChannel } from "../../src/storage/repositories/channel.js";
import { listBoards } from "../../src/storage/repositories/saved-boards.js";
import { type LocalizableText, markdown, t } from "../../src/text/localizable-text.js";
import { describeRules, formatBoardTitle } from "../../src/views/core/board-summary.js";
import { renderBoardEdit } from "../../src/views/edits.js";
import { getReplyMode } from "../../src/views/turns/event-messages.js";

const KEEP_BOARD = "-";
const MAX_CHOICES = 25;

export const setupCommand = defineCommand({
  name: "setup",
  description: t`Setup`,
  options: {
    board: boardOption,
    style: createChoiceOption(t`Style`, STYLES),
    pace: createChoiceOption(t`Pace`, PACES),
    computers: createIntegerOption(t`Computers`, { min: 0, max: MAX_COMPUTERS }),
    rules: createMultipleChoiceOption(t`House rules`, TOGGLE_RULES),
  },
  isComponentOnly: true,
  customIdFields: ["matchId"],
  async run(
    { board: name = KEEP_BOARD, computers, rules: enabledRules, ...displayOptions },
    { actor, unitOfWork, interactionType, source, customIdArguments: { matchId } },
  ) {
    const record = await readChannel(unitOfWork);
    const match = requireSetupMatch(record, actor, matchId);
    if (interactionType === "button")
      return createSetupModal(
        match,
        record.boardHistory.length > 0,
        (await listBoards(unitOfWork)).boards.map((board) => board.name),
      );

    const selected = name === KEEP_BOARD ? undefined : await resolveBoardOption(name, unitOfWork);
    const update = await updateChannel(unitOfWork, (channel) => {
      const { rules } = requireMatchById(channel, matchId).board;
      // A built-in board has no rules of its own, so the match keeps its rules.
      const board = selected
        ? { ...selected, ...(isBuiltIn(name) && { rules }) }
        : name === KEEP_BOARD
          ? undefined
          : getLastCustomBoard(channel);
      return planSetup(channel, actor, displayOptions, { board, computerCount: computers, enabledRules });
    });
    return {
      ...renderBoardEdit(update, t`**${actor.name}** set the game up on ${formatBoardTitle(update.match.board)}.`),
      mode: getReplyMode(source),
    };
  },
});

function createSetupModal(match: TurnMatch, hasBoardHistory: boolean, savedNames: string[]): Modal {
  const toChoices = (values: readonly string[]): ModalField["choices"] =>
    values.map((value) => ({ value, label: markdown`${value}` }));
  const createField = (
    option: string,
    label: LocalizableText,
    value: string,
    choices: ModalField["choices"],
  ): ModalField => ({ kind: "choice", option, label, value, choices });
  const builtIn = Object.entries(BUILT_IN_BOARDS).flatMap(([value, description]) =>
    value !== "last" || hasBoardHistory ? { value, label: markdown`${value}: ${description}` } : [],
  );
  const boards = [
    { value: KEEP_BOARD, label: t`Keep this board` },
    ...builtIn,
    ...toChoices(savedNames.filter((name) => name !== KEEP_BOARD))!,
  ];
  const allEnabled = Object.fromEntries(TOGGLE_RULES.map((name) => [name, true]));
  const enabledRules = describeRules({ layout: match.board.layout, rules: { ...match.board.rules, ...allEnabled } });
  const paces = [
    { value: "live", label: t`live: everyone is here now` },
    { value: "slow", label: t`slow: a ping for every turn` },
  ];
  return {
    mode: "modal",
    customId: { commandName: "setup", customIdArguments: { matchId: match.id } },
    title: t`Setup`,
    fields: [
      createField("board", t`Board`, KEEP_BOARD, boards.slice(0, MAX_CHOICES)),
      createField("style", t`Style`, match.options.style, toChoices(STYLES)),
      createField("pace", t`Pace`, match.options.pace, paces),
      createField(
        "computers",
        t`Computers`,
        String(getComputerSeatIds(match).length),
        toChoices([...Array(MAX_COMPUTERS + 1).keys()].map(String)),
      ),
      {
        kind: "checkboxes",
        option: "rules",
        label: t`House rules`,
        value: TOGGLE_RULES.filter((name) => match.board.rules[name]).join(),
        choices: TOGGLE_RULES.map((value) => ({ value, label: markdown`${value}: ${enabledRules[value]}` })),
      },
    ],
  };
}

export const keepClassicCommand = defineCommand({
  name: "classic",
  description: t`Keep classic`,
  options: {},
  isComponentOnly: true,
  customIdFields: ["matchId", "from", "to"],
  async run(_, { actor, unitOfWork, source, customIdArguments: { matchId, from = 0, to = 0 } }) {
    const update = await updateChannel(unitOfWork, (channel) => {
      requireMatchById(channel, matchId);
      return planAddJumpToClassic(channel, actor, [from, to]);
    });
    return {
      ...renderBoardEdit(update, t`That is the classic board now, with your jump from ${from} to ${to}.`),
      mode: getReplyMode(source),
    };
  },
});
