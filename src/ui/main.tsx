import { render } from "preact";
import { Link } from "./link.js";

const link = new Link();
link.start();
link.on("state", (state) => render(<p>{state}</p>, document.body));
