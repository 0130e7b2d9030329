(* A list is made where its tail has its own type, and read where that type is abstract. *)
module type S = sig
  type rest
  type t = Nil | Cons of int * rest
  val two : int -> (t -> int) -> int
  val first : rest -> int
end

module M = struct
  type t = Nil | Cons of int * t
  type rest = t
  let two n k = 1 + k (Cons (n, Cons (n + 1, Nil)))
  let first = function Nil -> 0 | Cons (n, _) -> n
end

module N = (val (module M : S))

let kept = ref None

let rec keep n (x : N.t) =
  if n > 0 then 1 + keep (n - 1) x + keep (n / 2) x
  else match x with N.Nil -> 1 | N.Cons (_, rest) -> kept := Some rest; Bool.to_int (x == Sys.opaque_identity N.Nil)

let[@inline never] lend n = N.two n (keep 3)
let rec churn n = if n = 0 then 0 else n + churn (n - 1) + churn (n / 9)

let () =
  print_int (lend (Array.length Sys.argv + 40));
  ignore (Sys.opaque_identity (churn 30));
  Option.iter (fun rest -> Printf.printf " %d\n" (N.first rest)) !kept
