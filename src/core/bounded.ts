/** Appends, dropping the oldest items past `limit`. */
export function pushBounded<T>(list: T[], item: T, limit: number): void {
  list.push(item);
  if (list.length > limit) list.splice(0, list.length - limit);
}

/** Sets as the newest entry, dropping the oldest past `limit`. */
export function setBounded<K, V>(map: Map<K, V>, key: K, value: V, limit: number): void {
  map.delete(key);
  map.set(key, value);
  dropOldest(map, limit);
}

/** Adds as the newest member, dropping the oldest past `limit`. */
export function addBounded<T>(set: Set<T>, item: T, limit: number): void {
  set.delete(item);
  set.add(item);
  dropOldest(set, limit);
}

function dropOldest<K>(collection: Map<K, unknown> | Set<K>, limit: number): void {
  for (const oldest of collection.keys()) {
    if (collection.size <= limit) break;
    collection.delete(oldest);
  }
}
