// Which requests are taken to have stored what was entered. On doubt, the input counts as unsaved.
import type { Protocol } from "../cdp/connection.js";
import type { Exchange } from "./network.js";

const TELEMETRY = /\/(analytics|collect|track(ing)?|telemetry|beacon|metrics|logs?|ping|heartbeat|rum|cdn-cgi)(\/|$)/i;
const GRAPHQL_QUERY = /"query"\s*:\s*"(\s|\\n)*(query\b|\{)/;

export function maySave({ request, type = "Other", documentURL }: Protocol.Network.RequestWillBeSentEvent): boolean {
  if (/^(GET|HEAD|OPTIONS)$/.test(request.method) || !/Fetch|XHR|Document/.test(type)) return false;
  const { hostname, pathname } = new URL(request.url);
  const pageHost = URL.canParse(documentURL) ? new URL(documentURL).hostname : "";
  const domainOf = (host: string): string => host.split(".").slice(-2).join(".");
  return (
    domainOf(hostname) === domainOf(pageHost) &&
    !TELEMETRY.test(pathname) &&
    !GRAPHQL_QUERY.test(request.postData ?? "")
  );
}

export function hasSaved({ saves, background, status }: Exchange): boolean {
  return saves && !background && status !== undefined && status < 400;
}
