module Base = struct
  let wrap (x : int) =
    [ x ] (* note *)
end

module Front : sig
  val[@zero_alloc] single : int -> int list (* error: zero-alloc *)
end = struct
  include Base
  let single = wrap
end
