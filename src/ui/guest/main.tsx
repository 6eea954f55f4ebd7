import { render } from "preact";
import { followAddress } from "../route.js";
import { followTheme } from "../shell/theme.js";
import { GuestApp } from "./app.js";
import { followInvitation } from "./stay.js";

followInvitation();
followAddress();
followTheme();
render(<GuestApp />, document.body);
