import { render } from "preact";
import { App } from "./shell/App";
import { start } from "./state/address";
import "./styles/index.css";

start();
render(<App />, document.getElementById("app") as HTMLElement);
