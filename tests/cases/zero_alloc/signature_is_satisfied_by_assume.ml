module Hook : sig
  val[@zero_alloc] relaxed : (int -> int) -> int
  val[@zero_alloc strict] strict : (int -> int) -> int (* error: zero-alloc *)
end = struct
  let[@zero_alloc assume] relaxed f = f 1
  let[@zero_alloc assume] strict f =
    f 2 (* note *)
end
