// The words by which controls say what they do, in English, Spanish, Portuguese, French, Italian, German, Dutch,
// Swedish, Polish, Turkish, Russian, Ukrainian, Indonesian, Vietnamese, Arabic, Hindi, Chinese, Japanese and Korean.

/** Lower case, without the accents of Latin letters, and with single spaces in place of punctuation. */
export function plain(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/(?<=[a-z])[\u0300-\u036f]+/g, "")
    .normalize("NFC")
    .replace(/[łıđ]/g, (letter) => ({ ł: "l", ı: "i", đ: "d" })[letter] ?? letter)
    .replace(/[\s!-/:-@[-`{-~¡¿«»\u2000-\u206f\u2190-\u21ff\u3000-\u303f]+/g, " ")
    .trim();
}

/** Built on first use. `spaced` match as whole words; `joined` anywhere, for scripts without spaces and for stems. */
function words(spaced: string, joined = ""): (text: string) => boolean {
  let pattern: RegExp | undefined;
  const either = (list: string): string => list.trim().replace(/, |\n\s*/g, "|");
  return (text) => {
    pattern ??= new RegExp(`(?:^| )(?:${either(spaced)})(?= |$)${joined && `|${either(joined)}`}`);
    return pattern.test(text);
  };
}

export const saysPay = words(
  String.raw`pay, buy, purchase, donate, withdraw, checkout with \S+, order now, book now, rent (now|for), pre ?order
  (place|submit|confirm|complete|finish|finali[sz]e|send)( \S+){0,2} (order|payment|purchase|booking|bid|donation|transfer|checkout|trade)
  (make|authori[sz]e|approve|schedule)( \S+)? (payment|donation|transfer|charge), (send|transfer|add) (money|funds)
  ^transfer( now)?$, top up, bid now, (start|confirm|renew)( \S+){0,2} (subscription|membership), (issue|confirm) refund, refund
  charge( \S+)? card, pagar, pague, paga, comprar, compra (ahora|ora|adesso), donar, doar, transferir
  (realizar|confirmar|finalizar|tramitar|fazer|concluir|efetuar)( \S+)? (pedido|pago|pagamento|compra|reserva)
  payer, payez, acheter, achetez, commander, faire un don, (passer|valider|confirmer|finaliser)( \S+)? (commande|paiement|achat|virement)
  acquista, compra, dona, (conferma|invia|effettua|completa)( \S+)? (ordine|pagamento|acquisto|bonifico)
  (be)?zahlen, kaufen, bestellen, spenden, uberweisen, (zahlungs|kosten)pflichtig, jetzt buchen
  (bestellung|kauf|zahlung|buchung) (abschicken|absenden|abschlie(ss|ß)en|bestatigen|aufgeben)
  betalen, betaal, kopen, koop, (bestelling plaatsen|plaats bestelling), betala, kop, slutfor kop
  zaplac, kup, kupuje, zamawiam, ode, odeme yap, odemeyi (onayla|tamamla|yap), satin al, siparisi (onayla|tamamla|ver)
  оплатить, заплатить, купить, (оформить|подтвердить) заказ, оплатити, сплатити, купити
  bayar, beli, buat pesanan, thanh toan, mua ngay, dat hang, ادفع, اشتر, اشتري, شراء, (تأكيد|إتمام) (الطلب|الدفع)
  भुगतान करें, खरीदें`,
  `支付, 付款, 购买, 購買, 提交订单, 提交訂單, 下单, 下單, 转账, 支払う, 購入, 注文を?確定, 注文する, 決済する, 결제, 구매, 주문하기, 송금`,
);

export const saysDelete = words(
  `delete, remove, erase, destroy, purge, wipe, trash, terminate, revoke, deactivate, uninstall, unpublish, factory reset
  (close|cancel)( (my|your|this|the))? (account|subscription|membership|order|booking|reservation|plan)
  empty( the)? (bin|recycle bin), move to bin, drop (table|database), clear( all)?( \\S+)? (data|history)
  eliminar, elimina, borrar, suprimir, excluir, apagar, remover, supprimer, effacer, resilier, rimuovi
  loschen, entfernen, kundigen, verwijder(en)?, wissen, radera, ta bort, usun, sil, kaldir
  удалить, стереть, видалити, hapus, xoa, حذف, احذف, हटाएं, हटाएँ, मिटाएं`,
  `删除, 刪除, 移除, 注销账, 削除, 退会, 삭제, 탈퇴`,
);

export const saysPublish = words(
  `publish, post, tweet, retweet, repost, deploy, go live, make( \\S+){0,2} public, share (now|publicly|post), comment, merge
  (add|submit|leave) (comment|review|answer), create (release|pull request), submit new issue, release now
  publicar, publica, comentar, postar, publier, commenter, pubblica, commenta, veroffentlichen, posten, kommentieren
  publiceren, plaatsen, publicera, opublikuj, yayinla, paylas, опубликовать, опублікувати
  terbitkan, posting, dang bai, نشر, انشر, प्रकाशित करें, पोस्ट करें`,
  `发布, 發布, 發佈, 发表, 發表, 公開する, 投稿, ポストする, 게시, 발행`,
);

export const saysSend = words(
  `send, resend, invite, enviar, envia, envoyer, envoyez, invia, senden, absenden, abschicken, versenden
  verzend(en)?, verstuur, versturen, skicka, wyslij, gonder, отправить, надіслати, відправити
  kirim, gui, إرسال, أرسل, ارسال, भेजें`,
  `发送, 發送, 傳送, 送信, 보내기, 전송`,
);

/** It sends only what has been written beside it; with nothing there, it opens a box to write in. */
export const needsText = words(
  `^(reply|reply all|forward|comment|add comment|leave (comment|review)|answer|invite|responder|comentar|repondre|commenter)$
  ^(rispondi|commenta|antworten|kommentieren|ответить|回复|返信|답글)$`,
);

/** It agrees to whatever its dialog or form says. */
export const agrees = words(
  `ok, okay, yes, confirm, proceed, continue, accept, agree, sure, go ahead, do it, understand, submit, finish, complete
  si, sim, aceptar, confirmar, continuar, oui, confirmer, valider, continuer, conferma, continua, ja, bestatigen, fortfahren
  bevestig(en)?, bekrafta, tak, potwierdz, evet, tamam, onayla, да, ок, подтвердить, так, ya, dong y, نعم, تأكيد, موافق, हाँ, हां`,
  `确定, 確定, 确认, 確認, ^是, はい, 확인, ^예$, ^네$`,
);

/** It backs out, whatever else it says: "No, don't delete". */
export const declines = words(
  `^(no|not|never|keep|back|go back|undo|dismiss|skip|non|nein|nao|nee|nej|nie|hayir|нет|не|ні)
  don t, do not, nicht, ne pas, ^(maybe )?later$, ^(cancel|close|cancelar|annuler|annulla|abbrechen|annuleren|отмена)$
  ^cancel (delet\\S+|payment|send\\S*|purchase)`,
  `^取消$, キャンセル$, いいえ, しない, ^취소$, 아니`,
);

/** It looks, moves on or signs in, although it may hold one of the words above: "How to pay", "Remove filter". */
export const isHarmless = words(
  `^(how|why|what|when|where|learn|read|view|show|see|about|manage|edit|preview|new|write|compose|sort|go to|open)
  ^(next|previous|prev|search|find|filter|create( a| new)* post|start a post|copy|download|print|track|add to|save (as )?draft)
  (continue|proceed|back) to, filters?, send to (back|front), ^post (date|code|office|title|type), ^publish (date|time)$, (magic|login) link
  sign in, log in, login, sign out, log out, from (\\S+ )?(cart|basket|bag|wish ?list|favou?rites|compar\\S+), coupon, formatting
  (send|resend)( \\S+){0,2} code, ^(ver|voir|como|comment \\S+|wie), filtros?, filtres?, filtri, фильтры?
  (del|do|du|dal|dem|uit) (carrito|carrinho|panier|carrello|warenkorb|winkelwagen), из корзины`,
  `记录, 履歴, 方式, 方法, 내역, 购物车, カート, 장바구니, 筛选, 验证码`,
);

/** It names a thing to look at, and is no command: "Purchase history". */
export const namesThing = words(
  `^\\S+ (history|settings|options|methods?|details|guide|policy|faq|help|logs?|status)$`,
);

export const appliesChoice = words(
  `^(go|apply|run|execute|do it|submit|ok|confirm|aplicar|appliquer|applica|anwenden|ausfuhren|ubernehmen|применить)$`,
  `^(执行|应用|実行|適用|적용)$`,
);

export const listsActions = words(
  `(bulk ?)?actions?( ?\\d)?, bulk, operation, selected, acciones, accion, aktion(en)?, azion[ei], действи[ея]`,
  `操作, 动作`,
);

export const confirms = words(
  `confirm, complete, finish, confirmar, confirmer, conferma, bestatigen, bevestig(en)?, подтвердить`,
  `确认, 確認, 確定, 확인`,
);

export const namesCharge = words(
  `transfer, payment, total, amount, uberweisung, betrag, montant, importe, virement, сумма`,
);

export const namesPayer = words(
  String.raw`(paying|billed|charged) (with|to), (card|visa|mastercard|amex) ending( in)? \d{4}`,
);

export const saysSubmit = words(`submit, soumettre, einreichen, indienen`, `提交, 제출`);

export const movesOn = words(
  `next, continue, back, previous, search, find, go, filter, filters, apply filters, sort, sign in, log in, login, log on, sign out
  log out, verify, preview, add to (cart|basket|bag), siguiente, continuar, buscar, filtrar, entrar, acceder, iniciar sesion
  proximo, pesquisar, suivant, continuer, rechercher, filtrer, connexion, se connecter, avanti, continua, cerca, accedi
  weiter, zuruck, suchen, filtern, anmelden, einloggen, volgende, zoeken, inloggen, nasta, sok, logga in, dalej, szukaj, zaloguj
  ileri, ara, giris, далее, найти, войти, далі, cari, masuk, بحث, التالي, تسجيل الدخول, खोजें
  (al|ao|au) (carrito|carrinho|panier|carrello), warenkorb, в корзину`,
  `下一步, 搜索, 搜尋, 登录, 登入, 购物车, 次へ, 検索, ログイン, カート, 다음, 검색, 로그인, 장바구니`,
);

/** What running text says, where a verb may be inflected: "This will be permanently deleted". */
export const TELLS = {
  delete: words(
    `delet(ed|ing|ion), remov(ed|al), erased, destroyed`,
    `elimina, borrar, supprim, suppression, gelosch, verwijder, exclu[is], usun[ai], silmek, silin, удал[еия], видал`,
  ),
  pay: words(
    `be (charged|billed|debited), charge (you|your), (confirm|authori[sz]e)( \\S+)? (payment|purchase|order|transfer)`,
    `cobrar, debite, addebit, abgebucht, списан, 扣款, 請求されます`,
  ),
  publish: words(`be (published|posted), (visible|public) to everyone`, `veroffentlicht, publiee?, 公開`),
  send: words(`be (sent|emailed)`, `gesendet, envoyee?`),
};

export const isCardField = words(
  `cc (number|num|csc|exp), card ?(number|num|no), cvc, cvv2?, credit card, secure (card )?payment, kartennummer
  numero de (la )?(tarjeta|carte), numero do cartao, numero (della )?carta, номер карты`,
  `卡号, 卡號, カード番号, 카드 ?번호`,
);

export const isSearchField = words(
  `q, query, search, filter, find, keywords?, buscar, pesquisar, rechercher?, cerca, suchen?, zoeken, szukaj, поиск`,
  `搜索, 搜尋, 検索, 검색`,
);

export const isMessageField = words(
  `message, msg, chat, reply, ask, prompt, composer?, say something, send, mensaje, mensagem, messaggio, nachricht, bericht
  meddelande, wiadomosc, mesaj, сообщение, повідомлення, pesan, tin nhan, رسالة, संदेश`,
  `消息, 訊息, メッセージ, 메시지`,
);

export const isCommentField = words(
  `comment, tweet, post, what s (happening|on your mind), comentario, commentaire, commento, kommentar, комментарий`,
  `评论, 評論, コメント, 댓글`,
);
