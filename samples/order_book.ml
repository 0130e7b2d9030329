(* An exchange's matching engine. Submitting and cancelling are proved never to allocate, so no collection can
   delay an order. Try

     miser audit samples/order_book.ml

   Orders come from a pool. Those at one price wait in a ring, oldest first, that runs through a dummy order. *)

type side = Buy | Sell

type order = { mutable quantity : int; mutable previous : order; mutable next : order }

type book = {
  levels : order array;  (* The ring for each price. Bids are at [best_bid] and below, asks at [best_ask] and above. *)
  orders : order array;  (* By the id that the client chose. One with no quantity is free. *)
  mutable best_bid : int;
  mutable best_ask : int;
  mutable trades : int;
  mutable volume : int;
  mutable turnover : int;
}

exception Rejected of { id : int; reason : string }

let create ~prices ~capacity =
  let unlinked _ =
    let rec order = { quantity = 0; previous = order; next = order } in
    order
  in
  { levels = Array.init prices unlinked; orders = Array.init capacity unlinked;
    best_bid = -1; best_ask = prices; trades = 0; volume = 0; turnover = 0 }

let is_empty level = level.next == level

let enqueue level order =
  order.previous <- level.previous;
  order.next <- level;
  level.previous.next <- order;
  level.previous <- order

let remove book order =
  order.quantity <- 0;
  order.previous.next <- order.next;
  order.next.previous <- order.previous;
  while book.best_bid >= 0 && is_empty book.levels.(book.best_bid) do
    book.best_bid <- book.best_bid - 1
  done;
  while book.best_ask < Array.length book.levels && is_empty book.levels.(book.best_ask) do
    book.best_ask <- book.best_ask + 1
  done

(* Trades with the other side while its best price is within [limit], and gives the quantity that is left. *)
let rec fill book side limit wanted =
  let price = if side = Buy then book.best_ask else book.best_bid in
  let crosses = if side = Buy then price <= limit else price >= limit in
  if wanted = 0 || not crosses then wanted
  else begin
    let oldest = book.levels.(price).next in
    let traded = min wanted oldest.quantity in
    book.trades <- book.trades + 1;
    book.volume <- book.volume + traded;
    book.turnover <- book.turnover + (traded * price);
    if traded = oldest.quantity then remove book oldest else oldest.quantity <- oldest.quantity - traded;
    fill book side limit (wanted - traded)
  end

(* Only a rejection allocates, which the relaxed promise allows. *)
let[@zero_alloc] submit book ~id side ~price ~quantity =
  let order = book.orders.(id) in
  if order.quantity > 0 then raise (Rejected { id; reason = "the id is in use" });
  if price < 0 || price >= Array.length book.levels then raise (Rejected { id; reason = "the price is out of range" });
  order.quantity <- fill book side price quantity;
  if order.quantity > 0 then begin
    enqueue book.levels.(price) order;
    match side with
    | Buy -> book.best_bid <- max book.best_bid price
    | Sell -> book.best_ask <- min book.best_ask price
  end

let[@zero_alloc strict] cancel book ~id =
  let order = book.orders.(id) in
  if order.quantity > 0 then remove book order

let print_level book price =
  let level = book.levels.(price) in
  let rec total order = if order == level then 0 else order.quantity + total order.next in
  Printf.printf "%s %4d %6d\n" (if price >= book.best_ask then "ask" else "bid") price (total level.next)

let () =
  let capacity = 1024 in
  let book = create ~prices:200 ~capacity in
  Random.init 7;
  for tick = 1 to 100_000 do
    let id = tick mod capacity in
    let side = if Random.bool () then Buy else Sell in
    let patience = Random.int 12 - 2 in
    let price = if tick mod 40_000 = 0 then 9999 else if side = Buy then 100 - patience else 100 + patience in
    cancel book ~id;
    try submit book ~id side ~price ~quantity:(1 + Random.int 100)
    with Rejected { id; reason } -> Printf.printf "order %d rejected: %s\n" id reason
  done;
  Printf.printf "%d trades, of %d lots at a mean price of %.3f\n" book.trades book.volume
    (float book.turnover /. float book.volume);
  List.iter (print_level book) (List.init 3 (fun i -> book.best_ask + 2 - i) @ List.init 3 (fun i -> book.best_bid - i))
