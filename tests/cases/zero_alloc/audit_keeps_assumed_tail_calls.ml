(* An assumed call has an open flag too, so fifty million of them in tail position need no stack. *)
(* measured: bounce nor=0 *)
let next : (int -> int) ref = ref (fun n -> n)

let[@zero_alloc] bounce n = if n = 0 then 42 else (!next [@zero_alloc assume]) (n - 1)

let () =
  next := Sys.opaque_identity bounce;
  print_int (bounce 50_000_000)
