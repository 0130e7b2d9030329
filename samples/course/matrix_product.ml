(* The product of two matrices of floats. *)
let product a b =
  let size = Array.length a in
  let c = Array.make_matrix size size 0. in
  for i = 0 to size - 1 do
    for j = 0 to size - 1 do
      for k = 0 to size - 1 do c.(i).(j) <- c.(i).(j) +. (a.(i).(k) *. b.(k).(j)) done
    done
  done;
  c

let () =
  let a = Array.init 20 (fun i -> Array.init 20 (fun j -> float (i - (2 * j)) /. 4.)) in
  print_int (int_of_float (Array.fold_left (Array.fold_left ( +. )) 0. (product a a))); print_newline ()
