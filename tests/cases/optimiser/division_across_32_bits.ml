(* Operands on both sides of 32 bits, doubled or not, and of both signs. *)
let edges = [ 1; 3; 0x3fff_ffff; 0x7fff_ffff; 0x8000_0000; 0xffff_ffff; 0x1_0000_0000; 0x1_0000_0001; max_int ]
let numbers = edges @ List.map ( ~- ) edges

let () =
  List.iter
    (fun a ->
      let sum f = List.fold_left (fun total b -> (total * 31) + f b) 0 numbers in
      let wide f b = Int64.to_int (f (Int64.of_int a) (Int64.of_int b)) in
      Printf.printf "%d %d %d %d\n" (sum (( / ) a)) (sum (( mod ) a)) (sum (wide Int64.div)) (sum (wide Int64.rem)))
    (0 :: numbers)
