let n i x = print_int i; x
let show f = (try f () with e -> print_string (Printexc.to_string e)); print_newline ()

(* `&&` and `||` skip an operand only if they are given both at once. *)
let () = show (fun () -> ignore (( && ) (n 1 false) @@ n 2 true); ignore (n 3 true |> ( || ) (n 4 true)))

(* A coercion does not make a matched tuple a block. *)
let () = show (fun () -> match ((n 1 1, n 2 2) :> int * int) with _, _ -> ())

(* What `lazy` puts off. *)
let () = show (fun () -> Printf.printf "%b %b" (Lazy.is_val (lazy None)) (Lazy.is_val (lazy `A)))
let () = show (fun () -> Printf.printf "%b %b" (Lazy.is_val (lazy List.length)) (Lazy.is_val (lazy List.(length))))
let () = print_endline (Printexc.exn_slot_name Lazy.Undefined)

let first, _ = (__FUNCTION__, 1)
let (annotated : unit -> string) = (fun () -> __FUNCTION__ : _ -> _)
module _ = struct let name = __FUNCTION__ let () = Printf.printf "%s %s %s\n" first (annotated ()) name end

(* The columns of failures. *)
let column f = try f () with Match_failure (_, _, at) | Assert_failure (_, _, at) -> Printf.printf "%d\n" at
let () = column (fun () -> let[@a] (Some x) = None in x)
let () = column (fun () -> ( (* a (* b *) *) function 0 -> ()) 1)
let () = column (fun () -> begin function 0 -> () end 1)
let () = column (fun () -> begin assert false end)
let () = column (fun () -> ( (* a *) assert false))
let () = column (fun () -> ( (* a *) match 1 with 0 -> ()))
