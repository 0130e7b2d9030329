(* Polymorphic values that are not functions, and type variables that have no values. *)
let show b = print_string (if b then "T" else "F")
let flag = ref true

let less, count = (if (print_string "once "; !flag) then ( < ) else ( > )), 3
let () = flag := false; show (less 1 2); show (less [ 2.5 ] [ 1.5 ]); print_int count; print_newline ()

let either k =
  let (Some same, _ | _, Some same) = (if k > 0 then Some ( = ) else None), Some ( <> ) in
  show (same "a" "a"); show (same (1, 2.) (1, 3.))
let () = either 1; either 0; print_newline ()

let guarded k =
  match (( = ), k) with
  | same, n when same n 1 && same [ "x" ] [ "x" ] -> show (same 1.5 1.5)
  | same, _ -> show (same (Some k) None)
let () = guarded 1; guarded 2; print_newline ()

let late = lazy (print_string "forced "; if !flag then ( = ) else ( <> ))
let () = print_string "before "; show (Lazy.force late 1 1); flag := true; show (Lazy.force late "a" "b"); print_newline ()
let (lazy opened) = lazy (print_string "opened "; ( = ))
let () = show (opened [ 1 ] [ 1 ]); show (opened 1. 2.); print_newline ()

let nested k =
  let outer = (let inner = (print_int k; if k > 0 then ( = ) else ( <> )) in (inner, fun x -> inner [ x ] [ x ])) in
  show (fst outer "a" "a"); show (snd outer 1.5); show (snd outer (k, "b"))
let () = nested 1; nested 0; print_newline ()

let rec tests = (same, ones) and same a b = a = b || List.hd ones = 2 and ones = 1 :: ones
let () = show (fst tests "a" "a"); show (fst tests 1. 2.); show (same [ 1 ] [ 1 ]); print_int (List.nth (snd tests) 5); print_newline ()

type order = { less : 'a. 'a -> 'a -> bool }
let make k = { less = (print_int k; if k > 0 then ( < ) else ( > )) }
let () = let { less } = make 1 and down = make 0 in show (less "a" "b"); show (down.less [ 1. ] [ 2. ]); print_newline ()

let empty (type a) () = List.rev ([] : a list) = List.rev []
let rec first x = x = x && second () and second () = !flag || first (raise Exit)
let _ = fun x -> x = x
let one, _ = (1, fun x -> Hashtbl.hash x)
let none = List.rev []
let () = show (empty ()); show (first 1.); show (none = List.rev none); print_int one; print_newline ()
let local () = let module M = struct let same = (print_string "m"; ( = )) end in show (M.same "a" "a"); show (M.same 1. 2.)
let shared f = match f () with (a, "") | exception Match_failure (a, _, _) -> a | exception Exit | _ -> "-"
let () = local (); print_string (shared (fun () -> ("x", ""))); print_string (shared (fun () -> raise Exit)); print_newline ()
