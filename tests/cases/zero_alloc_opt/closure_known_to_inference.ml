(* A closure that comes out of a global, a field or a call is called directly if inference knows its code. *)
type reader = { read : int -> int; length : int }

let[@inline never] pick c = if c then succ else pred
let[@inline never] lookup size = let table = Array.init size (fun i -> i * i) in fun i -> table.(i)
let[@inline never] above limit = let limit = 2 * limit in fun x -> x > limit
let add3 a b c = a + b + c

let square = lookup 10
let reader = { read = lookup 5; length = 5 }
let is_large = above (Sys.opaque_identity 1)
let shifted = add3 (Sys.opaque_identity 1) 2

let[@zero_alloc] from_a_call c = (pick c) 1
let[@zero_alloc] from_a_global i = square i + shifted i
let[@zero_alloc] from_a_field i = reader.read i
let[@zero_alloc] lent items = List.exists is_large items

let[@inline never] is_in items f = List.memq f items
let tests = [ is_large ]

let () =
  Printf.printf "%d %d %d %d\n" (from_a_call true) (from_a_call false) (from_a_global 3) (from_a_field 4);
  Printf.printf "%b %b %b\n" (lent [ 1; 2 ]) (lent [ 1; 3 ]) (is_in tests is_large)
(* measured: from_a_global nor=0 *)
(* measured: lent nor=0 *)
