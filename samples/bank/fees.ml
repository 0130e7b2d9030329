(* There is no promise here. The callers' checks read this function's summary. *)
let on_transfer amount = if amount < 1_000 then 5 else amount / 200
