(* A dead register or word of the stack keeps nothing alive when the program itself asks for a collection. *)

let t name f = Printf.printf "%s: " name; f (); print_newline ()

let () =
  let w = Weak.create 1 in
  Weak.set w 0 (Some (String.make 10 'a'));
  Gc.full_major ();
  Printf.printf "top level: %b\n" (Weak.check w 0)

let () =
  let r = ref 1 in
  Gc.finalise (fun r -> Printf.printf "final %d\n" !r) r;
  incr r;
  Gc.full_major ();
  print_endline "after"

let make w i = Weak.set w i (Some (ref i))
let count w = let n = ref 0 in for i = 0 to Weak.length w - 1 do if Weak.check w i then incr n done; !n

let () = t "loop" (fun () -> let w = Weak.create 10 in for i = 0 to 9 do make w i done; Gc.full_major (); print_int (count w))

let () = t "some kept" (fun () ->
  let w = Weak.create 10 in
  let keep = ref [] in
  for i = 0 to 9 do let x = [i; i] in Weak.set w i (Some x); if i mod 2 = 0 then keep := x :: !keep done;
  Gc.full_major (); print_int (count w); print_int (List.length !keep); keep := []; Gc.full_major (); print_int (count w))

module H = Weak.Make (struct type t = string let equal = (=) let hash = Hashtbl.hash end)

let () = t "set" (fun () ->
  let h = H.create 16 in
  let a = H.merge h (string_of_int 12345) in
  for i = 1 to 100 do ignore (H.merge h (string_of_int i)) done;
  Gc.full_major (); print_int (H.count h); print_string a; Gc.compact (); print_int (H.count h))

module E = Ephemeron.K1.Make (struct type t = int ref let equal = (==) let hash r = !r end)

let () = t "ephemerons" (fun () ->
  let e = E.create 16 in
  let k = ref 0 in
  E.add e k "zero";
  for i = 1 to 20 do E.add e (ref i) (string_of_int i) done;
  Gc.full_major (); E.clean e; print_int (E.length e); print_string (E.find e k); Gc.full_major (); E.clean e; print_int (E.length e))

let () = t "list" (fun () ->
  let n = ref 0 in
  let l = List.init 100 (fun i -> let b = Bytes.create i in Gc.finalise_last (fun () -> incr n) b; b) in
  print_int (List.length l); Gc.full_major (); print_int !n)

let cache = ref None

let () = t "cache" (fun () ->
  let w = Weak.create 1 in
  let a = Array.make 1000 0 in
  cache := Some a; Weak.set w 0 (Some a);
  Gc.full_major (); print_string (match Weak.get w 0 with Some a -> string_of_int (Array.length a) | None -> "none");
  cache := None;
  Gc.full_major (); print_string (match Weak.get w 0 with Some _ -> "some" | None -> "none"))

let () = t "handler" (fun () ->
  let w = Weak.create 1 in
  (try let s = String.make 3 'x' in Weak.set w 0 (Some s); failwith s with Failure s -> print_string s);
  Gc.full_major (); print_string (string_of_bool (Weak.check w 0)))

let () = t "order" (fun () ->
  let say text _ = print_string (text ^ " ") in
  let a = ref 1 and b = ref 2 and c = ref 3 and slot = Weak.create 1 in
  let held = Sys.opaque_identity (ref [ a; b; c ]) in
  Weak.set slot 0 (Some c);
  Gc.finalise (say "a1") a;
  Gc.finalise (fun _ -> say (string_of_bool (Weak.check slot 0)) ()) c;
  Gc.finalise (say "b") b;
  Gc.finalise (say "a2") a;
  held := [];
  Gc.full_major ();
  Gc.full_major ();
  print_string (string_of_bool (Weak.check slot 0)))

let () = t "last" (fun () ->
  let saved = ref None and value = ref 1 and is_gone = ref false in
  Gc.finalise_last (fun () -> is_gone := true) value;
  Gc.finalise (fun value -> saved := Some value) value;
  Gc.full_major ();
  Printf.printf "%b %b " !is_gone (!saved <> None);
  saved := None;
  Gc.full_major ();
  Printf.printf "%b" !is_gone)

let () = t "no block" (fun () ->
  let attempt x = try Gc.finalise ignore x; print_string "ok " with Invalid_argument why -> print_string (why ^ " ") in
  attempt 3; attempt None; attempt (float (Array.length Sys.argv)); attempt "constant"; attempt (ref 0))
