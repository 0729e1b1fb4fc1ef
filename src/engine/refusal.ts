import { type LocalizableText, markdown } from "../text/localizable-text.js";
import { renderPlainText } from "../text/render.js";

/** A caller error. `message` states the cause and the remedy, and no state has changed. */
export class Refusal extends Error {
  override name = "Refusal";
  /** The localizable form of `message`. */
  readonly text: LocalizableText;

  /** A string `reason` is not localized: it is for the library and the command line, which are in English. */
  constructor(reason: LocalizableText | string) {
    super(typeof reason === "string" ? reason : renderPlainText(reason));
    this.text = typeof reason === "string" ? markdown`${reason}` : reason;
  }
}
