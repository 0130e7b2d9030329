(* Five independent mistakes give five errors. What only uses a broken definition gives none. *)
type shape = Circle of float | Square of float

let area = function
  | Circle r -> 3.14 *. r * r (* error: type *)
  | Square side -> side *. side

let total shapes = List.fold_left (fun sum shape -> sum +. area shape) 0. shapes

let describe shape =
  if area shape > 1. "large" else "small" (* error: syntax *)

let report shapes = List.iter (fun shape -> print_endline (describe shape)) shapes

type box = { width : flaot; height : float } (* error: unbound *)

let widen box = { box with width = box.width *. 2. }

let count shapes = List.lenght shapes (* error: unbound *)

let () =
  report [ Circle 1. ];
  print_int (count []);
  print_string (string_of_float (total []) + 1) (* error: type *)
