import { render } from "preact";
import { followAddress } from "../route.js";
import { followTheme } from "../shell/theme.js";
import { link } from "../store.js";
import { followBrowser } from "./browser.js";
import { Panel } from "./panel.js";
import { relay } from "./relay.js";

link.start(relay);
followAddress();
followTheme();
void followBrowser();
render(<Panel />, document.body);
