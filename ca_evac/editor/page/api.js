// Talking to the server, which holds the scenario, its history and every result.

export const byId = (id) => document.getElementById(id);

/** Throws the server's own explanation of a refusal. */
export async function request(path, options) {
  const response = await fetch(`api/${path}`, options);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The editor failed (${response.status}). Its terminal says more.`);
}

export async function get(path) {
  return (await request(path)).json();
}

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

export async function download(path) {
  const response = await request(path);
  const href = URL.createObjectURL(await response.blob());
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls `show` with each new state, for as long as the page is open. */
export async function follow(show) {
  for (let version = -1; ; ) {
    const state = await get(`state?after=${version}`).catch(() => null);
    byId("offline").hidden = Boolean(state);
    if (state) {
      version = state.version;
      show(state);
    } else await new Promise((resume) => setTimeout(resume, 2000));
  }
}

/** Returns a function that fetches an address whenever it differs from the one before. */
export function latest(fetcher, use) {
  let wanted;
  return async (address) => {
    if (address === wanted) return;
    wanted = address;
    const found = address && (await fetcher(address).catch(() => null));
    if (address === wanted) use(found);
  };
}
