import { render } from "preact";
import { App } from "./shell/App";
import { onShortcut } from "./shell/shortcuts";
import { start } from "./state/address";
import "./styles/index.css";

start();
addEventListener("keydown", onShortcut);
render(<App />, document.getElementById("app") as HTMLElement);
