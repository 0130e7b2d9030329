(* A fixed point for each of the explorer's three replays. Try

     miser explore samples/lecture.ml --audit -o lecture.html *)

(* Zero-alloc: at first only the base case returns, and [copy] looks safe. *)
let[@inline never] rec copy list =
  match list with
  | [] -> []
  | first :: rest -> first :: copy rest

(* Zero-alloc: a loop, and an error path that may allocate. *)
exception Negative of float

let[@zero_alloc] checked_sum (items : float array) =
  let sum = ref 0.0 in
  for i = 0 to Array.length items - 1 do
    if items.(i) < 0.0 then raise (Negative items.(i));
    sum := !sum +. items.(i)
  done;
  !sum

(* Borrows: each turn of the loop adds a reborrow, and one abstraction stands for them all. *)
type chain = Nil | Cons of int * chain [@@owned]

let[@zero_alloc] nth (chain : &mut chain) (n : int) : &mut int =
  let mutable cur = chain in
  let mutable i = n in
  while true do
    match cur with
    | Nil -> raise Not_found
    | Cons (head, tail) ->
      if i = 0 then [%return head];
      cur <- tail;
      i <- i - 1
  done;
  assert false

(* Inference: [sum] starts as the constant 0, and rises to a union. *)
let total items =
  let mutable sum = dyn 0 in
  for i = 0 to Array.length items - 1 do
    sum <- Generic.add sum items.(i)
  done;
  sum

(* Inference: the argument grows with each call, until it is widened. *)
method nest x (n : int) = if n = 0 then x else nest (x, n) (n - 1)

let () =
  let items = [| 1.5; 2.5 |] in
  let count = Array.length items in
  Generic.print (total items);
  Generic.print (nest count count);
  let mutable chain = Cons (1, Cons (2, Nil)) in
  nth (&mut chain) 1 := List.length (copy [ 1; 2; 3 ]);
  Printf.printf "%d %g\n" !(nth (&mut chain) 1) (checked_sum items)
