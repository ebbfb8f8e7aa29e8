import type { Address } from "../state/hub";
import type { Link } from "../state/links";
import { originOf } from "../state/sources";
import { useStore } from "../state/store";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";

/** Asks before fetching a URL that came in a link. */
export function LinkPrompt({ link, url }: { link: Link; url: Address }) {
  const { waitingLink, openLinked, usualHub, placeOnHub } = useStore();
  const origin = originOf(url);
  // The Hub's pages are read through the Hub that is in use, and its download links as they are.
  const isThroughHub = typeof url === "string" || placeOnHub(origin)?.isDownload === false;
  const { host } = new URL(isThroughHub ? usualHub.value : url);
  const decline = () => {
    waitingLink.value = { ...link, isDeclined: true };
  };
  return (
    <Dialog title="Fetch this file?" onDismiss={decline}>
      <p>
        This link points to a file on <strong>{host}</strong>, which will see your request. Nothing
        has been fetched yet.
      </p>
      <p class="code">{`${url}`}</p>
      <div class="actions">
        <Button onClick={decline}>Cancel</Button>
        <Button look="primary" onClick={() => openLinked(origin)}>
          Fetch and open
        </Button>
      </div>
    </Dialog>
  );
}
