import { computed, effect, signal } from "@preact/signals";

const KEY = "deckle-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(prefersDark.matches);
const chosen = signal<string | null>(null);

prefersDark.addEventListener("change", ({ matches }) => {
  systemIsDark.value = matches;
});

export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

export function toggleTheme(): void {
  chosen.value = isDark.value ? "light" : "dark";
}

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

effect(() => {
  try {
    if (chosen.value) localStorage.setItem(KEY, chosen.value);
    else chosen.value = localStorage.getItem(KEY);
  } catch {
    // Where storage is blocked, the choice lasts for this visit.
  }
});
