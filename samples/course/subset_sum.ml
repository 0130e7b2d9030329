(* A search that leaves by an exception, through many frames. *)
exception Found of int list

let rec search chosen wanted = function
  | _ when wanted = 0 -> raise (Found chosen)
  | [] -> ()
  | item :: rest -> if item <= wanted then search (item :: chosen) (wanted - item) rest; search chosen wanted rest

let () =
  let items = List.init 14 (fun i -> 100 + (i * i * 6)) in
  List.iter
    (fun wanted ->
      match search [] wanted items with
      | () -> print_endline "none"
      | exception Found chosen -> print_int (List.length chosen); print_newline ())
    [ 2000; 3001; 4444 ]
