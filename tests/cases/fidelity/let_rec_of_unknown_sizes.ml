(* `let rec` first makes the values whose size it cannot tell, and then the others. *)
let p = print_string
let n i x = print_int i; x
let () =
  let rec a = (p "a"; let (x : int list) = 1 :: [] in x)
  and b = (p "b"; match () with () -> [ n 0 1 ])
  and c = (p "c"; ((n 1 1, 2) :> int * int))
  and d = (p "d"; assert true)
  and e = n 2 1 in
  ignore (a, b, c, d, e);
  print_newline ()

(* A local exception is a block of a known size. *)
let () =
  let rec a = (p "a"; e :: a) and e = (p "e"; let exception E in E) and i = n 1 1 in
  print_endline (Printexc.to_string (List.nth a i))
