import { PassThrough } from "node:stream";
import { REST, type RESTOptions, type RequestData, RequestMethod } from "@discordjs/rest";
import { type APIInteractionResponse, RESTJSONErrorCodes, Routes } from "discord.js";
import FormData from "form-data";
import { Agent } from "undici";
import { MINUTE_MS } from "../../common/time.js";
import { RESPONSE_TIMEOUT_MS } from "../../interactions/dispatcher.js";
import { BandwidthEstimator } from "./bandwidth-estimator.js";
import { countFileBytes, type Payload } from "./encode.js";
import { makeRequest } from "./make-request.js";
import { retryUntil } from "./retry.js";

const TOKEN_LIFETIME_MS = 15 * MINUTE_MS;
/** undici's 4 s default would add a TLS handshake to most rolls. Cloudflare closes idle connections after 400 s. */
const KEEP_ALIVE_MS = 5 * MINUTE_MS;

const WITH_RESPONSE = new URLSearchParams({ with_response: "true" });
const REQUEST_TIMEOUT_MS = 15_000;
const RETRY_DELAY_MS = { callback: 20, webhook: 300 };
const MIN_TRANSFER_BYTES_PER_MS = 32;

/** Returns the timeout, in milliseconds, for downloading or uploading `byteCount` bytes. */
export function getTransferTimeout(byteCount: number): number {
  return REQUEST_TIMEOUT_MS + Math.ceil(byteCount / MIN_TRANSFER_BYTES_PER_MS);
}

/** The fields of an interaction that the callback and webhook routes require. */
export interface InteractionCredentials {
  id: string;
  applicationId: string;
  token: string;
  /** When Discord created the interaction, as a `performance.now()` value. */
  createdAt: number;
}

/** Sends interaction responses. Each route contains the interaction token, so the bot token is not sent. */
export class InteractionApi {
  readonly bandwidthEstimator = new BandwidthEstimator();
  /** Aborts file uploads and downloads only, not other requests. */
  readonly transferController = new AbortController();
  readonly #callbackRest: REST;
  /** Each webhook request sets its own timeout, from the size of its files. */
  readonly #webhookRest: REST;

  constructor(apiUrl: string | undefined) {
    const options: Partial<RESTOptions> = {
      // Its retries have no deadline.
      retries: 0,
      makeRequest,
      ...(apiUrl && { api: apiUrl }),
      // Only Node's global dispatcher follows its proxy settings.
      agent:
        process.env.NODE_USE_ENV_PROXY === "1"
          ? null
          : new Agent({ keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: 0 }),
      // These routes are exempt from the global rate limit.
      globalRequestsPerSecond: Number.POSITIVE_INFINITY,
      // Each follow-up creates a rate limit handler, which by default is retained for an hour.
      handlerSweepInterval: MINUTE_MS,
    };
    this.#callbackRest = new REST({ ...options, timeout: REQUEST_TIMEOUT_MS });
    this.#webhookRest = new REST({ ...options, timeout: TOKEN_LIFETIME_MS });
  }

  /** Aborts when a transfer of `byteCount` bytes times out, or the bot stops. */
  createTransferSignal(byteCount: number): AbortSignal {
    return AbortSignal.any([AbortSignal.timeout(getTransferTimeout(byteCount)), this.transferController.signal]);
  }

  sendCallback(
    { id, token, createdAt }: InteractionCredentials,
    payload: Payload<APIInteractionResponse>,
    withResponse = false,
  ): Promise<unknown> {
    return retryUntil(createdAt + RESPONSE_TIMEOUT_MS, RETRY_DELAY_MS.callback, async (attempt) => {
      const response = this.#callbackRest.post(Routes.interactionCallback(id, token), {
        ...toRequestData(payload),
        query: withResponse ? WITH_RESPONSE : undefined,
      });
      try {
        await (payload.files?.length
          ? this.bandwidthEstimator.trackUpload(countFileBytes(payload), response)
          : response);
        return await response;
      } catch (error) {
        // On a retry, this means that Discord accepted an earlier attempt, whose response was lost.
        const { code } = error as { code?: unknown };
        if (attempt === 0 || code !== RESTJSONErrorCodes.InteractionHasAlreadyBeenAcknowledged) throw error;
        return undefined;
      }
    });
  }

  sendFollowUp(credentials: InteractionCredentials, payload: Payload<unknown>): Promise<unknown> {
    const route = Routes.webhook(credentials.applicationId, credentials.token);
    return this.#requestWebhook(RequestMethod.Post, route, credentials, payload);
  }

  editReply(credentials: InteractionCredentials, payload: Payload<unknown>): Promise<unknown> {
    const route = Routes.webhookMessage(credentials.applicationId, credentials.token);
    return this.#requestWebhook(RequestMethod.Patch, route, credentials, payload);
  }

  #requestWebhook(
    method: RequestMethod,
    fullRoute: `/${string}`,
    { createdAt }: InteractionCredentials,
    payload: Payload<unknown>,
  ): Promise<unknown> {
    const byteCount = countFileBytes(payload);
    const abortSignal = byteCount > 0 ? this.transferController.signal : undefined;
    const sendRequest = (): Promise<unknown> => {
      const signal = byteCount > 0 ? this.createTransferSignal(byteCount) : AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      const response = this.#webhookRest.request({ ...toRequestData(payload), method, fullRoute, signal });
      return byteCount > 0 ? this.bandwidthEstimator.trackBackgroundUpload(response) : response;
    };
    return retryUntil(createdAt + TOKEN_LIFETIME_MS, RETRY_DELAY_MS.webhook, sendRequest, abortSignal);
  }
}

/**
 * The option `files` of @discordjs/rest copies each file into a `Blob`, which only a full garbage collection frees. Under
 * load that holds 50 MiB, and costs about a fifth of a picture's CPU, so form-data streams the files instead.
 */
function toRequestData({ body, files }: Payload<unknown>): RequestData {
  if (!files?.length) return { body, auth: false };
  const form = new FormData();
  for (const [index, { name, type, data }] of files.entries()) {
    form.append(`files[${index}]`, Buffer.from(data.buffer, data.byteOffset, data.length), {
      filename: name,
      contentType: type,
    });
  }
  form.append("payload_json", JSON.stringify(body));
  const headers = form.getHeaders({ "Content-Length": String(form.getLengthSync()) });
  return { body: form.pipe(new PassThrough()), headers, passThroughBody: true, auth: false };
}
