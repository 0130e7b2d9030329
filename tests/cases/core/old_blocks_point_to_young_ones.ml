(* Every way to store a new value into an old block. Minor collections come between the store and the read. *)
type cell = { mutable items : int list; mutable name : string }

let churn () = for i = 1 to 100_000 do ignore (Sys.opaque_identity (i, [ i ], string_of_int i)) done
let fresh n = List.init 5 (fun i -> Sys.opaque_identity (n + i))
let sum = List.fold_left ( + ) 0
let global = ref []
let record = { items = []; name = "" }
let small = Array.make 4 []
let large = Array.make 100 []
let table = Hashtbl.create 64
let queue = Queue.create ()
let late = lazy (fresh 90)
let[@tail_mod_cons] rec slowly n = if n = 0 then [] else (churn (); sum (fresh n)) :: slowly (n - 1)

let () =
  Gc.full_major ();
  global := fresh 1;
  record.items <- fresh 2;
  record.name <- String.make 3 'x';
  small.(1) <- fresh 3;
  large.(50) <- fresh 4;
  Array.fill large 60 10 (fresh 5);
  Array.blit (Array.init 3 fresh) 0 large 0 3;
  Array.blit (Array.init 40 fresh) 0 large 5 40;
  Hashtbl.replace table "key" (fresh 6);
  Queue.add (fresh 7) queue;
  ignore (Lazy.force late);
  let made = Array.make 200 (fresh 8) in
  let joined = Array.append (Array.init 20 fresh) (Array.init 20 fresh) in
  let part = Array.sub (Array.init 80 fresh) 10 60 in
  at_exit (let last = fresh 10 in fun () -> Printf.printf "%d\n" (sum last));
  let front_first = slowly 4 in
  churn ();
  let total = Array.fold_left (fun total items -> total + sum items) 0 in
  Printf.printf "%d %d %s %d %d\n" (sum !global) (sum record.items) record.name (total small) (total large);
  Printf.printf "%d %d %d\n" (sum (Hashtbl.find table "key")) (sum (Queue.take queue)) (sum (Lazy.force late));
  Printf.printf "%d %d %d %d\n" (total made) (total joined) (total part) (sum front_first)
