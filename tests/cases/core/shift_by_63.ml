(* A shift by the whole width, then a division. The output is `ocamlc`'s: `ocamlopt` folds these into a shift by 64. *)
let[@inline never] arithmetic x = (x asr 63) mod 8
let[@inline never] logical x = (x lsr 63) mod 2
let[@inline never] halved x = (x asr 63) / 2

let () =
  List.iter (fun x -> Printf.printf "%d %d %d\n" (arithmetic x) (logical x) (halved x)) [ 1; 7; -1; max_int; min_int ]
