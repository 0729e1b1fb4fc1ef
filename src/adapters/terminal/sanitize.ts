const BOT_TOKEN = /[\w-]{20,}\.[\w-]{5,}\.[\w-]{20,}/g;
const SECRET_SETTING = /((?:token|password|snl_store)\s*=)(?!your-token).*/gi;
/** Matches a URL from its user name on, unless that is only a host and a port. The password may be truncated. */
const URL_CREDENTIALS = /(?<!sqlite)(:\/\/)(?!user:password@)(?:.*@|[^\s/[]*:(?!\d+(?:[/\s:]|$))\S*)/g;

/** Replaces the control characters in `text`, which a terminal would interpret, except newline and tab. */
export function stripControlCharacters(text: string): string {
  return text.replace(/[^\P{Control}\n\t]|\p{Bidi_Control}/gu, "\ufffd");
}

/** Apply to any output that echoes an argument or a line of a file, either of which may be a misplaced secret. */
export function redactSecrets(text: string): string {
  return text.replace(BOT_TOKEN, "…").replace(SECRET_SETTING, "$1…").replace(URL_CREDENTIALS, "$1…");
}
