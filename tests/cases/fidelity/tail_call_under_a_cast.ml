type count = Count of int [@@unboxed]

let[@inline never] rec even n : int = if n = 0 then 1 else Obj.magic (odd (n - 1))
and[@inline never] odd n : bool = Obj.magic (if n = 0 then 0 else Sys.opaque_identity even (n - 1))

let[@inline never] rec wrapped n = Count (bare n)
and[@inline never] bare n = if n = 0 then 7 else Obj.magic (wrapped (n - 1))

let rec hidden n : int = if n = 0 then 3 else Obj.obj (shown (n - 1))
and[@inline never] shown n : Obj.t = Obj.repr (hidden n)

let () =
  Printf.printf "%d " (hidden 40_000_000);
  let (Count last) = wrapped 40_000_000 in
  Printf.printf "%d %d\n" (even 40_000_000) last
