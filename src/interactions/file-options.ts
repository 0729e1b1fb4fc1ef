import { Refusal } from "../engine/refusal.js";
import { formatInlineCode, type LocalizableText, t } from "../text/localizable-text.js";
import type { Option } from "./options.js";
import type { Attachment } from "./reply.js";

/** For all of a message's images. Discord's limit on a request is 25 MiB. */
const MAX_TOTAL_IMAGE_MIB = 24;
const IMAGE_SIGNATURES = { png: /^\x89PNG\r\n/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

/** The adapter downloads the file first, and passes its bytes or a `Refusal`. */
export function createFileOption(description: LocalizableText, checkSize: (bytes: number) => void): Option<Uint8Array> {
  return {
    kind: "file",
    description,
    checkSize,
    parse(raw, name) {
      if (raw instanceof Uint8Array) return raw;
      throw raw instanceof Refusal ? raw : new Refusal(t`Give ${formatInlineCode(name)} as a file.`);
    },
  };
}

export function checkTotalImageSize(byteCount: number): void {
  if (byteCount <= MAX_TOTAL_IMAGE_MIB * 2 ** 20) return;
  throw new Refusal(
    t`A claim's images may have ${MAX_TOTAL_IMAGE_MIB} MiB in all. Make them smaller, or add some in a further claim.`,
  );
}

export function checkImageSize(byteCount: number, maxBytes: number): void {
  if (byteCount > maxBytes)
    throw new Refusal(
      t`That image is over ${Math.floor(maxBytes / 2 ** 20)} MiB. Crop it or save it smaller, and try again.`,
    );
}

/** An image that is reposted unchanged, under the option's name. */
export function createImageOption(description: LocalizableText): Option<Attachment> {
  const bytes = createFileOption(description, checkTotalImageSize);
  return {
    kind: "file",
    description,
    checkSize: checkTotalImageSize,
    isReposted: true,
    parse(raw, name) {
      const data = bytes.parse(raw, name);
      const start = Buffer.from(data.subarray(0, 12)).toString("latin1");
      const format = Object.entries(IMAGE_SIGNATURES).find(([, pattern]) => pattern.test(start))?.[0];
      if (!format) throw new Refusal(t`That is not an image that I can show. Attach a PNG, JPEG, GIF or WebP.`);
      return { name: `${name}.${format}`, type: `image/${format}`, data };
    },
  };
}
