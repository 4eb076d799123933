// Takes what is typed into an editor to the core. What has not got there when the page goes waits in the browser's storage.
const PAUSE_MS = 150;
const RETRY_MS = 1000;
const STORED = "icode.unsent.";
const UNREACHED = { message: "iCode cannot be reached, so your text is only in this browser.", retryable: true };

const letters = new Map(); // by address and writer: { address, read, due, problem }
const news = new EventTarget();
const storedAt = (key) => JSON.parse(localStorage.getItem(key));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** An answer of ui/web/files/transfer.py. */
export async function ask(address, options) {
  try {
    return await (await fetch(`${window.path_prefix}/_icode/${address}`, options)).json();
  } catch {
    return { error: UNREACHED };
  }
}

/** `read` gives the text and what the core must know of it, and is called when it is time to send them. */
export function post(address, writer, read) {
  const key = `${STORED}${writer} ${address}`;
  const known = letters.get(key);
  letters.set(key, Object.assign(known ?? {}, { address, read, due: true }));
  if (!known) deliver(key, letters.get(key));
}

const lettersTo = (address) => [...letters.values()].filter((letter) => letter.address === address);
export const problemOf = (address) => lettersTo(address).find((letter) => letter.problem)?.problem ?? null;
export const isUnsent = (address) => lettersTo(address).length > 0;

export function onNews(listener) {
  news.addEventListener("news", listener);
  return () => news.removeEventListener("news", listener);
}

export async function until(condition) {
  while (!condition()) await new Promise((resolve) => news.addEventListener("news", resolve, { once: true }));
}

/** Waits for all texts, and gives the reason if one cannot be delivered now. */
export async function flush() {
  const problem = () => [...letters.values()].find((letter) => letter.problem)?.problem;
  await until(() => !letters.size || problem());
  return problem() ?? null;
}

async function deliver(key, letter) {
  while (letter.due) {
    const { text, ...about } = letter.read();
    letter.due = false;
    const { error } = await ask(`${letter.address}&about=${encodeURIComponent(JSON.stringify(about))}`, { method: "PUT", body: text });
    if (error) store(key);
    else if (storedAt(key)?.revision > about.revision) letter.due = true; // its own page has typed on
    else localStorage.removeItem(key);
    letter.problem = error && error.code !== "SESSION_NOT_FOUND" && [error.message, error.remedy].join(" ").trim();
    if (!letter.problem && !letter.due) letters.delete(key);
    news.dispatchEvent(new Event("news"));
    if ((letter.due ||= Boolean(letter.problem))) await pause(letter.problem ? RETRY_MS : PAUSE_MS);
  }
}

/** False if the storage has no room for it. */
function store(key) {
  try {
    localStorage.setItem(key, JSON.stringify(letters.get(key).read()));
    return true;
  } catch {
    return false;
  }
}

const storeAll = () => [...letters.keys()].map(store).every(Boolean);
addEventListener("beforeunload", (event) => storeAll() || event.preventDefault());
addEventListener("pagehide", storeAll);

/** Takes up what other pages have left, as they go too. Call it once this one knows its prefix. */
export function resume() {
  const takeUp = (key) => {
    const stored = key?.startsWith(STORED) && !letters.has(key) && storedAt(key);
    if (stored) post(key.split(" ")[1], stored.writer, () => storedAt(key) ?? stored);
  };
  Object.keys(localStorage).forEach(takeUp);
  addEventListener("storage", ({ key }) => takeUp(key));
}
