// Requests to `autograder mark`.

const tab = crypto.randomUUID();

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    // Trying again can help unless the server understood the request and refused it.
    this.isFinal = [400, 404, 413].includes(status);
  }
}

/** Move the token out of the address bar, where a shared screen would show it. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.token = token;
    history.replaceState(null, "", "/");
  }
}

/** Resolves to the reply, which has `conflict` set if somebody else was first. */
export async function ask(path, body = {}) {
  let response, reply;
  try {
    response = await fetch(`/api/${path}`, {
      method: "POST",
      headers: { "X-Token": sessionStorage.token ?? "", "Content-Type": "application/json" },
      body: JSON.stringify({ tab, marker: localStorage.marker ?? "", ...body }),
      keepalive: path === "leave",
      signal: path === "refresh" ? null : AbortSignal.timeout(10_000),
    });
    reply = await response.json();
  } catch {
    throw new Failure("`autograder mark` does not answer.");
  }
  if (!response.ok && response.status !== 409) throw new Failure(reply.error, response.status);
  return { ...reply, conflict: response.status === 409 };
}
