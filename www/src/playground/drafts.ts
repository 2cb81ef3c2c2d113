// The scenes that the visitor has typed, kept in the browser's storage. Each has a key of its own,
// so that two tabs never overwrite each other.

const PREFIX = "starwheel-draft-";

export interface Draft {
  key: string;
  title: string;
  text: string;
  /** Whether this very text has been run. */
  hasRun: boolean;
  /** When it was last changed, in milliseconds since 1970. */
  changed: number;
}

export function newDraftKey(): string {
  return `${PREFIX}${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

/** It throws if the storage is full or barred. */
export function saveDraft(draft: Draft): void {
  localStorage.setItem(draft.key, JSON.stringify(draft));
}

export function removeDraft({ key }: Draft): void {
  localStorage.removeItem(key);
}

/** The newest first. Where storage is barred there are none, and saving one says so. */
export function listDrafts(): Draft[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key): Draft => JSON.parse(localStorage[key]))
      .sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}
