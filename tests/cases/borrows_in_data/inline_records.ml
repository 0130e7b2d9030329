(* Two constructors of a type with a region may have fields of the same name. *)
type 'r step = Stop | Add of { mutable by : int; mutable at : &'r mut int } | Scale of { at : &'r mut float; by : float }

let retarget (s : &mut 'r step) (other : &'r mut int) : unit =
  match s with Add { by; at } -> by := !by + 1; at := other | Scale _ | Stop -> ()

let[@zero_alloc strict] run (s : step) : unit =
  match s with Stop -> () | Add { by; at } -> at := !at + by | Scale { at; by } -> at := !at *. by

let () =
  let mutable a = 1 in
  let mutable b = 10 in
  let mutable x = 1.5 in
  let mutable s = Add { by = 2; at = &mut a } in
  retarget (&mut s) (&mut b);
  run s;
  run (Scale { at = &mut x; by = 3. });
  Printf.printf "%d %d %.1f\n" a b x
