import { notice } from "./tasks";

export async function copyText(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notice.value = { tone: "info", message: `Copied ${what}.` };
  } catch {
    const message =
      "The browser refused the clipboard. It needs HTTPS or localhost, and your leave.";
    notice.value = { tone: "error", message };
  }
}
