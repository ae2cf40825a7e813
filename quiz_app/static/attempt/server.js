// Requests to grader/_site/attempt_routes.py.

import { language, say } from "./dom.js";

export class Refused extends Error {
  /** @param {Refusal} refusal @param {boolean} temporary whether the same request may succeed later */
  constructor(refusal, temporary) {
    super(refusal.message);
    this.refusal = refusal;
    this.temporary = temporary;
  }
}

/**
 * A GET, or with a body a POST. Every failure is thrown as `Refused`.
 * @param {string} path @param {object} [body] @param {number} timeout in milliseconds
 */
export async function request(path, body, timeout = 60_000) {
  let response;
  let content;
  try {
    response = await fetch(`/api/${path}?lang=${language()}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeout),
    });
    content = await response.json();
  } catch {
    // No network, no server, or a proxy's error page.
    throw new Refused({ reason: "offline", message: say("offline") }, true);
  }
  if (!response.ok) throw new Refused(content, response.status === 401 || response.status >= 500);
  return content;
}

/** @param {unknown} error */
export function asRefused(error) {
  if (error instanceof Refused) return error;
  throw error;
}
