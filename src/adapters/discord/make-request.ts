import type { RESTOptions } from "@discordjs/rest";
import { Headers, request } from "undici";
import { RetryableResponseError } from "./retry.js";

/**
 * The `makeRequest` option of @discordjs/rest for interaction responses. It throws for `retryUntil` to retry. The default
 * also returns an object with a getter, which makes V8 keep each request until a full garbage collection.
 */
export const makeRequest: RESTOptions["makeRequest"] = async (url, init) => {
  const { statusCode: status, headers: rawHeaders, body } = await request(url, init as Parameters<typeof request>[1]);
  const headers = new Headers(rawHeaders as Record<string, string>);
  if (status === 429 || status >= 500) {
    // Cloudflare's error pages are HTML.
    const error = (await body.json().catch(() => undefined)) ?? {};
    throw new RetryableResponseError(status, error, Number(headers.get("retry-after")));
  }
  const [arrayBuffer, json, text] = [() => body.arrayBuffer(), () => body.json(), () => body.text()];
  return { status, statusText: "", ok: status < 300, headers, body, bodyUsed: false, arrayBuffer, json, text };
};
