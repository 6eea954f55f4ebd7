// The sites that are sensitive in every home.
import { type Pattern, parsePattern } from "./patterns.js";

const BANKS = `
  chase.com bankofamerica.com wellsfargo.com citi.com citibank.com usbank.com capitalone.com pnc.com truist.com td.com
  ally.com usaa.com navyfederal.org discover.com americanexpress.com schwab.com fidelity.com vanguard.com etrade.com
  robinhood.com morganstanley.com marcus.com mercury.com rbcroyalbank.com scotiabank.com bmo.com cibc.com hsbc.com
  hsbc.co.uk barclays.com barclays.co.uk lloydsbank.com lloydsbank.co.uk natwest.com nationwide.co.uk santander.com
  santander.co.uk monzo.com revolut.com n26.com ing.com ing.de ing.nl rabobank.nl abnamro.nl deutsche-bank.de
  commerzbank.de sparkasse.de dkb.de mabanque.bnpparibas credit-agricole.fr societegenerale.fr bbva.com bbva.es
  caixabank.es unicredit.it intesasanpaolo.com ubs.com nordea.com commbank.com.au westpac.com.au anz.com anz.com.au
  nab.com.au hdfcbank.com icicibank.com onlinesbi.sbi dbs.com.sg mufg.jp smbc.co.jp icbc.com.cn itau.com.br
  nubank.com.br`;
const PAYMENTS = "stripe.com paypal.com square.com squareup.com venmo.com cash.app wise.com coinbase.com alipay.com";
const MAIL = "gmail.com outlook.com hotmail.com fastmail.com icloud.com";
const CONSOLES = "console.aws.amazon.com signin.aws.amazon.com awsapps.com portal.azure.com";

const SIGN_IN_HOSTS = `
  accounts.google.com myaccount.google.com passwords.google.com login.microsoftonline.com login.microsoft.com
  login.live.com account.live.com account.microsoft.com appleid.apple.com idmsa.apple.com account.apple.com`;
const PAYMENT_HOSTS = "pay.google.com payments.google.com wallet.google.com";
const MAIL_HOSTS = `
  mail.google.com outlook.live.com outlook.office.com outlook.office365.com outlook.cloud.microsoft mail.yahoo.com
  mail.aol.com mail.proton.me mail.zoho.com mail.yandex.com mail.qq.com app.hey.com app.tuta.com`;
const CONSOLE_HOSTS = `
  console.cloud.google.com console.firebase.google.com entra.microsoft.com dash.cloudflare.com cloud.digitalocean.com
  cloud.oracle.com cloud.ibm.com cloud.linode.com console.hetzner.com console.hetzner.cloud dashboard.heroku.com`;
const SETTINGS = "github.com/settings/* github.com/organizations/*/settings/*";
/** Last, so that an approval is for the narrowest pattern that fits. */
const BY_NAME = "*.bank* admin.* webmail.*";

function words(...lists: string[]): string[] {
  return lists.flatMap((list) => list.trim().split(/\s+/));
}

/** A domain goes by the name of its subdomains' pattern, so that one approval covers a redirect to `www`. */
function withSubdomains(domain: string): Pattern[] {
  const below = parsePattern(`*.${domain}`);
  return [below, { ...parsePattern(domain), text: below.text }];
}

let builtIn: Pattern[] | undefined;

export function builtInSensitive(): readonly Pattern[] {
  builtIn ??= [
    ...words(BANKS, PAYMENTS, MAIL, CONSOLES).flatMap(withSubdomains),
    ...words(SIGN_IN_HOSTS, PAYMENT_HOSTS, MAIL_HOSTS, CONSOLE_HOSTS, SETTINGS, BY_NAME).map(parsePattern),
  ];
  return builtIn;
}
