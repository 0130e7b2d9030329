(* The record is made where its field's type is abstract, and read where that is a function. *)
module type S = sig
  type t
  type r = { run : t }
  val make : t -> r
end

let[@inline never] pack (type a) () : (module S with type t = a) =
  (module struct
    type t = a
    type r = { run : t }
    let make run = { run }
  end)

type other = { run : int -> int }

let other = Sys.opaque_identity { run = succ }

let () =
  let module M = (val (pack () : (module S with type t = int -> int))) in
  let r = Sys.opaque_identity (M.make (fun n -> 10 * n)) in
  Printf.printf "%d %d\n" (r.M.run 4) (other.run 4)
