(* `=` against a cast constant compares words, wherever that gives OCaml's answer. *)
type point = { x : int; y : float }

let null = Obj.magic 0
let is_null v = v = Obj.magic 0
let is_set v = null <> v
let show flags = List.iter (Printf.printf "%b ") flags; print_newline ()
let () = show [ is_null "a"; is_null (Obj.magic 0 : string); is_null { x = 0; y = 0. }; is_null 0; is_null [ 0. ] ]
let () = show [ is_set (1, 2); is_set (null : point); is_set succ; is_set None ]

(* As in Menhir's table engine: floats are cast to the type, but never reach the comparison. *)
module Table = struct
  let error_value = Obj.repr ()
  let action terminal value shift fail = if terminal >= 0 then shift true terminal value else fail ()
end

module Engine (T : module type of Table) = struct
  let shift _ _ value = (Obj.obj value : float)
  let error_shift ~strategy _ terminal value = assert (terminal = 0 && value = T.error_value); strategy
  let run token = T.action 1 (Obj.repr token) shift (fun () -> nan)
  let error strategy = T.action 0 T.error_value (error_shift ~strategy) (fun () -> nan)
end

module Parser = Engine (Table)
let () = Printf.printf "%g %g\n" (Parser.run 0.) (Parser.error 2.5)

(* An option with no block, at types that hold no lookalike. *)
type 'a nullable
let some (x : 'a) : 'a nullable = Obj.magic x
let get (x : 'a nullable) : 'a option = if x = Obj.magic 0 then None else Some (Obj.magic x)
let () = show [ get (some "a") = Some "a"; get (some [ 0. ]) = None; get (Obj.magic 0 : string nullable) = None ]
