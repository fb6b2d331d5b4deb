// Calls to the service, with the key, and with patience when it is busy.

import { askForKey, storedKey } from "./key.js";
import { announce } from "./status.js";
import { language, t } from "./texts.js";

const MOST_WAITS = 5;

/** `details` is the service's problem document. A status of 0 means that nothing answered. */
export class Refusal extends Error {
  constructor(status, details = {}) {
    super(details.detail ?? "");
    Object.assign(this, { status, details });
  }
}

/** Retry-After is a number of seconds or a date. NaN if there is none. */
function secondsToWait(response) {
  const header = response.headers.get("Retry-After") ?? "";
  return /^\d+$/.test(header) ? Number(header) : Math.max(Math.ceil((Date.parse(header) - Date.now()) / 1000), 0);
}

async function attempt(address, body, signal) {
  const isJson = body && !(body instanceof FormData);
  const headers = { "X-Interface": "page", ...(isJson && { "Content-Type": "application/json" }), ...(storedKey() && { "X-API-Key": storedKey() }) };
  try {
    return await fetch(address, { method: body ? "POST" : "GET", headers, body: isJson ? JSON.stringify(body) : body, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Refusal(0);
  }
}

/** A `quiet` call is the page's own, so it neither waits nor asks for the key. */
export async function call(path, { body, query = {}, signal, quiet } = {}) {
  const given = Object.entries({ ...query, lang: language }).filter(([, value]) => value);
  const address = `${path}?${new URLSearchParams(given)}`;
  for (let waits = 0; ; ) {
    const response = await attempt(address, body, signal);
    if (response.ok) return response;
    const seconds = secondsToWait(response);
    if (!quiet && response.status === 503 && seconds >= 0 && waits++ < MOST_WAITS) {
      announce(t("page.busy", { seconds }));
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    } else if (quiet || response.status !== 401 || !(await askForKey())) {
      throw new Refusal(response.status, await response.json().catch(() => ({})));
    }
  }
}

export const json = async (path, request) => (await call(path, request)).json();

/** A form of `fields`. A list is of files. */
export function upload(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (Array.isArray(value)) for (const file of value) body.append(name, file, pathOf(file));
    else if (value) body.append(name, value);
  }
  return body;
}

export const pathOf = (file) => file.webkitRelativePath || file.name;

/** Gives a signal for each new piece of work, and stops the one before, so that a slow answer never replaces a later one. */
export function latestOnly() {
  let running;
  return () => {
    running?.abort();
    return (running = new AbortController()).signal;
  };
}
