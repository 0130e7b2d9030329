(* Levenshtein's distance, with two rows that trade places. *)
let smaller (a : int) b = if a < b then a else b

let distance a b =
  let above = ref (Array.init (String.length b + 1) (fun j -> j)) and row = ref (Array.make (String.length b + 1) 0) in
  for i = 1 to String.length a do
    !row.(0) <- i;
    for j = 1 to String.length b do
      let change = !above.(j - 1) + if a.[i - 1] = b.[j - 1] then 0 else 1 in
      !row.(j) <- smaller change (1 + smaller !above.(j) !row.(j - 1))
    done;
    let finished = !row in
    row := !above;
    above := finished
  done;
  !above.(String.length b)

let word step = String.init 90 (fun i -> Char.chr (97 + (i * i * step mod 7)))
let () =
  print_int (distance "kitten" "sitting"); print_char ' '; print_int (distance (word 1) (word 2));
  print_newline ()
