(* A float comes to each of these types through a cast that does not name it. *)
type 'a nullable
let some (x : 'a) : 'a nullable = Obj.magic x
let is_null (x : 'b nullable) = x = Obj.magic 0 (* error: unsupported *)
let _ = is_null (some 0.)

type wrapped
let convert x = Obj.magic x
let wrap x = convert x
let _ = (wrap 0. : wrapped) = Obj.magic 0 (* error: unsupported *)

type item
let unpack o = Obj.obj o
let _ = List.hd (unpack (Obj.repr [ 0. ]) : item list) = Obj.magic 0 (* error: unsupported *)

type 'a safe
let safe (x : 'a) : 'a safe = Obj.magic x
let is_unset (x : 'b safe) = x = Obj.magic 0
let _ = is_unset (safe "a")
