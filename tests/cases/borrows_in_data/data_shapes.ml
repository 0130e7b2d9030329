(* Values with regions are words in the frame: each way of building, lending, matching and assigning one. *)
type 'r cell = { mutable at : &'r mut int; mutable weight : float }
type ('r, 's) both = { name : &'s string; mutable cell : 'r cell; mutable spare : (&'r mut int) option }
type 'r shape = Dot | Ring | One of &'r mut int | Two of float * 'r cell | Plain of int

let[@inline never] describe (s : &shape) : string =
  match s with
  | Dot -> "dot"
  | Ring -> "ring"
  | One r -> Printf.sprintf "one %d" !(!r)
  | Two (x, { at; weight }) -> Printf.sprintf "two %.1f %d %.1f" !x !(!at) !weight
  | Plain n -> Printf.sprintf "plain %d" !n

let[@inline never] promote (s : &mut shape) : unit =
  match Borrow.replace s Dot with
  | Dot -> s := Ring
  | Ring -> s := Plain 7
  | One r -> s := Two (0.5, { at = r; weight = 1.5 })
  | Two (_, cell) -> cell.at := !(cell.at) + 100; s := Plain !(cell.at)
  | Plain _ -> ()

let[@inline never] rotate (b : &mut ('r, 's) both) : unit =
  match &mut !b.spare with
  | Some other -> Borrow.swap other (&mut !b.cell.at); !b.cell.weight <- !b.cell.weight *. 2.
  | None -> ()

let deep (p : &mut &mut &'r mut int) (q : &'r mut int) : unit = !(!p) := 1; !p := q; !(!p) := 2

let () =
  let mutable a = 1 in
  let mutable b = 2 in
  let mutable s = Dot in
  for _ = 1 to 3 do print_endline (describe (&s)); promote (&mut s) done;
  s <- One (&mut a);
  for _ = 1 to 3 do print_endline (describe (&s)); promote (&mut s) done;
  let name = "pair" in
  let mutable pair = { name = &name; cell = { at = &mut a; weight = 1.25 }; spare = Some (&mut b) } in
  rotate (&mut pair);
  pair.cell.at := 20;
  let lighter = { pair.cell with weight = 1.5 } in
  lighter.weight <- lighter.weight +. 0.25;
  Printf.printf "%s %d %.2f\n" !(pair.name) !(lighter.at) lighter.weight;
  let mutable r = &mut a in
  let mutable p = &mut r in
  deep (&mut p) (&mut b);
  r := !r + 1;
  Printf.printf "%d %d\n" a b
