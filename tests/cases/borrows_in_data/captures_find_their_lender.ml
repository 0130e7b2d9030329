(* Under --check-borrows, each call of a function that captures must get the borrows that were lent to that closure. *)

(* Every level has its own `x`, and calls the closures of the levels above. *)
let rec nest (above : &fun (unit -> unit)) (n : int) : unit =
  let mutable x = 0 in
  if n = 0 then above () else nest (fun () -> x <- x + n; above (); x <- x + 1) (n - 1);
  print_int x

(* A tail call passes its captures on, and leaves nothing behind. *)
let count (n : int) =
  let mutable sum = 0 in
  let rec go i = if i > 0 then (sum <- sum + 1; go (i - 1)) in
  go n;
  sum

(* An exception leaves a call that was lent `hits`, and code with no borrows catches it. *)
let retry (f : &fun (unit -> unit)) : unit = for _ = 1 to 3 do try f () with Exit -> () done

let attempts () =
  let mutable hits = 0 in
  retry (fun () -> hits <- hits + 1; List.iter (fun n -> hits <- hits + n; raise Exit) [ 10 ]);
  hits

(* What the function stores is there afterwards. *)
let advance (a : &mut int) =
  let mutable at = a in
  List.iter (fun n -> at <- &mut !at; at := !at + n) [ 1; 2 ];
  at := !at * 2

let () =
  nest ignore 3;
  let mutable a = 1 in
  advance (&mut a);
  Printf.printf " %d %d %d\n" (count 300_000) (attempts ()) a
