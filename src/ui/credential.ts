// This page's key. The browser keeps it for this origin alone, port included, and lets no script read it out.
const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const STORE = "keys";

function done<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function keptOr(fresh: CryptoKeyPair): Promise<CryptoKeyPair> {
  const opening = indexedDB.open("tabwarden");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const store = (await done(opening)).transaction(STORE, "readwrite").objectStore(STORE);
  const kept = await done<CryptoKeyPair | undefined>(store.get("page"));
  if (!kept) await done(store.put(fresh, "page"));
  return kept ?? fresh;
}

function base64(bytes: ArrayBuffer): string {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

export interface Credential {
  publicKey: string;
  sign(text: string): Promise<string>;
}

export async function loadCredential(): Promise<Credential> {
  const fresh = await crypto.subtle.generateKey(ALGORITHM, false, ["sign", "verify"]);
  // Where storage is forbidden, the session lasts until the page is left.
  const { publicKey, privateKey } = await keptOr(fresh).catch(() => fresh);
  return {
    publicKey: base64(await crypto.subtle.exportKey("spki", publicKey)),
    sign: async (text) => base64(await crypto.subtle.sign(ALGORITHM, privateKey, new TextEncoder().encode(text))),
  };
}
