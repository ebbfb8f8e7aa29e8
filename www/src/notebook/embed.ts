/** Puts a viewer in a cell's output, at peace with the notebook's keys, clicks and theme. */
import { TAG, ViewerElement } from "../element/ViewerElement";

/** A notebook detaches cells that scroll out of sight, which must not lose their selection. */
class NotebookViewer extends ViewerElement {
  override disconnectedCallback(): void {}

  dispose(): void {
    this.remove();
    ViewerElement.storeOf(this).suspend();
    super.disconnectedCallback();
  }
}

// Another version of deckle may have been on this page first.
customElements.define(customElements.get(TAG) ? `${TAG}-${Date.now()}` : TAG, NotebookViewer);

/** Outside JupyterLab and Jupyter Notebook, the viewer follows the system. */
function followTheme(viewer: HTMLElement, signal: AbortSignal): void {
  const follow = () => {
    const isLight = document.body.dataset.jpThemeLight;
    if (isLight) viewer.setAttribute("theme", isLight === "true" ? "light" : "dark");
  };
  const observer = new MutationObserver(follow);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => observer.disconnect());
  follow();
}

/** A notebook cannot see into a shadow root, so it would take typing there for its commands. */
function keepInput(viewer: HTMLElement): void {
  viewer.dataset.lmSuppressShortcuts = "true";
  viewer.dataset.jpSuppressContextMenu = "true";
  for (const type of ["keydown", "mousedown", "copy", "cut", "paste"]) {
    viewer.addEventListener(type, (event) => event.stopPropagation());
  }
}

export function embedViewer(frame: HTMLElement, signal: AbortSignal): ViewerElement {
  const viewer = new NotebookViewer();
  viewer.style.cssText =
    "height: 100%; box-sizing: border-box; border: 1px solid var(--jp-border-color2, #8884)";
  followTheme(viewer, signal);
  keepInput(viewer);
  signal.addEventListener("abort", () => viewer.dispose());
  return frame.appendChild(viewer);
}
