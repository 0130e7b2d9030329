(* A tail call under a cast takes no stack, unless it is lent a part of the frame. *)
let[@inline never] push (l : &mut int list) x = l := [ x ]
let[@inline never] read (r : &int) : float = Obj.magic (!r + 1)
let[@inline never] call (f : &fun (int -> int)) : float = Obj.magic (f 1)

let[@inline never] rec down n (seen : int list) : int =
  let mutable latest = seen in
  push (&mut latest) n;
  if n = 0 then List.length latest else Obj.magic (again (n - 1) latest)
and[@inline never] again n seen : string = Obj.magic (down n seen)

let[@inline never] rec carry n item : int =
  let mutable kept = item in
  let mutable spare = item in
  Borrow.swap (&mut kept) (&mut spare);
  if n = 0 then 2 else Obj.magic (onward (n - 1) kept)
and[@inline never] onward n item : string = Obj.magic (carry n item)

let[@inline never] lent n : int =
  let mutable x = n in
  Obj.magic (read (&x))

let[@inline never] captured n : int =
  let mutable x = n in
  x <- x + 1;
  Obj.magic (call (fun y -> x + y))

let () = Printf.printf "%d %d %d %d\n" (down 40_000_000 []) (carry 40_000_000 "a") (lent 4) (captured 7)

(* Nor does what is read from the frame, or given back by a closure in it, lead there. *)
let[@inline never] rec fold n item : int =
  let mutable last = item in
  let kept = List.fold_left (fun _ x -> last <- x; x) item (Sys.opaque_identity []) in
  if n = 0 then 3 else Obj.magic (refold (n - 1) last kept)
and[@inline never] refold n item _ : string = Obj.magic (fold n item)

let[@inline never] stay (_ : &mut (&int)) = ()
let[@inline never] rec pass n (r : &int) : int =
  let mutable s = r in
  stay (&mut s);
  if n = 0 then !s else Obj.magic (repass (n - 1) s)
and[@inline never] repass n (r : &int) : string = Obj.magic (pass n r)

let () = let mutable x = 4 in Printf.printf "%d %d\n" (fold 20_000_000 "a") (pass 20_000_000 (&x))
