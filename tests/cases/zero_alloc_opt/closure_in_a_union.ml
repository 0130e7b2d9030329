(* A closure that is one of a few is called directly, and is never built. *)
let[@zero_alloc] called c a b =
  let f = if c then fun x -> x + a else fun x -> x * b in
  f 10 + f 20

let[@zero_alloc] lent c a b items =
  let step = if c then fun sum x -> sum + x + a else fun sum x -> sum + (x * b) in
  List.fold_left step 0 items

let[@zero_alloc] named c x = (if c then succ else pred) x

let[@zero_alloc] with_a_ref which items =
  let total = ref 0 in
  let visit = match which with 0 -> ignore | 1 -> fun x -> total := !total + x | _ -> fun _ -> incr total in
  List.iter visit items;
  !total

(* Each closure keeps the `i` of the round that made it. *)
let[@zero_alloc] through_a_loop n =
  let f = ref succ and g = ref pred and sum = ref 0 in
  for i = 1 to n do
    let older = !f in
    f := !g;
    g := (if i mod 3 = 0 then older else fun x -> x * i);
    sum := !sum + !f 1 + (100 * !g 1)
  done;
  !sum

let[@zero_alloc] under_a_handler c a =
  let f = if c then fun x -> x / a else fun x -> a / x in
  try f 0 with Division_by_zero -> -1

let kept = ref []

let also_stored c a =
  let f = if c then fun x -> x + a else fun x -> x - a in
  kept := f :: !kept;
  if List.hd !kept == f then f 1 else 0

let () =
  let items = [ 1; 2; 3 ] in
  List.iter
    (fun c ->
      Printf.printf "%d %d %d %d %d\n" (called c 2 3) (lent c 2 3 items) (named c 5) (under_a_handler c 4) (also_stored c 7))
    (Sys.opaque_identity [ true; false ]);
  for which = 0 to 2 do Printf.printf "%d\n" (with_a_ref which items) done;
  Printf.printf "%d\n" (through_a_loop 10)
(* measured: called nor=0 *)
(* measured: lent nor=0 *)
(* measured: with_a_ref nor=0 *)
(* measured: through_a_loop nor=0 *)
