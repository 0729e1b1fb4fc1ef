import { NO_CHOICE } from "../../interactions/options.js";
import type { Modal, ModalField } from "../../interactions/reply.js";

/** Reads a modal's fields by line. A required field consumes lines until an empty one; any other consumes one. */
export class ModalPrompt {
  readonly customId: string;
  readonly values: Record<string, string> = {};
  readonly #fields: ModalField<string>[];

  constructor({ customId, fields }: Modal<string>) {
    this.customId = customId;
    this.#fields = [...fields];
  }

  /** The prompt for the current field, or `undefined` once all fields are complete. */
  get fieldPrompt(): string | undefined {
    const [field] = this.#fields;
    if (!field) return undefined;
    const { label, hint, value = "", choices, isRequired, kind } = field;
    if (isRequired) return `${value}\nType the whole new board, then an empty line. ${hint}\n`;
    const inputHint = choices
      ? choices.map((choice) => choice.value).join(", ") +
        (kind === "checkboxes" ? `: any of them, or ${NO_CHOICE}` : "")
      : kind === "file"
        ? `${hint}: its path`
        : hint;
    return `${label}${inputHint ? ` (${inputHint})` : ""}. Enter ${value ? `keeps ${value}` : "skips it"}.\n`;
  }

  /** Whether a required field has no value. */
  get isMissingRequiredField(): boolean {
    return this.#fields.some(({ isRequired, option }) => isRequired && !(option in this.values));
  }

  /** Stores `line` in the current field, and returns whether that field accepts more lines. */
  consumeLine(line: string): boolean {
    const { option, isRequired, value } = this.#fields[0]!;
    if (isRequired && line !== "") {
      this.values[option] = option in this.values ? `${this.values[option]}\n${line}` : line;
      return true;
    }
    if (this.isMissingRequiredField) return false;
    if (!isRequired && (line || value)) this.values[option] = line || value!;
    this.#fields.shift();
    return false;
  }
}
