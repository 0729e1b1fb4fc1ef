import path from "node:path";
import { Refusal } from "../../engine/refusal.js";

export interface StoreAddress {
  kind: "sqlite" | "postgres";
  url: string;
  /** An absolute path, or a URL without its credentials. */
  location: string;
}

/** `name` is the setting or argument that supplied `url`. Errors never include `url`, which may hold a password. */
export function parseStoreUrl(url: string, name: string, pathModule: typeof path.posix = path): StoreAddress {
  const filePath = /^sqlite:\/\/(.+)/.exec(url)?.[1];
  if (filePath && filePath !== ":memory:" && !filePath.includes("://")) {
    // The third slash of sqlite:///D:/games belongs to the URL, not to a Windows path.
    const location = pathModule.resolve(pathModule.sep === "\\" ? filePath.replace(/^\/(?=[a-z]:)/i, "") : filePath);
    return { kind: "sqlite", url, location };
  }
  // The socket form, postgres://user@/database, does not parse as a URL until it has a host.
  const urlWithHost = url.replace(/^([^/]+\/\/[^/?#]*@)(?=[/?]|$)/, "$1localhost");
  if (/^postgres(ql)?:\/\//.test(url) && URL.canParse(urlWithHost)) {
    const parsed = new URL(urlWithHost);
    const { protocol, host, pathname, search, hash } = parsed;
    // An @ after the host means that an unencoded / ? or # in the password ended the authority early.
    if (!`${pathname}${search}${hash}`.includes("@")) {
      return { kind: "postgres", url, location: `${protocol}//${urlWithHost === url ? host : ""}${pathname}` };
    }
  }
  throw new Refusal(
    `${name} must look like sqlite://data/snl.sqlite or postgres://user:password@host/database, ` +
      "with any special character in the password percent-encoded.",
  );
}
