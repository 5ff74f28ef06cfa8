/** Such as "Ctrl+Shift+Z". Cmd counts as Ctrl, and a letter of another script as its key's Latin one. */
export function spellKeys(event: KeyboardEvent): string {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  const latin = /^[^ -~]$/.test(key) && code.startsWith("Key") ? code.slice(3) : key;
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), latin.length === 1 ? latin.toUpperCase() : latin].join("+");
}
