// Light or dark: the system's, until the user chooses.
import { recall, remember } from "./settings.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosen = recall("localStorage", "theme");

function apply(): void {
  document.documentElement.dataset.theme = chosen || (systemIsDark.matches ? "dark" : "light");
}

export function startTheme(): void {
  systemIsDark.addEventListener("change", apply);
  apply();
}

export function switchTheme(): void {
  const toDark = document.documentElement.dataset.theme === "light";
  const other = toDark ? "dark" : "light";
  chosen = toDark === systemIsDark.matches ? "" : other;
  remember("localStorage", "theme", chosen);
  apply();
}
