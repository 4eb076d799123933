// Takes what is typed into an editor to the core. What has not got there when the page goes waits in the browser's storage.
const PAUSE_MS = 150;
const RETRY_MS = 1000;
const STORED = "icode.unsent.";
const UNREACHED = { message: "iCode cannot be reached, so your text is only in this browser.", retryable: true };

const letters = new Map(); // by address: { read, due, problem }
const news = new EventTarget();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** An answer of ui/web/files/transfer.py. */
export async function ask(address, options) {
  try {
    return await (await fetch(`${window.path_prefix}/_icode/${address}`, options)).json();
  } catch {
    return { error: UNREACHED };
  }
}

/** `read` gives the text with its writer and origin, and is called when it is time to send them. */
export function post(address, read) {
  const letter = letters.get(address) ?? {};
  letters.set(address, Object.assign(letter, { read, due: true }));
  if (!letter.underWay) deliver(address, letter);
}

export const problemOf = (address) => letters.get(address)?.problem ?? null;
export const isUnsent = (address) => letters.has(address);

export function onNews(listener) {
  news.addEventListener("news", listener);
  return () => news.removeEventListener("news", listener);
}

export async function until(condition) {
  while (!condition()) await new Promise((resolve) => news.addEventListener("news", resolve, { once: true }));
}

/** Waits for all texts, and gives the reason if one cannot be delivered now. */
export async function flush() {
  const problem = () => [...letters.values()].find((letter) => letter.problem && (letter.retryable || !letter.underWay))?.problem;
  await until(() => !letters.size || problem());
  return problem() ?? null;
}

async function deliver(address, letter) {
  letter.underWay = true;
  while (letter.due) {
    letter.due = false;
    const { text, ...about } = letter.read();
    const { error } = await ask(`${address}&about=${encodeURIComponent(JSON.stringify(about))}`, { method: "PUT", body: text });
    const refused = error && error.code !== "SESSION_NOT_FOUND";
    Object.assign(letter, { problem: refused && [error.message, error.remedy].join(" ").trim(), retryable: error?.retryable });
    if (refused) store(address);
    else localStorage.removeItem(STORED + address);
    if (letter.retryable) letter.due = true;
    if (letter.due) news.dispatchEvent(new Event("news"));
    if (letter.due) await pause(letter.retryable ? RETRY_MS : PAUSE_MS);
  }
  letter.underWay = false;
  if (!letter.problem) letters.delete(address);
  news.dispatchEvent(new Event("news"));
}

/** False if the storage has no room for it. */
function store(address) {
  try {
    localStorage.setItem(STORED + address, JSON.stringify(letters.get(address).read()));
    return true;
  } catch {
    return false;
  }
}

const storeAll = () => [...letters.keys()].map(store).every(Boolean);
addEventListener("beforeunload", (event) => storeAll() || event.preventDefault());
addEventListener("pagehide", storeAll);

/** Call it once the page knows its prefix. */
export function resume() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(STORED))) {
    const stored = JSON.parse(localStorage.getItem(key));
    post(key.slice(STORED.length), () => stored);
  }
}
