import { render } from "preact";
import { followAddress } from "./route.js";
import { App } from "./shell/app.js";
import { followTheme } from "./shell/theme.js";
import { link } from "./store.js";

link.start();
followAddress();
followTheme();
render(<App />, document.body);
