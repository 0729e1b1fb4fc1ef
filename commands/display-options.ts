import { createChoiceOption } from "../src/interactions/options.js";
import { PACES, STYLES } from "../src/match/core/schemas.js";
import { t } from "../src/text/localizable-text.js";

export const styleOption = createChoiceOption(t`How the board is shown`, STYLES);
export const paceOption = createChoiceOption(t`slow posts and pings every turn, and waits 12 hours for it`, PACES);
