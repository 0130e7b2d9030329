module type STACK = sig
  val push : int -> int list -> int list
end

module Stack : STACK = struct (* error: type *)
  let psuh x s = x :: s
end
