(* The types at which a polymorphic field is used are out of sight. *)
type caster = { cast : 'a 'b. 'a -> 'b }
let caster = { cast = (fun x -> Obj.magic x) }
let _ = caster.cast 0. = Obj.repr () (* error: unsupported *)
