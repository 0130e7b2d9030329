(* Binary search: a branch that no predictor can guess, and a division by two. *)
let find (items : int array) wanted =
  let rec search low high =
    if low >= high then -1
    else
      let middle = (low + high) / 2 in
      if items.(middle) = wanted then middle
      else if items.(middle) < wanted then search (middle + 1) high
      else search low middle
  in
  search 0 (Array.length items)

let () =
  let squares = Array.init 500 (fun i -> i * i) and total = ref 0 in
  for n = 0 to 3000 do total := !total + find squares n done;
  print_int !total; print_newline ()
