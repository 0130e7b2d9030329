module type Plain = sig val f : int -> int list end
module type Promised = sig val f : int -> int list [@@zero_alloc] end

module Forward (F : functor (X : sig end) -> Promised) = struct
  module Again : functor (X : sig end) -> Promised = F
end

module Upgrade (F : functor (X : sig end) -> Plain) = struct
  module Better : functor (X : sig end) -> Promised = F (* error: unsupported *)
end
