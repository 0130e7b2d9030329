(* Tuples and options that hold borrows cross calls, closures, slots and handlers as separate words. *)
type pair = { mutable left : int; mutable right : float } [@@owned]

let[@zero_alloc][@inline never] parts (p : &mut pair) (wanted : bool) : (&mut int * int * &mut float) option =
  if wanted then Some (&mut !p.left, 7, &mut !p.right) else None

let[@zero_alloc] forward (p : &mut pair) (n : int) : (&mut int * int * &mut float) option = parts p (n > 0)

let[@zero_alloc][@inline never] bump ((a, n, b) : &mut int * int * &mut float) : unit =
  a := !a + n;
  b := !b +. 0.5

let[@inline never] through (get : &mut pair -> int -> (&mut int * int * &mut float) option) (p : &mut pair) : unit =
  let mutable last = None in
  for n = 0 to 2 do
    last <- (try get p n with Exit -> None);
    match last with Some all -> bump all | None -> print_string "none "
  done

let never (_ : &mut pair) (_ : int) : (&mut int * int * &mut float) option = failwith "never"

let () =
  let mutable p = { left = 1; right = 1. } in
  through forward (&mut p);
  (try through never (&mut p) with Failure why -> print_string why);
  Printf.printf " %d %.1f\n" p.left p.right
(* measured: parts nor=0 *)
