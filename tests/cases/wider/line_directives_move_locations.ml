(* A line directive names the file and line of what follows it, but not inside a comment or a string. *)
let show f = try f () with Match_failure (file, line, column) | Assert_failure (file, line, column) ->
  Printf.printf "%s:%d:%d\n" file line column
# 40 "lexer.mll"
let () = print_endline __LOC__
let () = show (fun () -> assert false)
(*
# 7 "comment.ml"
*)
let () = Printf.printf "%s %d\n" __FILE__ __LINE__
# 3 "some folder/parser.mly"

let () = show (fun () -> match 1 with 0 -> ())
