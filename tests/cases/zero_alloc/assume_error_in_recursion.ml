(* The rule for recursion adds nothing to a call that `assume error` has taken off every path. *)
(* summary: parse nor=safe exn=bot div=bot *)
let log : (int * int) list ref = ref []

let[@zero_alloc strict] rec parse n =
  if n >= 0 then n
  else begin
    log := (n, n) :: !log;
    recover n
  end
and[@zero_alloc assume error] recover n = parse (-n)
